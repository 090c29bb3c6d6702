//! A small checkout to test on.

use camino::Utf8PathBuf;
use hlsl_xfail::{Citation, Condition, Issue, Machine, Suite};
use proptest::test_runner::{Config, RngSeed};

pub const RUN: &str = "# RUN: go\n";

const CONFIGURATION: &str = r#"
config.suffixes = [".test", ".yaml"]
config.excludes = ["Inputs", "skipped.test"]
# config.available_features.add("Commented")
config.available_features.add(device["Driver"])
config.available_features.add("Half")
config.available_features.add('Intel-Gen-10')
config.available_features.add("host-arm64")
config.available_features.add(f"AppleM{generation}")
config.available_features.add(
    f"tool-{version}-or-later")
"#;

pub struct Scene {
    pub root: Utf8PathBuf,
    _temp: tempfile::TempDir,
}

impl Scene {
    pub fn new() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let root = hlsl_fs::canonicalize(temp.path()).unwrap();
        let scene = Self { root, _temp: temp };
        scene.write("lit.cfg.py", CONFIGURATION);
        scene
    }

    /// A checkout whose one test is `a.test`.
    pub fn with(contents: impl AsRef<[u8]>) -> Self {
        let scene = Self::new();
        scene.write("a.test", contents);
        scene
    }

    pub fn path(&self, name: &str) -> Utf8PathBuf {
        self.root.join("test").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        // Some file systems wait for the disk when a file is overwritten.
        let _ = std::fs::remove_file(self.path(name));
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn suite(&self) -> Suite {
        Suite::read([&self.root]).unwrap()
    }
}

pub fn url(number: u32) -> String {
    format!("https://github.com/o/r/issues/{number}")
}

pub fn issue(number: u32) -> Issue {
    Issue::parse(&url(number)).unwrap()
}

pub fn bug(number: u32) -> Citation {
    Citation::Bug(issue(number))
}

pub fn when(text: &str) -> Condition {
    Condition::parse(text).unwrap()
}

/// An `XFAIL` line under its comment.
pub fn xfail(number: u32, condition: &str) -> String {
    format!("# Bug {}\n# XFAIL: {condition}\n", url(number))
}

/// A machine with exactly the features in `words`.
pub fn exact(words: &str) -> Machine {
    Machine::exact(words, words.split(' '))
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

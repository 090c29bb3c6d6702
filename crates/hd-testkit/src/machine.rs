//! What the sample takes from this machine, and the environment that hides the rest.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::write;

/// The real LLVM: Debian's, or else the one that `./dev` has laid out like it.
pub const LLVM_PREFIX: &str = env!("HD_LLVM_PREFIX");

const GIT_CONFIG: &str = "\
[user]
name = hd sample
email = sample@example.invalid
[init]
defaultBranch = main
[protocol]
allow = never
[protocol \"file\"]
allow = always
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
[advice]
detachedHead = false
[gc]
auto = 0
[maintenance]
auto = false
";

/// The git-ignored directory that holds `./dev`'s tools and our templates.
pub(crate) fn target_dir() -> Utf8PathBuf {
    let crate_dir = Utf8Path::new(env!("CARGO_MANIFEST_DIR"));
    crate_dir.ancestors().nth(2).unwrap().join("target")
}

/// A program that `./dev` installs, by its path under `target/tools`, such as
/// `conda/bin/sccache`. Panics if it is missing.
pub fn tool(path: &str) -> Utf8PathBuf {
    let path = target_dir().join("tools").join(path);
    assert!(path.exists(), "{path} is missing; `./dev test` installs it");
    path
}

/// The real CodeGraph, at version `1.6.1` or `1.4.1`.
pub fn codegraph(version: &str) -> Utf8PathBuf {
    tool(&format!("codegraph-{version}/node_modules/.bin/codegraph"))
}

/// Makes the private directories of a sample in `dir`, and names them.
pub(crate) fn hermetic_environment(dir: &Utf8Path) -> Environment {
    for name in ["bin", "hooks", "tmp"] {
        fs_err::create_dir_all(dir.join(name)).unwrap();
    }
    write(dir.join("home/.gitconfig"), GIT_CONFIG);
    write(dir.join("journal"), "");
    let mut environment = Environment::from_iter([
        ("HOME", dir.join("home").as_str()),
        ("TMPDIR", dir.join("tmp").as_str()),
        ("HD_SAMPLE_DIR", dir.as_str()),
        ("LC_ALL", "C.UTF-8"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_TERMINAL_PROMPT", "0"),
        ("HLSL_CACHE", "none"),
        ("HLSL_JOB_BUDGET", "3"),
        ("DO_NOT_TRACK", "1"),
    ]);
    for (name, value) in variables_of_system(dir) {
        environment.set(name, value);
    }
    environment
}

#[cfg(unix)]
fn variables_of_system(dir: &Utf8Path) -> Vec<(&str, String)> {
    let tools = target_dir().join("tools/bin");
    vec![(
        "PATH",
        format!("{dir}/bin:{tools}:/usr/local/bin:/usr/bin:/bin"),
    )]
}

/// Windows has no usual place for its tools, so they are those on the caller's `PATH`.
#[cfg(windows)]
fn variables_of_system(dir: &Utf8Path) -> Vec<(&str, String)> {
    let outer = |name| std::env::var(name).unwrap_or_default();
    let mut variables = vec![
        ("PATH", format!(r"{dir}\bin;{}", outer("PATH"))),
        ("USERPROFILE", format!(r"{dir}\home")),
        ("APPDATA", format!(r"{dir}\home\.config")),
        ("LOCALAPPDATA", format!(r"{dir}\home\.local\state")),
        ("TEMP", format!(r"{dir}\tmp")),
        ("TMP", format!(r"{dir}\tmp")),
        // The sample's C is written for GCC.
        ("CC", "gcc".into()),
        ("CXX", "g++".into()),
    ];
    let kept = ["SYSTEMROOT", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE"];
    variables.extend(kept.map(|name| (name, outer(name))));
    variables
}

/// Fails a test on Windows, at once and with the reason.
#[track_caller]
pub fn require_sh() {
    if cfg!(windows) {
        panic!("this needs a real sh; list the test in scripts/windows-skips.txt");
    }
}

//! `.env` files as people save them, checked against the real direnv.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use camino::Utf8PathBuf;
use hlsl_fs::Environment;
use hlsl_vk::{EnvFile, Error};

struct Saved {
    file: EnvFile,
    dir: Utf8PathBuf,
    _temp: tempfile::TempDir,
}

impl Saved {
    /// `KEY` in `text` stands for `HLSL_VK_DRIVER`.
    fn new(text: &str) -> Self {
        let temp = tempfile::tempdir().unwrap();
        let dir = hlsl_fs::canonicalize(temp.path()).unwrap();
        let file = EnvFile::new(dir.join(".env"));
        std::fs::write(file.path(), text.replace("KEY", "HLSL_VK_DRIVER")).unwrap();
        Self {
            file,
            dir,
            _temp: temp,
        }
    }

    fn text(&self) -> String {
        let text = std::fs::read_to_string(self.file.path()).unwrap();
        text.replace("HLSL_VK_DRIVER", "KEY")
    }

    fn driver(&self) -> Option<String> {
        let env = Environment::from_iter([("MESA", "/mesa")]);
        self.file.driver(&env).unwrap()
    }

    fn record(&self, driver: &str) -> hlsl_vk::Result<()> {
        self.file.record(driver, &self.dir.join("state/lock"))
    }

    fn driver_after(&self, script: &str) -> Option<String> {
        let output = std::process::Command::new("bash")
            .args(["-ec", &format!(r#"{script}; printf %s "$HLSL_VK_DRIVER""#)])
            .current_dir(&self.dir)
            .env_remove("HLSL_VK_DRIVER")
            .env("MESA", "/mesa")
            .output()
            .unwrap();
        assert!(output.status.success(), "{:?}: {output:?}", self.text());
        Some(String::from_utf8(output.stdout).unwrap()).filter(|value| !value.is_empty())
    }

    fn direnv_reads(&self) -> Option<String> {
        self.driver_after(r#"exports=$(direnv dotenv bash .env); eval "$exports""#)
    }
}

/// The file, what it names, and the file after `intel` is recorded.
#[rustfmt::skip]
const FILES: &[(&str, Option<&str>, &str)] = &[
    ("", None, "KEY=intel\n"),
    ("A=1", None, "A=1\nKEY=intel\n"),
    ("A=1\r\nB=2", None, "A=1\r\nB=2\r\nKEY=intel\r\n"),
    ("A=1\r\nKEY=dzn\r\nB=2\r\n", Some("dzn"), "A=1\r\nKEY=intel\r\nB=2\r\n"),
    ("KEY=dzn", Some("dzn"), "KEY=intel"),
    ("  export  KEY = dzn  # WSL's\n", Some("dzn"), "  export  KEY = intel  # WSL's\n"),
    ("KEY='dzn' # a\n", Some("dzn"), "KEY='intel' # a\n"),
    ("KEY=\"/a b/#x.json\"\n", Some("/a b/#x.json"), "KEY=\"intel\"\n"),
    ("KEY: dzn\n", Some("dzn"), "KEY: intel\n"),
    ("KEY=\n", None, "KEY=intel\n"),
    ("KEY= # none\n", None, "KEY=intel # none\n"),
    ("KEY=dzn#a\n", Some("dzn"), "KEY=intel #a\n"),
    ("KEY=a\nB=é\nKEY=b\n", Some("b"), "KEY=intel\nB=é\nKEY=intel\n"),
    ("# KEY=a\nMY_KEY=b\nKEY_2=c\n", None, "# KEY=a\nMY_KEY=b\nKEY_2=c\nKEY=intel\n"),
    ("KEY=$MESA/x.json\n", Some("/mesa/x.json"), "KEY=intel\n"),
    ("D=/d\nKEY=\"${D}/x.json\"\n", Some("/d/x.json"), "D=/d\nKEY=\"intel\"\n"),
    ("KEY=${UNSET_NAME:-dzn}\n", Some("dzn"), "KEY=intel\n"),
    ("A=\"open\nKEY=\"dzn\"\n", Some("dzn"), "A=\"open\nKEY=\"intel\"\n"),
    ("KEY='$MESA'\n", Some("$MESA"), "KEY='intel'\n"),
];

/// The same, for files that Debian 12's direnv rejects.
#[rustfmt::skip]
const BEYOND_DIRENV: &[(&str, Option<&str>, &str)] = &[
    ("\u{feff}KEY=dzn\r\n", Some("dzn"), "\u{feff}KEY=intel\r\n"),
    ("\u{feff}", None, "\u{feff}KEY=intel\n"),
    ("A=\"x\nKEY=a\n\"\n", None, "A=\"x\nKEY=a\n\"\nKEY=intel\n"),
    ("not an assignment\nKEY=dzn\n", Some("dzn"), "not an assignment\nKEY=intel\n"),
];

#[test]
fn files_are_read_rightly_and_keep_every_other_byte() {
    for &(before, named, after) in [FILES, BEYOND_DIRENV].concat().iter() {
        let saved = Saved::new(before);
        assert_eq!(saved.driver().as_deref(), named, "{before:?}");
        assert!(saved.file.would_change("intel").unwrap());
        saved.record("intel").unwrap();
        assert_eq!(saved.text(), after);
        assert!(!saved.file.would_change("intel").unwrap());
    }
}

#[test]
fn direnv_agrees_before_and_after() {
    for &(before, named, after) in FILES {
        assert_eq!(
            Saved::new(before).direnv_reads().as_deref(),
            named,
            "{before:?}"
        );
        assert_eq!(
            Saved::new(after).direnv_reads().unwrap(),
            "intel",
            "{after:?}"
        );
    }
}

#[test]
fn an_awkward_path_stays_text_for_us_for_direnv_and_for_a_shell() {
    for path in [
        "/a b/é.json",
        "/$HOME/`id`;#.json",
        "/it's/x.json",
        "/\"q\"/x.json",
        r"C:\new\x.json",
    ] {
        for before in ["", "KEY=\"old\"\n"] {
            let saved = Saved::new(before);
            saved.record(path).unwrap();
            assert_eq!(saved.driver().unwrap(), path);
            assert_eq!(saved.direnv_reads().unwrap(), path);
            assert_eq!(saved.driver_after(". ./.env").unwrap(), path);
        }
    }
}

#[test]
fn what_cannot_be_spelt_or_read_is_refused_and_nothing_is_lost() {
    let saved = Saved::new("A=1\n");
    for path in ["/a\nB=2", "/it's/$HOME"] {
        assert!(matches!(
            saved.record(path),
            Err(Error::Unrecordable { .. })
        ));
    }
    assert_eq!(saved.text(), "A=1\n");

    let utf16 = b"\xff\xfeA\0=\x001\0";
    std::fs::write(saved.file.path(), utf16).unwrap();
    let error = saved.record("intel").unwrap_err();
    assert!(error.to_string().contains("not UTF-8"), "{error}");
    assert_eq!(std::fs::read(saved.file.path()).unwrap(), utf16);
}

#[test]
fn a_symlink_stays_one_and_its_target_keeps_its_mode() {
    let saved = Saved::new("TOKEN=secret\n");
    let target = saved.dir.join("private.env");
    std::fs::rename(saved.file.path(), &target).unwrap();
    std::fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
    hlsl_fs::symlink("private.env".into(), saved.file.path()).unwrap();

    saved.record("intel").unwrap();
    assert!(saved.file.path().is_symlink());
    assert_eq!(saved.text(), "TOKEN=secret\nKEY=intel\n");
    assert_eq!(
        target.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn the_copy_that_a_killed_writer_left_is_removed() {
    let saved = Saved::new("TOKEN=secret\n");
    let copy = saved.dir.join(".hd-tmp-abc123");
    std::fs::write(&copy, "TOKEN=sec").unwrap();
    saved.record("intel").unwrap();
    assert!(
        copy.exists(),
        "nobody was killed, so it is another writer's"
    );

    std::fs::write(saved.dir.join("state/lock.holders/killed"), "").unwrap();
    saved.record("radeon").unwrap();
    assert!(!copy.exists());
    assert_eq!(saved.text(), "TOKEN=secret\nKEY=radeon\n");
}

#[test]
fn values_that_double_on_every_line_do_not_fill_memory() {
    let saved = Saved::new(&format!("A=x\n{}KEY=dzn\n", "A=$A$A\n".repeat(80)));
    assert_eq!(saved.driver().unwrap(), "dzn");
}

#[test]
fn a_small_file_that_expands_past_the_limit_is_refused() {
    let copies = |count| {
        let lines = String::from_iter((1..count).map(|n| format!("A{n}=$B\n")));
        Saved::new(&format!("B={}\n{lines}KEY=dzn\n", "x".repeat(4096)))
    };
    assert_eq!(copies(4095).driver().unwrap(), "dzn");
    let error = copies(4096).record("intel").unwrap_err().to_string();
    assert!(
        error.ends_with(".env expand past the limit of 16 MiB"),
        "{error}"
    );
}

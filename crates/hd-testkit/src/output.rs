//! Judging what a program did. A failed assertion shows all that it printed.

use std::fmt;
use std::process::ExitStatus;

use serde_json::Value;

/// What a program that has ended left behind. It displays in full.
#[derive(Debug)]
pub struct Output {
    /// How it ended.
    pub status: ExitStatus,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    pub(crate) command: String,
}

impl Output {
    /// Asserts success.
    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Asserts the [`shell_status`](Self::shell_status).
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert!(self.shell_status() == code, "not {code}: {self}");
        self
    }

    /// The status as a shell shows it: 128 + n after a death by signal n.
    pub fn shell_status(&self) -> i32 {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&self.status) {
            return 128 + signal;
        }
        self.status.code().unwrap()
    }

    /// Whether either stream has this text, however its lines were wrapped. On Windows,
    /// either slash will do.
    pub fn mentions(&self, text: impl AsRef<str>) -> bool {
        let unwrap = |text: &str| {
            let words = text.split_whitespace().collect::<Vec<_>>();
            words.join(" ").replace(std::path::MAIN_SEPARATOR, "/")
        };
        let text = unwrap(text.as_ref());
        unwrap(&self.stdout).contains(&text) || unwrap(&self.stderr).contains(&text)
    }

    /// Asserts that it [`mentions`](Self::mentions) this text.
    #[track_caller]
    pub fn says(self, text: impl AsRef<str>) -> Self {
        assert!(self.mentions(&text), "no {:?} from {self}", text.as_ref());
        self
    }

    /// Asserts that it does not.
    #[track_caller]
    pub fn never_says(self, text: impl AsRef<str>) -> Self {
        assert!(!self.mentions(&text), "{:?} from {self}", text.as_ref());
        self
    }

    /// Standard output, which must be exactly one JSON document.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(document) => document,
            Err(error) => panic!("not JSON ({error}): {self}"),
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.command, self.status)?;
        write!(f, "--- stdout\n{}--- stderr\n{}", self.stdout, self.stderr)
    }
}

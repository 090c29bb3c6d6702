//! Runs the `git` program, which has the user's credentials and hooks.

use std::process::{Command, Stdio};

use camino::Utf8Path;
use hlsl_fs::Environment;

use crate::{Error, Result};

/// `git`, in one directory.
#[derive(Clone, Copy)]
pub(crate) struct Git<'a> {
    dir: &'a Utf8Path,
    env: &'a Environment,
}

impl<'a> Git<'a> {
    pub fn new(dir: &'a Utf8Path, env: &'a Environment) -> Self {
        Self { dir, env }
    }

    pub fn command(self) -> Command {
        let mut command = self.env.command("git");
        command.arg("-C").arg(self.dir).stdin(Stdio::null());
        // So that a question such as `status` never writes the index.
        command.env("GIT_OPTIONAL_LOCKS", "0");
        command
    }

    /// What git prints, less the last newline.
    pub fn read<S: AsRef<str>>(self, args: impl IntoIterator<Item = S>) -> Result<String> {
        let args: Vec<S> = args.into_iter().collect();
        let args: Vec<&str> = args.iter().map(AsRef::as_ref).collect();
        let output = self.command().args(&args).output();
        let output = output.map_err(|cause| Error::NoGit { cause })?;
        if !output.status.success() {
            return Err(self.failure(&args, &output.stderr));
        }
        let text = String::from_utf8_lossy(&output.stdout);
        Ok(text.strip_suffix('\n').unwrap_or(&text).into())
    }

    fn failure(self, args: &[&str], stderr: &[u8]) -> Error {
        Error::Git {
            command: args.join(" "),
            dir: self.dir.into(),
            stderr: String::from_utf8_lossy(stderr).trim().into(),
        }
    }
}

//! Runs the `git` program, which has the user's credentials and hooks.

use std::process::{Command, Stdio};

use camino::Utf8Path;
use hlsl_fs::Environment;
use hlsl_process::{Group, Process};

use crate::{Error, Result};

/// `git`, in one directory.
#[derive(Clone, Copy)]
pub(crate) struct Git<'a> {
    dir: &'a Utf8Path,
    env: &'a Environment,
    is_cancelled: Option<&'a dyn Fn() -> bool>,
}

impl<'a> Git<'a> {
    pub(crate) fn new(dir: &'a Utf8Path, env: &'a Environment) -> Self {
        Self {
            dir,
            env,
            is_cancelled: None,
        }
    }

    /// Has git stopped once `is_cancelled`, for one that uses the network.
    pub(crate) fn until(mut self, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        self.is_cancelled = Some(is_cancelled);
        self
    }

    pub(crate) fn process(self, command: &'a mut Command) -> Process<'a> {
        let process = Process::new(command);
        match self.is_cancelled {
            // In another group it could not ask for credentials on the terminal.
            Some(is_cancelled) => process.cancel_when(is_cancelled).group(Group::Callers),
            None => process,
        }
    }

    pub(crate) fn command(self) -> Command {
        let mut command = self.env.command("git");
        command.arg("-C").arg(self.dir).stdin(Stdio::null());
        // So that a question such as `status` never writes the index.
        command.env("GIT_OPTIONAL_LOCKS", "0");
        command
    }

    /// What git prints, less the last newline.
    pub(crate) fn read<S: AsRef<str>>(self, args: impl IntoIterator<Item = S>) -> Result<String> {
        self.read_from(args, Stdio::null())
    }

    /// As [`Self::read`], for a git that reads its standard input.
    pub(crate) fn read_from<S: AsRef<str>>(
        self,
        args: impl IntoIterator<Item = S>,
        input: impl Into<Stdio>,
    ) -> Result<String> {
        let args: Vec<S> = args.into_iter().collect();
        let args: Vec<&str> = args.iter().map(AsRef::as_ref).collect();
        let mut command = self.command();
        let output = self.process(command.args(&args)).stdin(input).output()?;
        if !output.status.success() {
            return Err(self.failure(&args, &output.stderr));
        }
        let text = String::from_utf8_lossy(&output.stdout);
        Ok(text.strip_suffix('\n').unwrap_or(&text).into())
    }

    /// The answer to a question that git says "no" to by failing.
    pub(crate) fn ask<S: AsRef<str>>(
        self,
        args: impl IntoIterator<Item = S>,
    ) -> Result<Option<String>> {
        match self.read(args) {
            Err(Error::Git { .. }) => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// The commit that a revision names, if it names one.
    pub(crate) fn commit(self, revision: &str) -> Result<Option<String>> {
        let commit = format!("{revision}^{{commit}}");
        self.ask([
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            &commit,
        ])
    }

    /// Whether a commit is here. Unlike most questions, this makes no partial clone fetch it.
    pub(crate) fn has_commit(self, id: &str) -> Result<bool> {
        let list = ["rev-list", "--missing=allow-any", "--ignore-missing"];
        let found = self.read(list.into_iter().chain(["--no-walk", id, "--"]))?;
        Ok(!found.is_empty())
    }

    pub(crate) fn config(self, key: &str) -> Result<Option<String>> {
        self.ask(["config", "--get", key])
    }

    pub(crate) fn is_ancestor(self, older: &str, newer: &str) -> Result<bool> {
        let answer = self.ask(["merge-base", "--is-ancestor", older, newer])?;
        Ok(answer.is_some())
    }

    /// The commit that the index records for a submodule.
    pub(crate) fn gitlink(self, path: &Utf8Path) -> Result<Option<String>> {
        let entry = self.read([
            "--literal-pathspecs",
            "ls-files",
            "-sz",
            "--",
            path.as_str(),
        ])?;
        let commit = entry
            .strip_prefix("160000 ")
            .and_then(|rest| rest.split(' ').next());
        Ok(commit.map(Into::into))
    }

    /// The setting that makes a checkout parallel, unless the user chose.
    pub(crate) fn checkout_workers(self) -> Result<String> {
        // They mostly wait for the disk, so a small machine gains from more than its cores.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers = self
            .config("checkout.workers")?
            .unwrap_or(cores.clamp(4, 16).to_string());
        Ok(format!("checkout.workers={workers}"))
    }

    pub(crate) fn failure(self, args: &[&str], stderr: &[u8]) -> Error {
        // Settings say nothing of what was tried.
        let mut args = args;
        while let ["-c", _, rest @ ..] = args {
            args = rest;
        }
        Error::Git {
            command: args.join(" "),
            dir: self.dir.into(),
            stderr: String::from_utf8_lossy(stderr).trim().into(),
        }
    }
}

//! Preparing a program to run.

use std::ffi::OsStr;
use std::process::{Command, Stdio};

use camino::Utf8Path;
use hlsl_fs::Environment;
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::{Output, Running};

/// A program that is ready to run.
#[derive(Debug)]
#[must_use = "nothing runs until `ok`, `exits`, `output` or `spawn`"]
pub struct Run(Command);

impl Run {
    pub(crate) fn new(environment: &Environment, program: &OsStr, directory: &Utf8Path) -> Self {
        let mut command = environment.command(program);
        command.current_dir(directory).env("PWD", directory);
        command.stdin(Stdio::null());
        Self(command)
    }

    /// Adds an argument.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.0.arg(argument);
        self
    }

    /// Adds arguments.
    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.0.args(arguments);
        self
    }

    /// Sets a variable.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    /// Unsets a variable.
    pub fn env_remove(mut self, name: &str) -> Self {
        self.0.env_remove(name);
        self
    }

    /// Gives it this as its standard input, which is otherwise empty.
    pub fn stdin(mut self, contents: impl AsRef<[u8]>) -> Self {
        let file = NamedTempFile::new().unwrap();
        crate::write(&file, contents);
        self.0.stdin(file.reopen().unwrap());
        self
    }

    /// Has another program, such as `strace`, start it. Set its input afterwards.
    pub fn under<'a>(self, wrapper: impl IntoIterator<Item = &'a str>) -> Self {
        let variables = self.0.get_envs();
        let variables = variables.filter_map(|(name, value)| Some((name, value?)));
        let directory = self.0.get_current_dir().unwrap().try_into().unwrap();
        let mut wrapper = wrapper.into_iter();
        let program = wrapper.next().unwrap().as_ref();
        let wrapped = Self::new(&variables.collect(), program, directory).args(wrapper);
        wrapped.arg(self.0.get_program()).args(self.0.get_args())
    }

    /// The plain command, for a test that needs its own pipes.
    pub fn into_command(self) -> Command {
        self.0
    }

    /// Starts it, on Unix as the leader of a new process group.
    #[track_caller]
    pub fn spawn(self) -> Running {
        Running::start(self.0)
    }

    /// Runs it to its end, whatever its status.
    #[track_caller]
    pub fn output(self) -> Output {
        self.spawn().wait()
    }

    /// Runs it, and asserts that it succeeds.
    #[track_caller]
    pub fn ok(self) -> Output {
        self.exits(0)
    }

    /// Runs it, and asserts its exit status.
    #[track_caller]
    pub fn exits(self, code: i32) -> Output {
        self.output().exits(code)
    }

    /// Runs it with `--json` added, asserts success, and parses the document.
    #[track_caller]
    pub fn json(self) -> Value {
        self.arg("--json").ok().json()
    }
}

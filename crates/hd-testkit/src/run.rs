//! Running a program under a time limit.

use std::ffi::OsStr;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use camino::Utf8Path;
use hlsl_fs::Environment;
use serde_json::Value;
use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

use crate::Output;

/// Long enough for a busy machine: only a hang reaches it.
const PATIENCE: Duration = Duration::from_secs(600);

/// Polls until something is so, and panics if it never is.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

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

    /// The plain command, for a test that needs its own pipes.
    pub fn into_command(self) -> Command {
        self.0
    }

    /// Starts it, on Unix as the leader of a new process group.
    #[track_caller]
    pub fn spawn(mut self) -> Running {
        let words = std::iter::once(self.0.get_program()).chain(self.0.get_args());
        let directory = self.0.get_current_dir().unwrap().display();
        let command = format!("{:?} in {directory}", words.collect::<Vec<_>>());
        // Files, unlike pipes, never fill up or wait for an orphaned child.
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        self.0.stdout(stdout.reopen().unwrap());
        self.0.stderr(stderr.reopen().unwrap());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut self.0, 0);
        let child = self.0.spawn();
        Running {
            child: child.unwrap_or_else(|error| panic!("cannot run {command}: {error}")),
            command,
            stdout,
            stderr,
        }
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

/// A started program. If it still runs when dropped, its group is killed.
#[derive(Debug)]
pub struct Running {
    child: Child,
    command: String,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Running {
    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Whether it has yet to end.
    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// What it has written to stderr so far.
    pub fn stderr(&self) -> String {
        text(&self.stderr)
    }

    /// Waits until something is so, and panics if the program ends first.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut condition: impl FnMut(&Self) -> bool) {
        wait_until(what, || !self.is_running() || condition(self));
        assert!(condition(self), "ended before {what}: {}", self.finish());
    }

    /// Waits until it has written this to stderr.
    #[track_caller]
    pub fn wait_for_stderr(&mut self, text: &str) {
        self.wait_until(&format!("it said {text:?}"), |it| {
            it.stderr().contains(text)
        });
    }

    /// Sends it alone a signal, such as `TERM` or `KILL`.
    pub fn signal(&self, name: &str) {
        kill(name, &self.id().to_string());
    }

    /// Signals its whole process group, as Ctrl-C does with `INT`.
    pub fn signal_group(&self, name: &str) {
        kill(name, &format!("-{}", self.id()));
    }

    /// Waits for its end.
    #[track_caller]
    pub fn wait(mut self) -> Output {
        self.finish()
    }

    #[track_caller]
    fn finish(&mut self) -> Output {
        let Some(status) = self.child.wait_timeout(PATIENCE).unwrap() else {
            panic!("{} hangs, having said:\n{}", self.command, self.stderr());
        };
        Output {
            status,
            stdout: text(&self.stdout),
            stderr: self.stderr(),
            command: self.command.clone(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.is_running() {
            self.signal_group("KILL");
            self.child.wait().unwrap();
        }
    }
}

/// The process may have ended already, so the status says nothing.
fn kill(signal: &str, target: &str) {
    let arguments = ["-c", r#"kill -s "$0" -- "$1""#, signal, target];
    Command::new("sh").args(arguments).output().unwrap();
}

fn text(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&fs_err::read(file).unwrap()).into()
}

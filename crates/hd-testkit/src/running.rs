//! A program that has started, and waiting for it under a time limit.

use std::process::{Child, Command};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

use crate::Output;

/// Long enough for a busy machine: only a hang reaches it.
const PATIENCE: Duration = Duration::from_secs(240);

/// Polls until something is so, and panics if it never is.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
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
    #[track_caller]
    pub(crate) fn start(mut program: Command) -> Self {
        let words = std::iter::once(program.get_program()).chain(program.get_args());
        let directory = program.get_current_dir().unwrap().display();
        let command = format!("{:?} in {directory}", words.collect::<Vec<_>>());
        // Files, unlike pipes, never fill up or wait for an orphaned child.
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        program.stdout(stdout.reopen().unwrap());
        program.stderr(stderr.reopen().unwrap());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut program, 0);
        let child = program.spawn();
        Self {
            child: child.unwrap_or_else(|error| panic!("cannot run {command}: {error}")),
            command,
            stdout,
            stderr,
        }
    }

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

    /// Sends SIGKILL, unless it has ended by then, and waits for its end.
    #[track_caller]
    pub fn kill_after(mut self, delay: Duration, with_group: bool) -> Output {
        if self.child.wait_timeout(delay).unwrap().is_none() {
            if with_group {
                self.signal_group("KILL");
            }
            self.child.kill().unwrap();
        }
        self.finish()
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
            if cfg!(unix) {
                self.signal_group("KILL");
            }
            self.child.kill().unwrap();
            self.child.wait().unwrap();
        }
    }
}

/// The process may have ended already, so the status says nothing.
fn kill(signal: &str, target: &str) {
    crate::machine::require_sh();
    let arguments = ["-c", r#"kill -s "$0" -- "$1""#, signal, target];
    Command::new("sh").args(arguments).output().unwrap();
}

fn text(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&fs_err::read(file).unwrap()).into()
}

//! Runs of git that write, arranged so that a kill leaves nothing to mend by
//! hand.

use std::cell::RefCell;
use std::fs::{File, TryLockError};
use std::io::{Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use camino::Utf8Path;
use hlsl_fs::{Environment, Lock};

use super::signals;
use crate::git::Git;
use crate::{Effect, Error, Observer, Outcome, Result};

const POLL: Duration = Duration::from_millis(50);

/// An exclusive lock that each git we start holds too, as its standard input.
/// So after we are killed, the next session waits for the git that we left.
/// The daemons that git starts close that input, and so do not keep the lock.
pub(crate) struct Session<'a> {
    pub env: &'a Environment,
    pub observer: &'a dyn Observer,
    /// Further locks, held until the session ends.
    pub held: RefCell<Vec<Lock>>,
    lock: File,
}

impl<'a> Session<'a> {
    pub(crate) fn begin(
        file: &Utf8Path,
        env: &'a Environment,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let mut options = fs_err::OpenOptions::new();
        let lock: File = options
            .read(true)
            .write(true)
            .create(true)
            .open(file)?
            .into();
        let mut announced = false;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) if !announced => {
                    observer.waiting(&["git".into()]);
                    announced = true;
                }
                Err(TryLockError::WouldBlock) => pause(observer)?,
            }
        }
        Ok(Self {
            env,
            observer,
            held: RefCell::default(),
            lock,
        })
    }

    pub(crate) fn git<'b>(&'b self, dir: &'b Utf8Path) -> Git<'b> {
        Git::new(dir, self.env)
    }

    pub(crate) fn report(&self, path: &Utf8Path, effect: Effect) {
        let path = path.into();
        self.observer.outcome(&Outcome { path, effect });
    }

    /// Runs git to its end, out of reach of a signal to our process group. A
    /// git that is killed leaves lock files that block every later git.
    pub(crate) fn change(&self, dir: &Utf8Path, args: &[&str]) -> Result<()> {
        self.shielded(dir, args, self.lock.try_clone()?)
    }

    /// As [`Self::change`], for a git that reads `input`.
    pub(crate) fn feed(&self, dir: &Utf8Path, args: &[&str], input: &str) -> Result<()> {
        self.shielded(dir, args, file_of(input)?)
    }

    fn shielded(&self, dir: &Utf8Path, args: &[&str], stdin: File) -> Result<()> {
        // A pipe would close with our death, and kill git after all.
        let mut log = tempfile::tempfile()?;
        let mut command = self.git(dir).command();
        command.args(args).stdin(stdin);
        command.stdout(Stdio::null()).stderr(log.try_clone()?);
        signals::shield(command.env("HD_UNINTERRUPTIBLE", "1"));
        if spawn(&mut command)?.wait()?.success() {
            return Ok(());
        }
        let mut stderr = Vec::new();
        log.rewind()?;
        log.read_to_end(&mut stderr)?;
        Err(self.git(dir).failure(args, &stderr))
    }

    /// Runs a git that takes long, passing on its progress.
    pub(crate) fn transfer(&self, dir: &Utf8Path, args: &[&str]) -> Result<()> {
        let shown = self.observer.wants_progress();
        let mut command = self.git(dir).command();
        // The arguments ask for meters, which are noise outside a terminal.
        let meter = |arg: &&&str| **arg == "--progress";
        command.args(args.iter().filter(|arg| shown || !meter(arg)));
        command.stdin(self.lock.try_clone()?);
        let mut child = spawn(command.stdout(Stdio::null()).stderr(Stdio::piped()))?;
        let pieces = pieces_of_stderr(&mut child);
        let mut stderr = Vec::new();
        loop {
            match pieces.recv_timeout(POLL) {
                Ok(piece) if shown => self.observer.progress(&piece),
                Ok(piece) => stderr.extend(piece),
                // A helper such as ssh's control master can outlive git.
                Err(RecvTimeoutError::Timeout) if child.try_wait()?.is_none() => {}
                Err(_) => break,
            }
        }
        match child.wait()?.success() {
            true => Ok(()),
            false => Err(self.git(dir).failure(args, &stderr)),
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        // Frees the lock from anything that a hook left running too.
        let _ = self.lock.unlock();
    }
}

/// Sleeps between two tries for a lock.
pub(crate) fn pause(observer: &dyn Observer) -> Result<()> {
    if observer.is_interrupted() {
        return Err(Error::Interrupted);
    }
    std::thread::sleep(POLL);
    Ok(())
}

/// A nameless file to be read from its start.
pub(crate) fn file_of(text: &str) -> Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

fn spawn(command: &mut Command) -> Result<Child> {
    command.spawn().map_err(|cause| Error::NoGit { cause })
}

fn pieces_of_stderr(child: &mut Child) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    if let Some(mut pipe) = child.stderr.take() {
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = pipe.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
    }
    receiver
}

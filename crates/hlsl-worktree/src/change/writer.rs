//! Runs of git that write, arranged so that a kill leaves nothing to mend by
//! hand.

use std::cell::RefCell;
use std::fs::{File, TryLockError};
use std::io::{Read, Seek, Write};
use std::process::Stdio;

use camino::Utf8Path;
use hlsl_fs::{Environment, Lock};
use hlsl_process::{Group, Process, Stream};

use crate::git::Git;
use crate::{Effect, Observer, Outcome, Result};

/// An exclusive lock that each git we start holds too, as its standard input.
/// So after we are killed, the next writer waits for the git that we left.
/// The daemons that git starts close that input, and so do not keep the lock.
pub(crate) struct GitWriter<'a> {
    pub env: &'a Environment,
    pub observer: &'a dyn Observer,
    /// Further locks, held until this is dropped.
    pub held: RefCell<Vec<Lock>>,
    lock: File,
}

impl<'a> GitWriter<'a> {
    pub(crate) fn lock(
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
        let attempt = || match lock.try_lock() {
            Err(TryLockError::Error(error)) => Err(error.into()),
            taken => Ok(taken.ok()),
        };
        let on_wait = || observer.waiting(&["git".into()]);
        hlsl_fs::wait_for(attempt, on_wait, || observer.is_interrupted())?;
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
        let status = Process::new(command.args(args).env("HD_UNINTERRUPTIBLE", "1"))
            .stdin(stdin)
            .redirect(Stream::Stdout, Stdio::null())
            .redirect(Stream::Stderr, log.try_clone()?)
            .group(Group::Shielded)
            .stream(|_, _| ())?;
        if status.success() {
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
        let is_interrupted = || self.observer.is_interrupted();
        let mut stderr = Vec::new();
        let status = (self.git(dir).until(&is_interrupted).process(&mut command))
            .stdin(self.lock.try_clone()?)
            .redirect(Stream::Stdout, Stdio::null())
            .stream(|_, piece| match shown {
                true => self.observer.progress(piece),
                false => stderr.extend(piece),
            })?;
        match status.success() {
            true => Ok(()),
            false => Err(self.git(dir).failure(args, &stderr)),
        }
    }
}

impl Drop for GitWriter<'_> {
    fn drop(&mut self) {
        // Frees the lock from anything that a hook left running too.
        let _ = self.lock.unlock();
    }
}

/// A nameless file to be read from its start.
pub(crate) fn file_of(text: &str) -> Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

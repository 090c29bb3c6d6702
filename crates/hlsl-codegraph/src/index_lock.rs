//! One writer at a time for a worktree's index and `.gitignore` block.
//!
//! Order: `lock`, then `children`, then CodeGraph's own lock. No build lock is
//! taken while any is held.

use std::fs::{File, TryLockError};

use camino::Utf8PathBuf;
use hlsl_fs::{Access, Lock};
use hlsl_worktree::Worktree;

use crate::{Error, Observer, Result};

pub(crate) struct IndexLock {
    dir: Utf8PathBuf,
    /// An empty file, locked, that every child gets as its standard input. The
    /// lock therefore lasts until the last of them ends, even if we are killed.
    children: File,
    _lock: Lock,
}

impl IndexLock {
    pub(crate) fn take(worktree: &Worktree, observer: &dyn Observer) -> Result<Self> {
        refuse_broken(worktree)?;
        let dir = worktree.git_dir().join("hd-codegraph");
        let is_cancelled = || observer.is_interrupted();
        if is_cancelled() {
            return Err(Error::Interrupted);
        }
        let (path, holder) = (dir.join("lock"), observer.holder());
        let on_wait = |holders: &[String]| observer.waiting(&holders.join(", "));
        let mut lock = Lock::wait(&path, Access::Exclusive, &holder, on_wait, is_cancelled)?;

        let mut options = fs_err::OpenOptions::new();
        options.read(true).write(true).create(true);
        let children: File = options.open(dir.join("children"))?.into();
        let attempt = || match children.try_lock() {
            Err(TryLockError::Error(error)) => Err(error.into()),
            taken => Ok(taken.ok()),
        };
        let on_wait = || observer.waiting("a program that an interrupted run left running");
        hlsl_fs::wait_for(attempt, on_wait, is_cancelled)?;
        // Windows would not let a child read an exclusively locked file.
        // Wine reports a failure, though it has let go.
        let _ = children.unlock();
        children.lock_shared()?;
        lock.mark_recovered()?;
        Ok(Self {
            dir,
            children,
            _lock: lock,
        })
    }

    /// Standard input for a child that the next holder must wait for.
    pub(crate) fn stdin(&self) -> std::io::Result<File> {
        self.children.try_clone()
    }

    /// Where the output of the last CodeGraph run is kept.
    pub(crate) fn log(&self) -> Utf8PathBuf {
        self.dir.join("log")
    }
}

/// A copied worktree's git directory is the original's, and must not be written.
pub(crate) fn refuse_broken(worktree: &Worktree) -> Result<()> {
    match worktree.breakage() {
        Some(breakage) => Err(hlsl_worktree::Error::Broken {
            path: worktree.path().into(),
            breakage: breakage.clone(),
        }
        .into()),
        None => Ok(()),
    }
}

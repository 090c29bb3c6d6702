//! One writer at a time for a worktree's index and `.gitignore` block.
//!
//! Order: `lock`, then `children`, then CodeGraph's own lock. No build lock is
//! taken while any is held.

use std::fs::{File, TryLockError};
use std::process::Stdio;

use camino::Utf8PathBuf;
use hlsl_fs::{Access, Lock};
use hlsl_worktree::Worktree;

use crate::Result;
use crate::observer::{Observer, wait_for};

pub(crate) struct Turn {
    dir: Utf8PathBuf,
    /// An empty file, locked, that every child gets as its standard input. The
    /// lock therefore lasts until the last of them ends, even if we are killed.
    children: File,
    _lock: Lock,
}

impl Turn {
    pub(crate) fn take(worktree: &Worktree, observer: &dyn Observer) -> Result<Self> {
        refuse_broken(worktree)?;
        let dir = worktree.git_dir().join("hd-codegraph");
        let path = dir.join("lock");
        let me = observer.holder();
        let mut lock = wait_for(
            observer,
            || Lock::holders(&path).join(", "),
            || Ok(Lock::try_acquire(&path, Access::Exclusive, &me)?),
        )?;

        let mut options = fs_err::OpenOptions::new();
        options.read(true).write(true).create(true);
        let children: File = options.open(dir.join("children"))?.into();
        wait_for(
            observer,
            || "a program that an interrupted run left running".into(),
            || match children.try_lock() {
                Ok(()) => Ok(Some(())),
                Err(TryLockError::WouldBlock) => Ok(None),
                Err(TryLockError::Error(error)) => Err(error.into()),
            },
        )?;
        // Windows would not let a child read an exclusively locked file.
        children.unlock()?;
        children.lock_shared()?;
        lock.mark_recovered()?;
        Ok(Self {
            dir,
            children,
            _lock: lock,
        })
    }

    /// Standard input for a child that the next turn must wait for.
    pub(crate) fn stdin(&self) -> Result<Stdio> {
        Ok(self.children.try_clone()?.into())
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

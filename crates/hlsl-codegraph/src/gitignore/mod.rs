//! The marked block in a worktree's root `.gitignore`, which makes CodeGraph
//! before 1.6.1 index `Target` and `Coverage` directories.
//!
//! The block is hidden from git with the skip-worktree bit. While it is, git
//! refuses any checkout, merge or rebase that changes `.gitignore`.

mod block;
mod file;

use hlsl_fs::Environment;
use hlsl_worktree::Worktree;
use serde::Serialize;

pub(crate) use file::Gitignore;

use crate::index_lock::IndexLock;
use crate::{Observer, Result};

/// What a worktree's root `.gitignore` holds, and whether git shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The file has the block.
    pub block: bool,
    /// git does not show the block, nor any other change to the file.
    pub hidden: bool,
    /// Apart from the block, the file is not what git has.
    pub edited: bool,
}

/// Looks at the file, and writes nothing. Without a block no process is started
/// and every field is false.
pub fn status(worktree: &Worktree, env: &Environment) -> Result<Status> {
    let file = Gitignore::read(worktree, env)?;
    if file.block().is_none() {
        return Ok(Status::default());
    }
    file.status()
}

/// Adds the block and hides it. If the user has edited the file, it is left or
/// made visible instead, block and all. The offload suite's file is not touched.
pub fn hide(worktree: &Worktree, env: &Environment, observer: &dyn Observer) -> Result<Status> {
    let lock = IndexLock::take(worktree, observer)?;
    Gitignore::read(worktree, env)?.hide(None, &lock)?;
    status(worktree, env)
}

/// Whether [`restore`] has anything to do.
pub fn needs_restoring(worktree: &Worktree, env: &Environment) -> Result<bool> {
    Gitignore::read(worktree, env)?.needs_restoring()
}

/// Removes the block and clears the bit. Every other byte stays, the user's own
/// edits included. Returns whether anything changed.
pub fn restore(worktree: &Worktree, env: &Environment, observer: &dyn Observer) -> Result<bool> {
    if !needs_restoring(worktree, env)? {
        return Ok(false);
    }
    let lock = IndexLock::take(worktree, observer)?;
    Gitignore::read(worktree, env)?.restore(&lock)?;
    Ok(true)
}

/// Runs a git operation with the block removed, then puts the block back,
/// whatever the operation returned, unless it deleted the worktree. First waits
/// for any indexing of this worktree. With no block, only `operation` runs.
pub fn lifted<T>(
    worktree: &Worktree,
    env: &Environment,
    observer: &dyn Observer,
    operation: impl FnOnce() -> T,
) -> Result<T> {
    if Gitignore::read(worktree, env)?.block().is_none() {
        return Ok(operation());
    }
    let lock = IndexLock::take(worktree, observer)?;
    let before = Gitignore::read(worktree, env)?;
    before.restore(&lock)?;
    let outcome = operation();
    if before.block().is_some() && worktree.path().join(".git").exists() {
        Gitignore::read(worktree, env)?.hide(before.block(), &lock)?;
    }
    Ok(outcome)
}

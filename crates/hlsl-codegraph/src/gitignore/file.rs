//! The file and its skip-worktree bit.
//!
//! The bit is set last and cleared first. So a kill leaves at worst a visible
//! block, and never a file that git has stopped watching for no evident reason.

use std::io::ErrorKind;

use camino::Utf8PathBuf;
use hlsl_fs::Environment;
use hlsl_worktree::{Kind, Worktree};

use super::Status;
use super::block::{self, Split};
use crate::exclude::{LEFTOVERS, NEGATIONS};
use crate::git::{Git, Tracking};
use crate::index_lock::IndexLock;
use crate::{Error, Result};

/// In a file made only for the block, this hides the file and marks it as ours.
const IGNORE_ITSELF: &str = "/.gitignore";

pub(crate) struct Gitignore<'a> {
    git: Git<'a>,
    path: Utf8PathBuf,
    /// `None` when there is no file.
    contents: Option<Vec<u8>>,
    split: Split,
}

impl<'a> Gitignore<'a> {
    pub(crate) fn read(worktree: &'a Worktree, env: &'a Environment) -> Result<Self> {
        let path = worktree.path().join(".gitignore");
        let contents = match fs_err::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read?),
        };
        let Some(split) = block::split(contents.as_deref().unwrap_or_default()) else {
            return Err(Error::UnterminatedBlock { path });
        };
        Ok(Self {
            git: Git { worktree, env },
            path,
            contents,
            split,
        })
    }

    pub(crate) fn block(&self) -> Option<&[String]> {
        self.split.block.as_deref()
    }

    pub(super) fn status(&self) -> Result<Status> {
        let tracking = self.git.gitignore_tracking()?;
        Ok(Status {
            block: self.block().is_some(),
            hidden: tracking == Tracking::Skipped
                || tracking == Tracking::Untracked && self.ignores_itself(),
            edited: self.is_edited(tracking)?,
        })
    }

    /// A missing file with the bit set belongs to a sparse checkout.
    pub(super) fn needs_restoring(&self) -> Result<bool> {
        Ok(self.block().is_some()
            || self.contents.is_some() && self.git.gitignore_tracking()? == Tracking::Skipped)
    }

    /// Whether there is a block or a bit that a newer CodeGraph has no use for.
    /// A bit over an edit and no block is the user's own doing.
    pub(crate) fn has_remnants(&self) -> Result<bool> {
        Ok(self.block().is_some()
            || self.needs_restoring()? && !self.is_edited(Tracking::Skipped)?)
    }

    /// Adds a block of `lines`, or else of the negations.
    pub(crate) fn hide(&self, lines: Option<&[String]>, lock: &IndexLock) -> Result<()> {
        if self.git.worktree.kind() == Kind::Offload {
            return Ok(());
        }
        let tracking = self.git.gitignore_tracking()?;
        let edited = self.is_edited(tracking)?;
        let mut lines = lines.map_or_else(|| NEGATIONS.map(Into::into).into(), Vec::from);
        lines.retain(|line| line != IGNORE_ITSELF);
        if tracking == Tracking::Untracked && !edited {
            lines.push(IGNORE_ITSELF.into());
        }

        if edited && tracking == Tracking::Skipped {
            self.git.skip_gitignore(false, lock)?;
        }
        if self.block() != Some(&lines) {
            self.write(&block::join(&self.split.rest, &lines))?;
        }
        if !edited && tracking == Tracking::Watched {
            self.git.skip_gitignore(true, lock)?;
        }
        Ok(())
    }

    pub(crate) fn restore(&self, lock: &IndexLock) -> Result<()> {
        if self.git.gitignore_tracking()? == Tracking::Skipped {
            self.git.skip_gitignore(false, lock)?;
        }
        if self.ignores_itself() && self.split.rest.is_empty() {
            fs_err::remove_file(&self.path)?;
        } else if self.block().is_some() {
            self.write(&self.split.rest)?;
        }
        Ok(())
    }

    fn ignores_itself(&self) -> bool {
        let lines = self.block().unwrap_or_default();
        lines.iter().any(|line| line == IGNORE_ITSELF)
    }

    fn is_edited(&self, tracking: Tracking) -> Result<bool> {
        let rest = &self.split.rest;
        Ok(match tracking {
            Tracking::Conflicted => true,
            Tracking::Untracked => {
                self.contents.is_some() && !(self.ignores_itself() && rest.is_empty())
            }
            Tracking::Watched | Tracking::Skipped => !self.git.gitignore_is(rest)?,
        })
    }

    fn write(&self, contents: &[u8]) -> Result<()> {
        if self.path.is_symlink() {
            return Err(Error::LinkedGitignore {
                path: self.path.clone(),
            });
        }
        self.git.worktree.exclude(&[LEFTOVERS])?;
        Ok(hlsl_fs::replace(&self.path, contents)?)
    }
}

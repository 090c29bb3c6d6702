//! Tells a worktree from an earlier one of the same name, and from a copy.

mod moves;

use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Write};
use std::time::SystemTime;

pub use moves::Occupant;

use crate::{Result, Worktree};

const IDENTITY_FILE: &str = "hd-identity";

impl Worktree {
    /// The token that [`Self::ensure_identity`] gave it, if any.
    pub fn identity(&self) -> Option<String> {
        std::fs::read_to_string(self.git_dir.join(IDENTITY_FILE)).ok()
    }

    /// A random token, made once and kept in its own git directory. It
    /// survives a move, and a new worktree that reuses the name gets another.
    pub fn ensure_identity(&self) -> Result<String> {
        if let Some(token) = self.identity() {
            return Ok(token);
        }
        self.require_sound()?;
        let file = self.git_dir.join(IDENTITY_FILE);
        let mut draft = tempfile::Builder::new()
            .make_in(&self.git_dir, |path| fs_err::File::create_new(path))?;
        let random = RandomState::new().hash_one(SystemTime::now());
        write!(draft, "{random:016x}")?;
        draft.as_file().sync_all()?;
        // Of several processes that get here at once, the first one wins.
        match draft.persist_noclobber(&file) {
            Err(lost) if lost.error.kind() != ErrorKind::AlreadyExists => Err(lost.error.into()),
            _ => Ok(fs_err::read_to_string(file)?),
        }
    }

    /// For a plain clone, a token that a move keeps and a copy does not, for a
    /// copy has the same identity. `None` for any other worktree, whose copy is
    /// broken, and where the file system keeps no creation times.
    pub fn birth(&self) -> Option<String> {
        let own =
            Some(&self.git_dir).filter(|dir| !self.is_linked() && dir.starts_with(&self.path));
        let made = own?.metadata().ok()?.created().ok()?;
        let nanoseconds = made.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_nanos();
        Some(format!("{nanoseconds:x}"))
    }

    /// When git made this linked worktree. `None` for a main checkout.
    pub fn created(&self) -> Option<SystemTime> {
        // Git writes this file once, and no move or repair touches it.
        let file = self.git_dir.join("commondir");
        file.metadata().ok()?.modified().ok()
    }
}

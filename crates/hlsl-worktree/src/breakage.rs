use std::fmt;

use camino::Utf8PathBuf;

/// How git's links to a worktree fail to hold both ways. It displays as the
/// cause and the repair.
///
/// The repair is never `git worktree repair`: in a copied workspace, that
/// takes the original's worktrees away from it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Breakage {
    /// It or its repository was moved or copied, and a link still leads to the
    /// old place.
    Relocated,
    /// Git lists it, but its directory is gone.
    Deleted,
    /// Its `.git` file leads to a git directory that is gone or that serves
    /// another checkout, and its repository has no record of it.
    Orphaned {
        /// Where the `.git` file leads.
        git_dir: Utf8PathBuf,
    },
}

impl fmt::Display for Breakage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Relocated => "moved or copied without its git links; `hd repair` mends them",
            Self::Deleted => "its directory is gone; move it back into the workspace, or `hd repair` makes git forget it",
            Self::Orphaned { .. } => {
                "git has no record of it; to repair, move its files to a new worktree"
            }
        })
    }
}

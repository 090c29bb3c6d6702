//! The work that a deletion would lose.

use std::fmt;

use camino::Utf8PathBuf;

use crate::Worktree;

/// Work that exists only in a worktree that is to be removed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The worktree's name.
    pub worktree: String,
    /// Where it is.
    pub path: Utf8PathBuf,
    /// What it holds.
    pub work: Work,
}

/// A kind of work. Paths are relative to the directory that holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work {
    /// Tracked files with changes, those that git is told to overlook included.
    Edits(Vec<Utf8PathBuf>),
    /// Files that git does not know.
    Untracked(Vec<Utf8PathBuf>),
    /// Files that git ignores, and that no build or tool made.
    Ignored(Vec<Utf8PathBuf>),
    /// This many commits that no branch or tag holds.
    Commits(usize),
    /// This commit was left behind, so that only the worktree's own reflog or
    /// refs hold it.
    Abandoned(String),
    /// Commits or stashes that only this nested submodule has.
    SubmoduleCommits(Utf8PathBuf),
    /// A rebase, merge or cherry-pick that has stopped half-way.
    Operation(&'static str),
    /// `git worktree lock` protects it.
    Locked,
    /// A build or test uses one of its directories; these hold the lock.
    Build(Vec<String>),
    /// Another repository or worktree, which is no submodule.
    Checkout(Utf8PathBuf),
    /// Files that git tracks, in what was taken for a build tree.
    Tracked(Vec<Utf8PathBuf>),
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.worktree, self.work)
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Work::Edits(paths) => write!(f, "edits to {}", some_of(paths)),
            Work::Untracked(paths) => write!(f, "untracked {}", some_of(paths)),
            Work::Ignored(paths) => write!(f, "ignored, but no build product: {}", some_of(paths)),
            Work::Commits(1) => write!(f, "a detached commit on no branch"),
            Work::Commits(count) => write!(f, "{count} detached commits on no branch"),
            Work::Abandoned(id) => write!(f, "the commit {id:.12}, left behind on no branch"),
            Work::SubmoduleCommits(path) => write!(f, "commits in the submodule {path}"),
            Work::Checkout(path) => write!(f, "another checkout, {path}"),
            Work::Tracked(paths) => write!(f, "the tracked {}", some_of(paths)),
            Work::Operation(name) => write!(f, "an unfinished {name}"),
            Work::Locked => write!(f, "locked with `git worktree lock`"),
            Work::Build(holders) if holders.is_empty() => write!(f, "a running build"),
            Work::Build(holders) => write!(f, "a running build: {}", holders.join(", ")),
        }
    }
}

fn some_of(paths: &[Utf8PathBuf]) -> String {
    let names: Vec<&str> = paths.iter().take(3).map(|path| path.as_str()).collect();
    match paths.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

impl Worktree {
    pub(crate) fn loss(&self, work: Work) -> Loss {
        let (worktree, path) = (self.name.clone(), self.path().into());
        Loss {
            worktree,
            path,
            work,
        }
    }
}

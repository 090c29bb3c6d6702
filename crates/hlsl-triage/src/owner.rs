use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

/// Tells a [`Store`](crate::Store) where worktrees are now, so that their runs
/// and names follow them when they move.
pub trait Locator: Debug + Send + Sync + RefUnwindSafe {
    /// What tells a worktree from a copy of it, which has its identity too.
    fn birth(&self, worktree: &Utf8Path) -> Option<String>;

    /// The path of the worktree that was recorded so. `None` when it is gone.
    fn locate(&self, was_at: &Utf8Path, identity: &str, birth: Option<&str>)
    -> Option<Utf8PathBuf>;
}

/// The worktree that a run or a name belongs to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Owner {
    pub(crate) worktree: Utf8PathBuf,
    #[serde(rename = "worktree_identity")]
    pub(crate) identity: Option<String>,
    #[serde(rename = "worktree_birth", skip_serializing_if = "Option::is_none")]
    pub(crate) birth: Option<String>,
}

impl Owner {
    /// `identity` is any token that tells `worktree` from another that has
    /// its path earlier or later.
    pub fn new(worktree: &Utf8Path, identity: Option<&str>) -> Self {
        Self {
            worktree: worktree.into(),
            identity: identity.map(Into::into),
            birth: None,
        }
    }

    /// Where it is, or where it was last seen.
    pub fn worktree(&self) -> &Utf8Path {
        &self.worktree
    }
}

/// The birth only serves to find the path.
impl PartialEq for Owner {
    fn eq(&self, other: &Self) -> bool {
        (&self.worktree, &self.identity) == (&other.worktree, &other.identity)
    }
}

impl Eq for Owner {}

#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod bare;
mod bisect;
mod breakage;
mod change;
mod content;
mod discover;
mod error;
mod exclude;
mod git;
mod gitmodules;
mod guard;
mod identity;
mod kind;
mod left_out;
mod links;
mod listing;
mod memo;
mod merge_base;
mod pull_request;
mod remotes;
mod scratch;
mod sparse;
mod spec;
mod standing;
mod status;
mod workspace;
mod worktree;

pub use bisect::CommitRange;
pub use breakage::Breakage;
pub use change::{
    CloneDepth, Effect, NewOptions, Observer, Outcome, Plan, RemoveOptions, RepoLock, SetupOptions,
    Step,
};
pub use content::Content;
pub use error::{Error, Result};
pub use guard::{Loss, Work};
pub use identity::Occupant;
pub use kind::Kind;
pub use pull_request::PullRequest;
pub use scratch::{Scratch, Snapshot};
pub use sparse::{fetch_tag_files, fetch_tag_files_until};
pub use spec::Spec;
pub use standing::Standing;
pub use workspace::Workspace;
pub use worktree::Worktree;

/// The former name of [`RepoLock`].
#[deprecated = "use RepoLock"]
pub type Turn<'a> = RepoLock<'a>;

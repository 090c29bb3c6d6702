//! The git side of a bisection: the commits to search, and scratch worktrees
//! to try them in.

mod deepen;
mod range;
mod scratch;
mod snapshot;

pub use range::CommitRange;
pub use scratch::Scratch;
pub use snapshot::Snapshot;

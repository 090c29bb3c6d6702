//! The requests that change a workspace's repositories.

mod change;
mod remove;
mod setup;

pub(crate) use change::GitRelay;
pub use change::{NewRequest, RepositoryOutcome};
pub use remove::RemoveRequest;
pub use setup::SetupRequest;

//! The requests that change a workspace's repositories.

mod change;
mod default_llvm;
mod new;
mod remove;
mod setup;

pub(crate) use change::GitRelay;
pub use change::RepositoryOutcome;
pub use new::NewRequest;
pub use remove::RemoveRequest;
pub use setup::SetupRequest;

//! Everything that changes a workspace's repositories. Each change is a
//! [`Plan`], which a [`RepoLock`] runs.

mod clone;
mod create;
mod cut;
mod follow;
mod history;
mod new;
mod observer;
mod plan;
mod pull;
pub(crate) mod remote;
mod remove;
mod repair;
mod repo_lock;
mod setup;
pub(crate) mod shallow;
mod staging;
mod start;
pub(crate) mod submodules;
mod superproject;
mod switch;
mod truncate;
mod update;
pub(crate) mod writer;

pub use history::CloneDepth;
pub use new::NewOptions;
pub use observer::{Effect, Observer, Outcome};
pub use plan::{Plan, Step};
pub use remove::RemoveOptions;
pub use repo_lock::RepoLock;
pub use setup::SetupOptions;

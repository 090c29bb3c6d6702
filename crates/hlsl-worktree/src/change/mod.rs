//! Everything that changes a workspace's repositories. Each change is a
//! [`Plan`], which a [`Turn`] runs.

mod clone;
mod create;
mod cut;
mod history;
mod loose_files;
mod losses;
mod observer;
mod plan;
pub(crate) mod remote;
mod remove;
mod repair;
pub(crate) mod session;
mod setup;
mod signals;
mod staging;
mod superproject;
mod truncate;
mod turn;
mod update;

pub use history::CloneDepth;
pub use losses::{Loss, Work};
pub use observer::{Effect, Observer, Outcome};
pub use plan::{Plan, Step};
pub use remove::RemoveOptions;
pub use setup::SetupOptions;
pub use turn::Turn;

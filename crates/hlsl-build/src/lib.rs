#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod arguments;
mod clangd;
mod cmake_cache;
mod configuration;
mod distribution;
mod error;
mod orphans;
mod ownership;
mod placeholder;
mod plan;
mod planner;
mod process;
mod profile;
mod runner;
mod staleness;
mod stamp;
mod template;
mod tree;

pub mod cache;
pub mod import;
pub mod installed;
pub mod lit;
pub mod memory;
pub mod tools;

pub use arguments::Arguments;
pub use configuration::Configuration;
pub use distribution::is_installed;
pub use error::{Error, Result};
pub use ownership::Tracked;
pub use placeholder::{Placeholder, Placeholders};
pub use plan::{Plan, Step, StepKind};
pub use planner::{Planner, Refresh};
pub use process::Stream;
pub use profile::Profile;
pub use runner::{Event, Guard, Runner};
pub use staleness::Staleness;
pub use template::{Template, TemplateName};
pub use tree::{State, Tree};

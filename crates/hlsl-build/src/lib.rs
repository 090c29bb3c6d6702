#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod always_run;
mod arguments;
mod building;
mod cache_scripts;
mod cause;
mod clang_tidy;
mod clangd;
mod cmake_cache;
mod configuration;
mod diagnostics;
mod distribution;
mod error;
mod fingerprint;
mod fitting;
mod inputs;
mod orphans;
mod ownership;
mod placeholder;
mod plan;
mod planner;
mod profile;
mod runner;
mod staleness;
mod stamp;
mod state;
mod template;
mod tree;
mod watch;

pub mod cache;
pub mod import;
pub mod installed;
pub mod lit;
pub mod memory;
pub mod tools;
pub mod visual_studio;

pub use arguments::Arguments;
pub use cause::Cause;
pub use configuration::Configuration;
pub use diagnostics::{Diagnostic, Severity};
pub use distribution::{Components, LinkedDistribution, is_installed};
pub use error::{Error, Result};
pub use hlsl_process::Stream;
pub use inputs::BuiltFrom;
pub use ownership::Tracked;
pub use placeholder::{Placeholder, Placeholders};
pub use plan::{Plan, Step, StepKind};
pub use planner::{Planner, Refresh};
pub use profile::Profile;
pub use runner::{Event, Runner, TreeLock};
pub use staleness::Staleness;
pub use template::{Template, TemplateName};
pub use tree::{State, Tree};
pub use watch::{Changes, Watch};

/// The former name of [`TreeLock`].
#[deprecated = "use TreeLock"]
pub type Guard = TreeLock;

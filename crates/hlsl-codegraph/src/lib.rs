#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod back_ends;
mod config;
mod database;
mod error;
mod exclude;
mod generated;
mod git;
pub mod gitignore;
mod index_lock;
mod indexer;
mod observer;
mod plan;
mod process;
mod program;
mod report;
mod scope;
mod seed;
mod update;

pub use error::{Defect, Error, Result};
pub use exclude::reveal_back_ends;
pub use generated::generated_files;
pub use indexer::Indexer;
pub use observer::Observer;
pub use plan::{Plan, Start, Step};
pub use report::{Origin, Report};
pub use scope::{KINDS, Settings};

//! Finding the commit that broke a test or a build.

mod check;
mod pinned_inputs;
mod request;
mod scratch;
mod scratch_project;
mod search;

pub use request::{BisectCheck, BisectOutcome, BisectRequest};

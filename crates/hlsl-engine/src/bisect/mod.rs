//! Finding the commit that broke a test or a build.

mod check;
mod pinned_inputs;
mod request;
mod scratch;
mod search;

pub use request::{BisectCheck, BisectOutcome, BisectRequest};
pub(crate) use scratch::remove as remove_scratch;

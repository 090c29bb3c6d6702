//! Removing build trees.

mod sweep;
mod tree;

pub use sweep::{Sweep, SweepRequest};
pub use tree::{CleanOutcome, CleanRequest};

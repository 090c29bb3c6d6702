//! The requests that build or test a project.

mod build;
mod compare;
mod test;

pub use build::BuildRequest;
pub use compare::CompareRequest;
pub use test::{TestOutcome, TestRequest};

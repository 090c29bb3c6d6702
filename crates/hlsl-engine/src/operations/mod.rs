//! The requests that build or test a project.

mod build;
mod compare;
mod test;
mod test_job;

pub use build::BuildRequest;
pub use compare::CompareRequest;
pub use test::{TestOutcome, TestRequest};
pub(crate) use test_job::TestJob;

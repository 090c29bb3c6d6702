#![doc = include_str!("../README.md")]

pub mod bisect;
mod error;
mod report;
mod status;
mod test_result;

pub use error::{Error, Result};
pub use report::Report;
pub use status::Status;
pub use test_result::TestResult;

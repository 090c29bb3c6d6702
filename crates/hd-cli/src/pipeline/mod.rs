//! From a resolved target to built trees and a lit run.

pub mod caching;
mod job;
mod llvm;
mod prerequisites;
mod project;
mod request;
mod session;
mod suites;
pub mod system_llvm;
mod testing;

pub use job::Job;
pub use llvm::Llvm;
pub use prerequisites::Need;
pub use project::{Dxc, Project};
pub use request::Tests;
pub use session::Session;
pub use testing::{Ran, Ready};

//! From a resolved target to built trees and a lit run.

mod job;
mod project;
mod session;
mod suites;
pub mod system_llvm;
mod testing;

pub use job::Job;
pub use project::{Dxc, Llvm, Project};
pub use session::{Need, Session};
pub use testing::{Ran, Ready, Tests};

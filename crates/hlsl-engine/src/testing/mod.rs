//! How the executor gets from a selection of tests to a recorded run.

mod built;
mod device;
mod driver;
mod failed;
mod inputs;
mod lit;
mod record;
mod selected;
pub(crate) mod suites;
pub(crate) mod validation;

pub(crate) use built::BuiltTests;
pub(crate) use driver::TestDriver;
pub(crate) use failed::{last_failures, needs_validation};
pub(crate) use record::RecordedRun;
pub(crate) use selected::Selected;

/// What a thread that ran beside lit has found.
pub(crate) fn join<T>(thread: std::thread::ScopedJoinHandle<T>) -> T {
    (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

//! How the executor gets from a selection of tests to a recorded run.

mod driver;
mod failed;
mod lit;
mod record;
mod selected;
pub(crate) mod suites;

pub(crate) use driver::TestDriver;
pub(crate) use failed::last_failures;
pub(crate) use selected::Selected;

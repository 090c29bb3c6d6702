//! Recorded runs: finding, naming and comparing them.

mod compare;
mod lookup;
mod names;
mod search;
mod store;

pub use compare::{CompareOutcome, DiffOutcome};
pub use lookup::RunReport;
pub(crate) use names::{give_name, prune};
pub(crate) use search::{Found, newest_with_test};
pub(crate) use store::{history, store};

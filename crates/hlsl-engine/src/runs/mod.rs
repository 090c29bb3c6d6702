//! Recorded runs: finding, naming and comparing them.

mod compare;
mod lookup;
mod names;
mod store;

pub use compare::{CompareOutcome, DiffOutcome};
pub use lookup::RunReport;
pub(crate) use names::{give_name, prune};
pub(crate) use store::{history, store};

//! Recorded runs: finding, naming and comparing them.

mod compare;
mod lookup;
mod names;

pub use compare::{CompareOutcome, DiffOutcome};
pub use lookup::RunReport;
pub(crate) use lookup::{history, store};
pub(crate) use names::{give_name, prune};

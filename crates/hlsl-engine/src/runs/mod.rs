//! Recorded runs: finding, naming and comparing them.

mod compare;
mod lookup;
mod names;
mod outside;
mod search;
mod store;

pub use compare::{CompareOutcome, DiffOutcome};
pub(crate) use lookup::Named;
pub use lookup::RunReport;
pub(crate) use names::{give_name, prune};
pub(crate) use outside::warn_of_caveats;
pub(crate) use search::{Found, newest_with_test};
pub(crate) use store::{features_in, history, store};

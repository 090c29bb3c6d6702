//! Which tests a user means, and the lit command that runs them.

mod command;
mod ending;
mod selection;
mod selector;
mod suite;

pub use command::Options;
pub use ending::Ending;
pub(crate) use ending::after_tests;
pub use selection::Selection;
pub use suite::{OFFLOAD_TOOLS_TARGET, Suite};

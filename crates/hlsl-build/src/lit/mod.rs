//! Which tests a user means, and the lit command that runs them.

mod command;
mod selection;
mod selector;
mod suite;

pub use command::Options;
pub use selection::Selection;
pub use suite::{OFFLOAD_TOOLS_TARGET, Suite};

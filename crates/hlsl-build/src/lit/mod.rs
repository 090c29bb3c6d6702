//! Which tests a user means, and the lit command that runs them.

mod command;
mod ending;
mod journal;
mod listing;
mod options;
mod requested;
mod run_lines;
mod script;
mod selection;
mod selector;
mod suite;
mod time_limit;
mod tools;
mod unit;

pub(crate) use command::with_variables;
pub use ending::Ending;
pub(crate) use ending::after_tests;
pub use journal::JOURNAL_VARIABLE;
pub(crate) use journal::install_journal_script;
pub use listing::{Features, features_of};
pub use options::Options;
pub(crate) use requested::Request;
pub use requested::Requested;
pub use script::{Invocation, Script, ScriptLine, ShellCommand, files_of};
pub use selection::Selection;
pub use suite::{OFFLOAD_TOOLS_TARGET, Suite};
pub use time_limit::TimeLimit;
pub(crate) use time_limit::stops_without_psutil;
pub use tools::Tools;

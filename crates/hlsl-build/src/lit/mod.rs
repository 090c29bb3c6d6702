//! Which tests a user means, and the lit command that runs them.

mod command;
mod ending;
mod listing;
mod options;
mod requested;
mod run_lines;
mod runner;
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
pub use listing::{Features, features_of};
pub use options::Options;
pub(crate) use requested::Request;
pub use requested::Requested;
pub use runner::JOURNAL_VARIABLE;
pub(crate) use runner::runner_for;
pub use script::{Invocation, Script, ScriptLine, ShellCommand, files_of};
pub use selection::Selection;
pub use suite::{GPU_NAME, OFFLOAD_TOOLS_TARGET, Suite};
pub use time_limit::TimeLimit;
pub(crate) use time_limit::stops_without_psutil;
pub use tools::Tools;

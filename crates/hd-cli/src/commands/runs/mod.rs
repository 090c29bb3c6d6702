//! Recorded runs: `hd runs`, `show`, `diff` and `compare`, and the summary
//! that ends `hd test` and `hd lit`.

mod changes;
mod compare;
mod conclusion;
mod diff;
mod digest;
mod list;
mod show;
mod summary;
mod table;
mod wording;

pub use conclusion::conclude;
pub use wording::test_json;

use crate::{Context, Outcome};

pub const RUN_HELP: &str = "\
A RUN is an id, a name given with --save, or a worktree SPEC for its latest run.
It may also be lit's output, JSON or xunit, a CI log, a zip or directory of
those, or - for stdin. FILE#NAME chooses the job whose name contains NAME.";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Markdown,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the recorded test runs, or name one
    #[command(after_help = RUN_HELP)]
    Runs(list::Args),
    /// Show how a run was made, or one test's output and commands
    #[command(after_help = RUN_HELP)]
    Show(show::Args),
    /// Show what regressed and what was fixed between two runs
    #[command(after_help = RUN_HELP)]
    Diff(diff::Args),
    /// Tabulate the same tests across suites and drivers
    #[command(after_help = RUN_HELP)]
    Compare(Box<compare::Args>),
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        match self {
            Self::Runs(args) => list::run(ctx, &args),
            Self::Show(args) => show::run(ctx, &args),
            Self::Diff(args) => diff::run(ctx, &args),
            Self::Compare(args) => compare::run(ctx, &args),
        }
    }
}

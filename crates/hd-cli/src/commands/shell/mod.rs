//! What a shell needs around `hd`: completions and manual pages.

mod candidates;
mod completers;
mod manual;
mod script;

use clap_complete::CompleteEnv;

use self::script::REQUEST;
use crate::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the script that makes a shell complete hd's arguments
    #[command(after_help = script::HOW_TO_LOAD)]
    Completions(script::Args),
    /// Write the manual pages, for a package
    #[command(hide = true)]
    ManualPages(manual::Args),
}

impl Command {
    pub fn run(self, ctx: &Context, hd: fn() -> clap::Command) -> Outcome {
        match self {
            Self::Completions(args) => script::print(ctx, &args),
            Self::ManualPages(args) => manual::write(ctx, &args, hd()),
        }
    }
}

/// Answers a shell's request for completions, and exits, if this is one.
pub fn complete_if_asked(hd: fn() -> clap::Command) {
    let shell = std::env::var(REQUEST).unwrap_or_default();
    let shell_quotes = shell == "zsh" || shell == "fish";
    let command = || completers::attach(hd(), shell_quotes);
    CompleteEnv::with_factory(command).var(REQUEST).complete();
}

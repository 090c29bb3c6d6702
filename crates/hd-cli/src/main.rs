//! The `hd` command: arguments in and words out, around `hlsl-engine`.

mod args;
mod cli;
mod commands;
mod context;
mod events;
mod explain;
mod failure;
mod output;
mod progress;
#[cfg(test)]
mod reference;
mod signals;

use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};

use crate::cli::Cli;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::signals::Signals;

fn main() -> ExitCode {
    commands::shell::complete_if_asked(Cli::command);
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage_error(&error),
    };
    let (out, signals) = (Arc::new(Output::new(cli.json)), Signals::default());
    let outcome = run(cli, &out, &signals);
    let Some(failure) = signals.failure().or(outcome.err()) else {
        return ExitCode::SUCCESS;
    };
    out.failure(&failure);
    failure.status.into()
}

fn run(cli: Cli, out: &Arc<Output>, signals: &Signals) -> Outcome {
    if cli.command.stops_children() {
        signals.watch(out.clone())?;
    }
    let ctx = Context::new(out.clone(), signals.clone(), cli.verbosity())?;
    cli.command.run(&ctx)
}

fn usage_error(error: &clap::Error) -> ExitCode {
    let mut own_arguments = std::env::args_os().take_while(|word| word != "--");
    if error.use_stderr() && own_arguments.any(|word| word == "--json") {
        let message = error.to_string();
        let message = message.trim_start_matches("error: ").trim_end();
        Output::new(true).failure(&Failure::refused("usage", message));
    } else {
        // A closed pipe is no error, and there is nowhere to report another.
        let _ = error.print();
    }
    let is_refusal = error.use_stderr();
    ExitCode::from(if is_refusal { failure::REFUSED } else { 0 })
}

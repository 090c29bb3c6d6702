//! The `hd` command: arguments, settings and output around the libraries.

mod args;
mod children;
mod cli;
mod commands;
mod context;
mod disk;
mod explain;
mod failure;
mod output;
mod pipeline;
mod settings;
mod signals;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::Cli;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::Output;

fn main() -> ExitCode {
    commands::shell::complete_if_asked();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage_error(&error),
    };
    let out = Output::new(cli.json);
    let outcome = run(cli.command, &out);
    let failure = match (signals::received(), outcome) {
        (Some(signal), _) => signals::settle(signal),
        (None, Ok(())) => return ExitCode::SUCCESS,
        (None, Err(failure)) => failure,
    };
    out.failure(&failure);
    failure.status.into()
}

fn run(command: cli::Command, out: &Output) -> Outcome {
    if command.stops_children() {
        signals::install(out.is_json())?;
    }
    command.run(&Context::new(out)?)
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
    ExitCode::from(if error.use_stderr() {
        failure::REFUSED
    } else {
        0
    })
}

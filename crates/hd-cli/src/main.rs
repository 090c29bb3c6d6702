//! The `hd` command: arguments in and words out, around `hlsl-engine`.

mod args;
mod cli;
mod commands;
mod context;
mod detach;
mod event_lines;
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
use hlsl_engine::{Environment, OwnJob};

use crate::cli::Cli;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::{Form, Output};
use crate::signals::Signals;

fn main() -> ExitCode {
    commands::shell::complete_if_asked(Cli::command);
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage_error(&error),
    };
    let (out, signals) = (Arc::new(Output::new(cli.form())), Signals::default());
    let stopper = signals.clone();
    let job = match OwnJob::claim(&Environment::from_env(), move || stopper.terminate()) {
        Ok(job) => job,
        Err(error) => return out.end(Some(&error.into())).into(),
    };
    let outcome = run(cli, &out, &signals, job.clone());
    end(
        &out,
        job.as_ref(),
        signals.failure().or(outcome.err()).as_ref(),
    )
    .into()
}

fn run(cli: Cli, out: &Arc<Output>, signals: &Signals, job: Option<OwnJob>) -> Outcome {
    if cli.command.stops_children() {
        let (out, job) = (out.clone(), job.clone());
        signals.watch(move |failure| end(&out, job.as_ref(), Some(failure)))?;
    }
    let ctx = Context::new(out.clone(), signals.clone(), cli.verbosity(), job)?;
    match cli.detach {
        true => detach::start(&ctx, &cli),
        false => cli.command.run(&ctx),
    }
}

/// Gives the exit status.
fn end(out: &Output, job: Option<&OwnJob>, failure: Option<&Failure>) -> u8 {
    let status = out.end(failure);
    if let Some(Err(error)) = job.map(|it| it.end(status)) {
        out.warn(format!(
            "the job's exit status, {status}, is not recorded: {error}"
        ));
    }
    status
}

fn usage_error(error: &clap::Error) -> ExitCode {
    let form = Form::of(&Vec::from_iter(std::env::args_os()));
    if error.use_stderr() && form != Form::Text {
        let message = error.to_string();
        let message = message.trim_start_matches("error: ").trim_end();
        Output::new(form).end(Some(&Failure::refused("usage", message)));
    } else {
        // A closed pipe is no error, and there is nowhere to report another.
        let _ = error.print();
    }
    let is_refusal = error.use_stderr();
    ExitCode::from(if is_refusal { failure::REFUSED } else { 0 })
}

//! `hd exec`.

use std::io;
use std::process::Command;

use hlsl_engine::{ExecRequest, Launch};

use crate::args::BuildOptions;
use crate::{Context, Failure, Outcome};

/// What a shell exits with when a program is there, and cannot be started.
const CANNOT_START: u8 = 126;

#[derive(clap::Args)]
pub struct Args {
    /// The program and its arguments. Its output and exit status are hd's
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<String>,
    #[command(flatten)]
    build: BuildOptions,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    if ctx.out.is_json() && !args.build.run.dry.dry_run {
        let failure = Failure::refused("usage", "stdout is the command's own, so it is not JSON");
        return Err(failure.hint("drop --json, or put it after `--` if it is for the command"));
    }
    let mut request = ExecRequest::default();
    (request.target, request.flags) = args.build.parts();
    request.command = args.command.clone();
    let plan = ctx.engine.plan_exec(&request)?;
    ctx.carry_out(plan, args.build.run.dry, |launch| hand_over(ctx, &launch))
}

/// Ends this program in favour of that one. It returns only if that cannot start.
pub fn hand_over(ctx: &Context, launch: &Launch) -> Outcome {
    ctx.release_signals()?;
    let error = become_program(&mut launch.command());
    let mut failure = Failure::failed("tool", format!("cannot start {}: {error}", launch.argv[0]));
    failure.status = CANNOT_START;
    Err(failure)
}

#[cfg(unix)]
fn become_program(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(windows)]
fn become_program(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

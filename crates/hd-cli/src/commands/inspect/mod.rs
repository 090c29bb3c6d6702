//! From a red test to its cause: `hd shader`, `debug`, `exec` and `repro`.

mod debug;
mod exec;
mod repro;
mod shader;

use crate::{Context, Outcome};

const TEST_HELP: &str = "\
TEST is as in `hd show`: a name, a path or part of a name, perhaps after a RUN
and a suite. It need never have run.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print what a test's shader compiles to, or diff two compilers
    #[command(after_help = TEST_HELP)]
    Shader(shader::Args),
    /// Start gdb or lldb on the step of a test that fails
    #[command(after_help = TEST_HELP)]
    Debug(debug::Args),
    /// Run a command with this worktree's tools first on PATH
    Exec(exec::Args),
    /// Pack a failing test into an archive for a bug report
    #[command(after_help = TEST_HELP)]
    Repro(repro::Args),
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        match self {
            Self::Shader(args) => shader::run(ctx, &args),
            Self::Debug(args) => debug::run(ctx, &args),
            Self::Exec(args) => exec::run(ctx, &args),
            Self::Repro(args) => repro::run(ctx, &args),
        }
    }
}

//! The command line, and which function each command is.

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    bisect, bootstrap, build, cache, clean, codegraph, doctor, import, info, inspect, jobs, link,
    ls, runs, shell, test, vulkan, workspace, xfail,
};
use crate::events::Verbosity;
use crate::output::Form;
use crate::{Context, Outcome};

const FOR_AGENTS: &str = include_str!("agents.md");

const AFTER_HELP: &str = "\
A SPEC names a worktree: a path, a directory name, its suffix, or a branch.
Start with `hd ls` and `hd info`; then `hd test clang-vk`.

Exit status: 0 success; 1 a build, test or check failed, or no test ran;
2 the request was refused; 128+N signal N.";

/// Configure, build and test LLVM, DXC and the HLSL offload test suite
/// against each other, across git worktrees
#[derive(Parser)]
#[command(name = "hd", version, max_term_width = 80, after_help = AFTER_HELP)]
pub struct Cli {
    /// Print one JSON document on stdout, and all else on stderr
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    /// Print each event as a line of JSON, and the result last
    #[arg(long, global = true, display_order = 900)]
    events: bool,
    /// Check the request, run it in the background, and print its job's id
    #[arg(long, global = true, display_order = 900)]
    pub detach: bool,
    /// Show all that CMake, Ninja and lit print, as the log has it
    #[arg(short, long, global = true, display_order = 900)]
    verbose: bool,
    #[command(subcommand)]
    pub command: Command,
}

impl Cli {
    pub fn form(&self) -> Form {
        match (self.events, self.json) {
            (true, _) => Form::Events,
            (_, true) => Form::Json,
            _ => Form::Text,
        }
    }

    pub fn verbosity(&self) -> Verbosity {
        match self.verbose {
            false => Verbosity::Quiet,
            true if self.form() != Form::Text || matches!(self.command, Command::Inspect(_)) => {
                Verbosity::VerboseOnStderr
            }
            true => Verbosity::Verbose,
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// List every worktree, with its branch, build and pins
    Ls(ls::Args),
    /// Show what this worktree builds against, and why
    Info(info::Args),
    /// Pin choices for this worktree, without configuring
    Link(link::LinkArgs),
    /// Forget pins: those named, or all
    Unlink(link::UnlinkArgs),
    /// Run CMake from the template
    Configure(build::ConfigureArgs),
    /// Configure if need be, then build
    Build(build::BuildArgs),
    /// Build and install the LLVM distribution
    Dist(build::DistArgs),
    /// Bring everything up to date, then run offload tests
    Test(test::TestArgs),
    /// Run any lit tests of this checkout, by their paths
    Lit(test::LitArgs),
    /// Remove the build tree
    Clean(clean::Args),
    #[command(flatten)]
    Runs(runs::Command),
    #[command(flatten)]
    Jobs(jobs::Command),
    #[command(flatten)]
    Inspect(Box<inspect::Command>),
    /// Check, list, edit and suggest the offload suite's XFAIL lines
    #[command(subcommand)]
    Xfail(xfail::Command),
    /// Save a pasted cmake command as a profile
    Import(import::Args),
    /// Find the commit that broke a test or a build
    Bisect(Box<bisect::Args>),
    #[command(flatten)]
    Workspace(workspace::Command),
    #[command(flatten)]
    Vulkan(vulkan::Command),
    /// Check this machine and workspace, changing nothing
    Doctor(doctor::Args),
    /// Get the tools that this machine lacks from conda-forge, with no root
    Bootstrap(bootstrap::Args),
    /// Show the compiler cache: its tool, place, size and hit rate
    Cache,
    /// Create or refresh the CodeGraph index that coding agents search
    Codegraph(codegraph::Args),
    #[command(flatten)]
    Shell(shell::Command),
    /// Print a page for a coding agent's instructions
    #[command(override_help = FOR_AGENTS)]
    Agents,
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        match self {
            Self::Ls(args) => ls::run(ctx, &args),
            Self::Info(args) => info::run(ctx, &args),
            Self::Link(args) => link::link(ctx, &args),
            Self::Unlink(args) => link::unlink(ctx, &args),
            Self::Configure(args) => build::configure(ctx, &args),
            Self::Build(args) => build::build(ctx, &args),
            Self::Dist(args) => build::dist(ctx, &args),
            Self::Test(args) => test::test(ctx, &args),
            Self::Lit(args) => test::lit(ctx, &args),
            Self::Clean(args) => clean::run(ctx, &args),
            Self::Runs(command) => command.run(ctx),
            Self::Jobs(command) => command.run(ctx),
            Self::Inspect(command) => command.run(ctx),
            Self::Agents => ctx
                .out
                .result(serde_json::json!({ "markdown": FOR_AGENTS }), || {
                    FOR_AGENTS.into()
                }),
            Self::Xfail(command) => command.run(ctx),
            Self::Import(args) => import::run(ctx, &args),
            Self::Bisect(args) => bisect::run(ctx, &args),
            Self::Workspace(command) => command.run(ctx),
            Self::Vulkan(command) => command.run(ctx),
            Self::Doctor(args) => doctor::run(ctx, &args),
            Self::Bootstrap(args) => bootstrap::run(ctx, &args),
            Self::Cache => cache::show(ctx),
            Self::Codegraph(args) => codegraph::run(ctx, &args),
            Self::Shell(command) => command.run(ctx, Cli::command),
        }
    }

    /// Whether it can be a job: it may take long, and needs no terminal.
    pub fn is_long(&self) -> bool {
        use inspect::Command::{Repro, Shader};
        match self {
            Self::Inspect(command) => matches!(**command, Shader(_) | Repro(_)),
            Self::Runs(command) => matches!(command, runs::Command::Compare(_)),
            Self::Configure(_)
            | Self::Build(_)
            | Self::Dist(_)
            | Self::Test(_)
            | Self::Lit(_)
            | Self::Clean(_)
            | Self::Bisect(_)
            | Self::Workspace(_)
            | Self::Bootstrap(_)
            | Self::Codegraph(_) => true,
            _ => false,
        }
    }

    /// Whether a signal must be passed on. The others simply die of it.
    pub fn stops_children(&self) -> bool {
        !matches!(
            self,
            Self::Ls(_) | Self::Info(_) | Self::Vulkan(vulkan::Command::Probe)
        )
    }
}

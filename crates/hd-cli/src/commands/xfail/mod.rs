//! `hd xfail`.

mod check;
mod edit;
mod list;
mod suggest;

use camino::Utf8Path;
use hlsl_engine::XfailScope;
use hlsl_xfail::{Citation, Issue};

use crate::args::Target;
use crate::commands::runs::RUN_HELP;
use crate::{Context, Failure, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find conditions that lit rejects or ignores, or that never hold
    Check(check::Args),
    /// List XFAIL lines by issue, for all machines or for one
    #[command(after_help = RUN_HELP)]
    List(list::Args),
    /// Add an XFAIL line, with its issue, to some tests
    Add(edit::AddArgs),
    /// Remove the XFAIL lines that cite an issue
    Remove(edit::RemoveArgs),
    /// Work out the XFAIL lines that make some runs green
    #[command(after_help = RUN_HELP)]
    Suggest(suggest::Args),
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        match self {
            Self::Check(args) => check::run(ctx, &args),
            Self::List(args) => list::run(ctx, &args),
            Self::Add(args) => edit::add(ctx, &args),
            Self::Remove(args) => edit::remove(ctx, &args),
            Self::Suggest(args) => suggest::run(ctx, &args),
        }
    }
}

/// The comment above a new line.
#[derive(clap::Args)]
#[group(id = "cause", multiple = false)]
struct Cause {
    /// The issue of the bug that makes it fail
    #[arg(long, value_name = "URL")]
    bug: Option<String>,
    /// The issue of the feature that it lacks
    #[arg(long, value_name = "URL")]
    unimplemented: Option<String>,
}

impl Cause {
    fn citation(&self) -> Result<Option<Citation>, Failure> {
        Ok(match (&self.bug, &self.unimplemented) {
            (Some(url), _) => Some(Citation::Bug(Issue::parse(url)?)),
            (_, Some(url)) => Some(Citation::Unimplemented(Issue::parse(url)?)),
            _ => None,
        })
    }
}

fn scope(target: &Target, tests: &[String]) -> XfailScope {
    let mut scope = XfailScope::default();
    (scope.spec, scope.tests) = (target.spec.clone(), tests.into());
    scope
}

/// `file:line`, which an editor started here can open.
fn place(ctx: &Context, file: &Utf8Path, line: usize) -> String {
    format!("{}:{line}", file.strip_prefix(&ctx.cwd).unwrap_or(file))
}

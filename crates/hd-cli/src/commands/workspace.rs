//! The commands that change a workspace's repositories.

use bytesize::ByteSize;
use camino::Utf8PathBuf;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hlsl_engine::{Error, NewRequest, RemoveRequest, SetupRequest};
use hlsl_worktree::Error::{Git, NoCheckout, NoGit};
use hlsl_worktree::{CloneDepth, Effect, Kind, PullRequest};

use crate::args::DryRun;
use crate::output::{BOLD, columns};
use crate::{Context, Failure, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a workspace, or complete the one you are in
    Setup(SetupArgs),
    /// Make worktrees on one branch in several repositories, or of pull requests
    New(NewArgs),
    /// Remove worktrees, builds and pins; keep the branches
    Rm(RemoveArgs),
    /// Mend git's links to moved, copied or deleted worktrees
    Repair(DryRun),
    /// Move the root checkouts to their remotes' default branches
    UpdateSubmodules(DryRun),
    /// Fetch a repository's whole history and all its branches
    FetchHistory(RepositoryArgs),
    /// Cut a repository's history back to two commits
    TruncateHistory(RepositoryArgs),
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// A new branch, or one that exists here or on a remote
    branch: String,
    /// Start at these pull requests; repeat the command to follow a push
    #[arg(long, value_name = "KIND:NUMBER|URL,...", value_delimiter = ',')]
    pr: Vec<PullRequest>,
    /// The repositories [default: llvm,offload]
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', value_parser = kinds())]
    repos: Vec<Kind>,
    /// Where a new branch starts [default: each root checkout's commit]
    #[arg(long, value_name = "REF")]
    from: Option<String>,
    #[command(flatten)]
    dry: DryRun,
}

#[derive(clap::Args)]
pub struct RepositoryArgs {
    /// A kind, or its directory's name
    #[arg(value_parser = kinds())]
    repo: Kind,
    #[command(flatten)]
    dry: DryRun,
}

#[derive(clap::Args)]
pub struct SetupArgs {
    /// [default: the workspace you are in, else the current directory]
    dir: Option<Utf8PathBuf>,
    /// Take only these repositories
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', value_parser = kinds())]
    only: Vec<Kind>,
    /// How much history to clone [default: shallow]
    #[arg(long, value_name = "DEPTH")]
    history: Option<Depth>,
    /// Make an installed LLVM the workspace's default: system[:VERSION|:PREFIX]
    #[arg(long, value_name = "system")]
    llvm: Option<String>,
    /// Also get the tools that this machine lacks, as `hd bootstrap` does
    #[arg(long)]
    bootstrap: bool,
    #[command(flatten)]
    dry: DryRun,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Depth {
    Shallow,
    Blobless,
    Full,
}

#[derive(clap::Args)]
pub struct RemoveArgs {
    /// A suffix or a branch, for every repository; a path or a directory, for one
    spec: String,
    /// Discard edits, files and commits, and wait for a running build
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    dry: DryRun,
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        let engine = &ctx.engine;
        let (plan, dry) = match &self {
            Self::Setup(args) => {
                let mut request = SetupRequest::default();
                (request.dir, request.only) = (args.dir.clone(), args.only.clone());
                (request.llvm, request.bootstrap) = (args.llvm.clone(), args.bootstrap);
                request.history = args.history.map(|depth| match depth {
                    Depth::Shallow => CloneDepth::Shallow,
                    Depth::Blobless => CloneDepth::Blobless,
                    Depth::Full => CloneDepth::Full,
                });
                (engine.plan_setup(&request)?, &args.dry)
            }
            Self::New(args) => {
                let mut request = NewRequest::default();
                (request.branch, request.from) = (args.branch.clone(), args.from.clone());
                (request.repos, request.pull_requests) = (args.repos.clone(), args.pr.clone());
                (engine.plan_new(&request)?, &args.dry)
            }
            Self::Rm(args) => {
                let mut request = RemoveRequest::default();
                (request.spec, request.force) = (args.spec.clone(), args.force);
                (engine.plan_remove(&request)?, &args.dry)
            }
            Self::Repair(dry) => (engine.plan_repair()?, dry),
            Self::UpdateSubmodules(dry) => (engine.plan_update()?, dry),
            Self::FetchHistory(args) => (engine.plan_fetch_history(args.repo)?, &args.dry),
            Self::TruncateHistory(args) => (engine.plan_truncate_history(args.repo)?, &args.dry),
        };
        if dry.dry_run {
            return (ctx.out).steps(&plan.preview().map_err(|it| self.explain(&it))?.steps);
        }
        let outcome = ctx.run(plan).map_err(|it| self.explain(&it))?;
        let checkouts = outcome.checkouts.iter();
        let rows =
            checkouts.filter_map(|it| Some(vec![ctx.out.shorten(&it.path), describe(&it.effect)?]));
        let rows = rows.chain(outcome.bootstrap.iter().flat_map(super::bootstrap::rows));
        ctx.out.result(&outcome, || match Vec::from_iter(rows) {
            none if none.is_empty() => "nothing changed".into(),
            rows => columns(&rows),
        })
    }

    fn explain(&self, error: &Error) -> Failure {
        let failure = Failure::from(error);
        match (self, error) {
            (Self::New(args), Error::Worktree(NoCheckout { kind }))
                if args.pr.iter().all(|it| it.kind() != *kind) =>
            {
                failure.hint("or name the repositories that you have, as in `--repos offload`")
            }
            (Self::Setup(_), Error::Worktree(Git { .. } | NoGit { .. })) => failure.hint(
                "the same command resumes; a URL comes from .gitmodules, else from [repos.KIND] \
                 in the settings",
            ),
            _ => failure,
        }
    }
}

/// `None` for what a note has said already.
fn describe(effect: &Effect) -> Option<String> {
    Some(match effect {
        Effect::Cloned { .. } => "cloned".into(),
        Effect::Adopted => "adopted".into(),
        Effect::Synced { url } => format!("now fetches from {url}"),
        Effect::Created { branch, commit } => format!("on {BOLD}{branch}{BOLD:#} at {commit:.10}"),
        Effect::Removed { branch: None } => "removed".into(),
        Effect::Removed { branch: Some(_) } => "removed; its branch is kept".into(),
        Effect::Updated { from, to } => format!("{from:.10}..{to:.10}"),
        Effect::Deepened { commits } => format!("full history, {commits} commits"),
        Effect::Truncated { freed_bytes } => format!("truncated, {} freed", ByteSize(*freed_bytes)),
        Effect::Repaired => "repaired".into(),
        _ => return None,
    })
}

/// Lists the kinds in help and completions, and takes directory names too.
fn kinds() -> impl TypedValueParser<Value = Kind> {
    let spellings = |kind: Kind| {
        let completed = format!("{}/", kind.directory());
        PossibleValue::new(kind.name()).aliases([kind.directory().into(), completed])
    };
    PossibleValuesParser::new(Kind::ALL.map(spellings)).try_map(|name| name.parse())
}

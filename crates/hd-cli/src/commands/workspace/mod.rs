//! The commands that change a workspace's repositories.

mod change;
mod rm;
mod setup;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hlsl_worktree::{Kind, Workspace};

pub use self::change::Change;
use crate::args::DryRun;
use crate::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a workspace, or complete the one you are in
    Setup(setup::Args),
    /// Make worktrees on one branch in several repositories
    New(NewArgs),
    /// Remove worktrees, builds and pins; keep the branches
    Rm(rm::Args),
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
    /// A new branch, or one that exists
    branch: String,
    /// The repositories
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', value_parser = kinds())]
    #[arg(default_value = "llvm,offload")]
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

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        let change = |dry| {
            ctx.workspace()
                .map(|workspace| Change::new(ctx, workspace, dry))
        };
        match self {
            Self::Setup(args) => setup::run(ctx, &args),
            Self::Rm(args) => rm::run(ctx, &args),
            Self::New(args) => change(args.dry)?
                .apply(|it| it.plan_new(&args.branch, &args.repos, args.from.as_deref()))
                .map_err(|failure| match failure.kind {
                    "workspace" => failure
                        .hint("or name the repositories that you have, as in `--repos offload`"),
                    _ => failure,
                }),
            Self::Repair(dry) => change(dry)?.apply(Workspace::plan_repair),
            Self::UpdateSubmodules(dry) => {
                change(dry)?.apply_lifting(&Kind::ALL, Workspace::plan_update)
            }
            Self::FetchHistory(args) => {
                change(args.dry)?.apply(|it| it.plan_fetch_history(args.repo))
            }
            Self::TruncateHistory(args) => {
                change(args.dry)?.apply(|it| it.plan_truncate_history(args.repo))
            }
        }
    }
}

/// Lists the kinds in help and completions, and takes directory names too.
fn kinds() -> impl TypedValueParser<Value = Kind> {
    let spellings = |kind: Kind| {
        let completed = format!("{}/", kind.directory());
        PossibleValue::new(kind.name()).aliases([kind.directory().into(), completed])
    };
    PossibleValuesParser::new(Kind::ALL.map(spellings)).try_map(|name| name.parse())
}

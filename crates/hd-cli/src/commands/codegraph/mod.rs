//! `hd codegraph`.

mod jobs;

use hlsl_codegraph::{Indexer, KINDS, Observer, Start, Step};
use hlsl_worktree::{Spec, Worktree};
use serde_json::{Value, json};

use crate::args::{DryRun, Target};
use crate::{Context, Failure, Outcome, signals};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create or refresh the CodeGraph index that coding agents search
    Codegraph(Args),
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Every llvm, dxc and offload worktree
    #[arg(long, conflicts_with = "spec")]
    all: bool,
    /// Index every file, starting from no earlier index
    #[arg(long)]
    fresh: bool,
    /// Start from a copy of this worktree's index
    #[arg(long, value_name = "SPEC", conflicts_with_all = ["all", "fresh"])]
    from: Option<String>,
    /// Only take the hidden block out of .gitignore, as before a rebase
    #[arg(long, conflicts_with_all = ["fresh", "from"])]
    restore_gitignore: bool,
    #[command(flatten)]
    dry: DryRun,
}

/// One worktree's part of the result.
struct Done {
    /// A map; in a dry run, a list of steps.
    json: Value,
    text: String,
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        let Self::Codegraph(args) = self;
        let (workspace, dry) = (ctx.workspace()?, args.dry.dry_run);
        let targets = if args.all {
            let all = workspace.worktrees().iter();
            all.filter(|it| KINDS.contains(&it.kind()))
                .cloned()
                .collect()
        } else {
            vec![args.target.find(ctx)?]
        };
        if args.restore_gitignore {
            return for_each(ctx, &args, &targets, |it| jobs::restore(ctx, it, dry));
        }
        let indexer = Indexer::new(workspace, &ctx.settings()?.codegraph, &ctx.env)?;
        for_each(ctx, &args, &targets, |target| {
            let find = |spec| workspace.find(target.kind(), &Spec::new(spec), &ctx.cwd);
            let seed = args.from.as_ref().map(find).transpose()?;
            let start = match &seed {
                Some(seed) => Start::From(seed),
                None if args.fresh => Start::Fresh,
                None => Start::Best,
            };
            if dry {
                jobs::plan(&indexer, target, start)
            } else {
                jobs::index(ctx, &indexer, target, start)
            }
        })
    }
}

/// Under `--all`, a failure is reported and the rest go on.
fn for_each(
    ctx: &Context,
    args: &Args,
    targets: &[Worktree],
    job: impl Fn(&Worktree) -> Result<Done, Failure>,
) -> Outcome {
    let (mut text, mut done, mut failed) = (String::new(), Vec::new(), Vec::new());
    for target in targets {
        let entry = |mut json: Value| {
            json["name"] = json!(target.name());
            json["path"] = json!(target.path());
            json
        };
        match job(target) {
            Ok(result) => {
                text += &result.text;
                match result.json {
                    Value::Array(steps) => done.extend(steps.into_iter().map(entry)),
                    report => done.push(entry(report)),
                }
            }
            Err(failure) if args.all && signals::received().is_none() => {
                failed.push(entry(
                    json!({ "kind": failure.kind, "message": failure.message }),
                ));
                ctx.out
                    .warn(format!("{}: {}", target.name(), failure.one_line()));
            }
            Err(failure) => return Err(failure),
        }
    }
    let key = if args.dry.dry_run {
        "steps"
    } else {
        "worktrees"
    };
    ctx.out
        .result(json!({ key: done, "failed": failed }), || text)?;
    if failed.is_empty() {
        return Ok(());
    }
    let names: Vec<_> = failed.iter().filter_map(|it| it["name"].as_str()).collect();
    Err(Failure::failed(
        "codegraph",
        format!("failed in {}", names.join(", ")),
    ))
}

/// Shows the work on one worktree's index or `.gitignore`.
pub struct Progress<'a>(pub &'a Context<'a>, pub &'a Worktree);

impl Observer for Progress<'_> {
    fn holder(&self) -> String {
        self.0.holder()
    }

    fn waiting(&self, holder: &str) {
        let name = self.1.name();
        self.0
            .out
            .note(format!("waiting for the index of {name}, held by {holder}"));
    }

    fn step(&self, step: &Step) {
        if step.writes_index() {
            self.0
                .out
                .step(format!("{}: {}", self.1.name(), step.reason));
        }
    }

    fn is_interrupted(&self) -> bool {
        signals::received().is_some()
    }
}

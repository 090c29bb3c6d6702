//! `hd codegraph`.

use bytesize::ByteSize;
use hlsl_codegraph::Origin;
use hlsl_engine::{IndexRequest, IndexWork};
use serde_json::{Value, json};

use crate::args::{DryRun, Target};
use crate::output::BOLD;
use crate::{Context, Failure, Outcome};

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

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let mut request = IndexRequest::default();
    (request.spec, request.from) = (args.target.spec.clone(), args.from.clone());
    (request.all, request.fresh) = (args.all, args.fresh);
    request.restore_gitignore = args.restore_gitignore;
    let plan = ctx.engine.plan_index(&request)?;
    let (key, outcome) = match args.dry.dry_run {
        true => ("steps", plan.preview()?.outcome.unwrap_or_default()),
        false => ("worktrees", ctx.run(plan)?),
    };
    let (mut text, mut done, mut failed) = (String::new(), Vec::new(), Vec::new());
    for (worktree, work) in &outcome {
        let entry = |mut json: Value| {
            (json["name"], json["path"]) = (json!(worktree.name()), json!(worktree.path()));
            json
        };
        match work.as_ref().map_err(Failure::from) {
            Ok(work) => {
                let (entries, words) = describe(ctx, worktree.name(), work);
                done.extend(entries.into_iter().map(entry));
                text += &words;
            }
            Err(it) => {
                failed.push(entry(json!({ "kind": it.kind, "message": it.message })));
                (ctx.out).warn(format!("{}: {}", worktree.name(), it.one_line()));
            }
        }
    }
    (ctx.out).result(json!({ key: done, "failed": failed }), || text)?;
    match Vec::from_iter(failed.iter().filter_map(|it| it["name"].as_str())).join(", ") {
        none if none.is_empty() => Ok(()),
        names => Err(Failure::failed("codegraph", format!("failed in {names}"))),
    }
}

fn describe(ctx: &Context, name: &str, work: &IndexWork) -> (Vec<Value>, String) {
    let no_block = format!("{name}: .gitignore has no block\n");
    match work {
        IndexWork::Indexed(report) => {
            let origin = match (&report.seeded_from, report.origin) {
                (Some(seed), _) => format!("seeded from {}", ctx.out.shorten(seed)),
                (None, Origin::Built) => "indexed".into(),
                (None, _) => "refreshed".into(),
            };
            let (size, files) = (ByteSize(report.bytes), report.files);
            let text = format!(
                "{BOLD}{name}{BOLD:#}: {origin}\n  \
                 {size}; files: {files} ({} in Target and Coverage); symbols: {}\n",
                report.back_end_files, report.symbols,
            );
            (vec![json!(report)], text)
        }
        IndexWork::Planned(steps) if !steps.is_empty() => {
            let lines = String::from_iter(steps.iter().map(|it| ctx.out.would(it, "  ")));
            let entries = steps.iter().map(|step| json!(step)).collect();
            (entries, format!("in {name}:\n{lines}"))
        }
        IndexWork::Restored(true) => {
            let text = format!("{name}: restored .gitignore\n");
            (vec![json!({ "restored": true })], text)
        }
        IndexWork::Restored(false) => (vec![json!({ "restored": false })], no_block),
        _ => (Vec::new(), no_block),
    }
}

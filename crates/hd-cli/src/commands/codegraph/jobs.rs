//! What the command does to one worktree, and says of it.

use bytesize::ByteSize;
use hlsl_codegraph::{Indexer, Origin, Report, Start, gitignore};
use hlsl_worktree::Worktree;
use serde_json::json;

use super::{Done, Progress};
use crate::output::{BOLD, shell_line};
use crate::{Context, Failure};

pub fn index(
    ctx: &Context,
    indexer: &Indexer,
    target: &Worktree,
    start: Start,
) -> Result<Done, Failure> {
    let report = indexer.update(target, start, &Progress(ctx, target))?;
    remark(ctx, target, &report);
    let origin = match (&report.seeded_from, report.origin) {
        (Some(seed), _) => format!("seeded from {}", ctx.out.shorten(seed)),
        (None, Origin::Built) => "indexed".into(),
        (None, _) => "refreshed".into(),
    };
    let text = format!(
        "{BOLD}{}{BOLD:#}: {origin}\n  {}; files: {} ({} in Target and Coverage); symbols: {}\n",
        target.name(),
        ByteSize(report.bytes),
        report.files,
        report.back_end_files,
        report.symbols,
    );
    let json = json!(report);
    Ok(Done { json, text })
}

fn remark(ctx: &Context, target: &Worktree, report: &Report) {
    let name = target.name();
    if report.own_scope {
        ctx.out.note(format!(
            "{name}: codegraph.json is your own, so it is kept and sets the scope"
        ));
    }
    for warning in &report.warnings {
        ctx.out.warn(format!("{name}: CodeGraph says: {warning}"));
    }
    if report.files == 0 {
        ctx.out.warn(format!(
            "{name}: the scope in codegraph.json holds no source file"
        ));
    }
    let restore = shell_line(["hd", "codegraph", "--restore-gitignore", "--in", name]);
    if report.gitignore.edited {
        ctx.out.warn(format!(
            "{name}: .gitignore has an edit of yours, so it is not hidden, and git also \
             shows the block that this CodeGraph needs. Before you commit it, run\n{restore}"
        ));
    } else if report.gitignore.hidden {
        ctx.out.note(format!(
            "{name}: CodeGraph before 1.6.1 needs a block in .gitignore, which is hidden \
             from git. If a rebase or checkout trips on it, run\n{restore}"
        ));
    }
}

pub fn plan(indexer: &Indexer, target: &Worktree, start: Start) -> Result<Done, Failure> {
    let plan = indexer.plan(target, start)?;
    let mut text = format!("in {}:\n", target.name());
    for step in plan.steps() {
        text += &format!("  {BOLD}would{BOLD:#} {}\n", step.reason);
        if !step.argv.is_empty() {
            text += &format!("    {}\n", shell_line(&step.argv));
        }
    }
    let json = json!(plan.steps());
    Ok(Done { json, text })
}

pub fn restore(ctx: &Context, target: &Worktree, dry: bool) -> Result<Done, Failure> {
    let reason = format!("restore {}/.gitignore", target.name());
    let (json, text) = if dry {
        let needed = gitignore::needs_restoring(target, &ctx.env)?;
        let steps = Vec::from_iter(needed.then(|| json!({ "reason": reason })));
        (
            json!(steps),
            needed.then(|| format!("{BOLD}would{BOLD:#} {reason}\n")),
        )
    } else {
        let restored = gitignore::restore(target, &ctx.env, &Progress(ctx, target))?;
        let text = format!("{}: restored .gitignore\n", target.name());
        (json!({ "restored": restored }), restored.then_some(text))
    };
    let text = text.unwrap_or_else(|| format!("{}: .gitignore has no block\n", target.name()));
    Ok(Done { json, text })
}

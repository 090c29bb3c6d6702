//! `hd ls`.

mod activity;

use camino::Utf8Path;
use hlsl_build::State;
use hlsl_engine::{Sizes, WorktreeStatus};
use hlsl_worktree::Kind;
use serde_json::{Value, json};

use crate::args::Target;
use crate::output::{BAD, BOLD, DIM, GOOD, aligned_size, columns};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Show the disk space that each worktree's builds take
    #[arg(long)]
    sizes: bool,
    /// Show commits ahead and behind, uncommitted changes, pull requests and last verdicts
    #[arg(long)]
    status: bool,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let sizes = match args.sizes {
        true => Sizes::Measured,
        false => Sizes::LeftOut,
    };
    let listing = match (args.status, args.target.spec.as_deref()) {
        (true, spec) => ctx.engine.list_activity(spec, sizes)?,
        (false, spec) => ctx.engine.list(spec, sizes)?,
    };
    let (workspace, worktrees) = (listing.workspace, listing.worktrees);
    let scratch = listing.scratch;
    let sizes = worktrees
        .iter()
        .filter_map(size)
        .chain(scratch.iter().map(|it| it.size));
    let total = args.sizes.then(|| sizes.sum());
    let json = ctx.out.is_json().then(|| {
        let entries = Value::from_iter(worktrees.iter().map(status_json));
        let mut json = json!({ "workspace": workspace, "worktrees": entries });
        total.inspect(|size| (json["size"], json["scratch"]) = (json!(size), json!(scratch)));
        json
    });
    ctx.out.result(json, || {
        let mut table = vec![vec![format!("{DIM}workspace{DIM:#} {workspace}")]];
        for kind in Kind::ALL {
            table.push(vec![format!("{BOLD}{kind}{BOLD:#}")]);
            let of_kind = Vec::from_iter(worktrees.iter().filter(|it| it.worktree.kind() == kind));
            table.extend(of_kind.iter().flat_map(|it| rows(it, &workspace)));
            let none = format!("  {DIM}none; `hd setup --only {kind}` clones it{DIM:#}");
            table.extend(of_kind.is_empty().then(|| vec![none]));
        }
        table.extend(
            (!scratch.is_empty()).then(|| vec![format!("{BOLD}scratch{BOLD:#}, for --against")]),
        );
        table.extend(scratch.iter().map(|it| {
            let name = format!("  {}", it.path.file_name().unwrap_or_default());
            vec![name, "".into(), "".into(), aligned_size(it.size)]
        }));
        let label = format!("{BOLD}all builds{BOLD:#}");
        table.extend(total.map(|size| vec![label, "".into(), "".into(), aligned_size(size)]));
        columns(&table)
    })
}

/// A worktree as `ls` and `info` describe it.
pub fn status_json(status: &WorktreeStatus) -> Value {
    let worktree = &status.worktree;
    let mut json = json!({
        "kind": worktree.kind(),
        "name": worktree.name(),
        "path": worktree.path(),
        "branch": worktree.branch(),
        "state": status.state,
        "current": status.is_current,
        "distribution": status.distribution,
        "pins": status.pins,
        "problems": problems(status),
    });
    if let Some(builds) = &status.builds {
        (json["size"], json["builds"]) = (json!(size(status)), json!(builds));
    }
    if let Some(it) = &status.activity {
        json["status"] = activity::json(it);
    }
    json
}

/// What is broken about the worktree or its pins, with the repair.
pub fn problems(status: &WorktreeStatus) -> Vec<String> {
    let broken = status.worktree.breakage().map(|it| format!("broken: {it}"));
    let pins = (status.problems.iter()).map(|error| Failure::from(error).one_line());
    broken.into_iter().chain(pins).collect()
}

fn size(status: &WorktreeStatus) -> Option<u64> {
    Some(status.builds.as_ref()?.iter().map(|it| it.size).sum())
}

fn rows(status: &WorktreeStatus, root: &Utf8Path) -> Vec<Vec<String>> {
    let (worktree, path) = (&status.worktree, status.worktree.path());
    let name = match status.is_current {
        true => format!("{GOOD}* {}{GOOD:#}", worktree.name()),
        false => format!("  {}", worktree.name()),
    };
    let branch = (worktree.branch()).map_or(format!("{DIM}(detached){DIM:#}"), String::from);
    let state = match status.state {
        Some(State::Built) => format!("{GOOD}built{GOOD:#}"),
        Some(State::Unconfigured) => format!("{DIM}unconfigured{DIM:#}"),
        other => other.map(|state| state.to_string()).unwrap_or_default(),
    };
    let dist = status.distribution.as_ref().map_or("", |_| ", dist");
    let mut rows = vec![vec![name, branch, state + dist]];
    rows[0].extend(size(status).filter(|&size| size > 0).map(aligned_size));
    let several = status.builds.iter().filter(|builds| builds.len() > 1);
    rows.extend(several.flatten().map(|build| {
        let dir = build.path.strip_prefix(path).unwrap_or(&build.path);
        let size = format!("{DIM}{}{DIM:#}", aligned_size(build.size));
        let dir = format!("      {DIM}{dir}{DIM:#}");
        vec![dir, String::new(), String::new(), size]
    }));
    let mut remarks = Vec::new();
    remarks.extend((path.parent() != Some(root)).then(|| format!("{DIM}at {path}{DIM:#}")));
    remarks.extend(status.activity.iter().flat_map(activity::lines));
    remarks.extend(status.pins.iter().map(|(key, pin)| {
        let short = Utf8Path::new(pin).strip_prefix(root);
        format!("{DIM}pin{DIM:#} {key} = {}", short.unwrap_or(pin.as_ref()))
    }));
    remarks.extend((problems(status).iter()).map(|it| format!("{BAD}!{BAD:#} {it}")));
    rows.extend(remarks.iter().map(|it| vec![format!("      {it}")]));
    rows
}

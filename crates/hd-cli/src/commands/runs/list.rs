//! `hd runs`.

use hlsl_triage::{Listing, Run, RunState, Status, Store};
use serde_json::{Value, json};

use super::lookup::Found;
use super::{store, wording};
use crate::args::{DryRun, Target};
use crate::output::{BAD, BOLD, GOOD, WARN, columns};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The run that --save names [default: the latest]
    #[arg(value_name = "RUN", requires = "save")]
    run: Option<String>,
    /// Name a run, which keeps it
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Take a name away, so that its run ages out
    #[arg(long, value_name = "NAME", conflicts_with_all = ["save", "spec"])]
    forget: Option<String>,
    /// Only the runs of this worktree
    #[arg(long = "in", value_name = "SPEC", conflicts_with = "run")]
    spec: Option<String>,
    #[command(flatten)]
    dry: DryRun,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let runs = store(ctx.workspace()?);
    let target = Target {
        spec: args.spec.clone(),
    };
    if let Some(name) = &args.save {
        return save(ctx, args, &runs, name, &target);
    }
    if let Some(name) = &args.forget {
        if let Err(unknown @ hlsl_triage::Error::NoSuchName { .. }) = runs.named(name) {
            return Err(unknown.into());
        }
        let runner = ctx.runner(args.dry);
        runner.run_own(format!("forget the name {name}"), || runs.forget_name(name))?;
        return ctx.out.finish(&runner, json!({ "name": name }), || {
            format!("forgot the name {name}")
        });
    }
    let mut listing = runs.list()?;
    if args.spec.is_some() {
        let worktree = target.find(ctx)?;
        let identity = worktree.identity();
        listing
            .runs
            .retain(|run| run.was_made_in(worktree.path(), identity.as_deref()));
    }
    listing
        .problems
        .iter()
        .for_each(|problem| ctx.out.warn(problem));
    let entry = |run| {
        let mut json = wording::run_json(run);
        json["names"] = json!(names_of(&listing, run));
        json
    };
    let json = json!({
        "runs": listing.runs.iter().map(entry).collect::<Value>(),
        "problems": listing.problems.iter().map(ToString::to_string).collect::<Value>(),
    });
    ctx.out.result(json, || table(&listing))
}

fn save(ctx: &Context, args: &Args, runs: &Store, name: &str, target: &Target) -> Outcome {
    Store::check_name(name)?;
    let found = match &args.run {
        Some(word) => Found::lookup(ctx, word)?,
        None => Found::latest(ctx, target)?,
    };
    let Some(id) = found.run.as_ref().map(Run::id) else {
        return Err(Failure::refused(
            "run",
            format!(
                "{} is a file; only a recorded run takes a name",
                found.label
            ),
        ));
    };
    let runner = ctx.runner(args.dry);
    runner.run_own(format!("name run {id} {name}"), || {
        give_name(ctx, runs, name, id)
    })?;
    ctx.out
        .finish(&runner, json!({ "run": id, "name": name }), || {
            format!("run {id} is named {name}")
        })
}

pub fn give_name(ctx: &Context, runs: &Store, name: &str, id: u64) -> hlsl_triage::Result<()> {
    if let Some(previous) = runs.set_name(name, id)?.filter(|&previous| previous != id) {
        ctx.out.note(format!(
            "the name {name} moves from run {previous} to run {id}"
        ));
    }
    Ok(())
}

fn names_of<'a>(listing: &'a Listing, run: &Run) -> Vec<&'a str> {
    let own = listing.names.iter().filter(|(_, id)| *id == run.id());
    own.map(|(name, _)| name.as_str()).collect()
}

fn table(listing: &Listing) -> String {
    if listing.runs.is_empty() {
        return "no run is recorded yet; `hd test` makes one".into();
    }
    let header = ["RUN", "STARTED", "WORKTREE", "SUITES", "RESULT"]
        .map(|title| format!("{BOLD}{title}{BOLD:#}"));
    // The newest comes last, next to the prompt.
    let rows = listing.runs.iter().rev().map(|run| {
        let suites: Vec<_> = run.suites().collect();
        vec![
            format!("{} {}", run.id(), names_of(listing, run).join(","))
                .trim_end()
                .into(),
            wording::started(run, "%m-%d %H:%M"),
            run.worktree().file_name().unwrap_or_default().into(),
            if suites.len() > 2 {
                format!("{} suites", suites.len())
            } else {
                suites.join(",")
            },
            result(run),
        ]
    });
    columns(
        &std::iter::once(header.into())
            .chain(rows)
            .collect::<Vec<_>>(),
    )
}

fn result(run: &Run) -> String {
    let count = |which: fn(&Status) -> bool| -> usize {
        run.counts()
            .iter()
            .filter(|(status, _)| which(status))
            .map(|(_, count)| count)
            .sum()
    };
    match (
        run.state(),
        count(Status::is_failure),
        count(Status::was_executed),
    ) {
        (RunState::Complete, _, 0) => format!("{WARN}none executed{WARN:#}"),
        (RunState::Complete, 0, executed) => format!("{GOOD}{executed} ok{GOOD:#}"),
        (RunState::Complete, red, executed) => format!("{BAD}{red} of {executed} failed{BAD:#}"),
        (state, ..) => format!("{WARN}{state}{WARN:#}"),
    }
}

//! `hd runs`.

use hlsl_triage::{Listing, Run, RunState, Status};
use serde_json::{Value, json};

use super::wording;
use crate::args::DryRun;
use crate::output::{BAD, BOLD, GOOD, WARN, columns};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The run that --save names [default: the latest]
    #[arg(value_name = "RUN", requires = "save")]
    run: Option<String>,
    /// Name a run, which keeps it
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Take a name away, so that its run ages out
    #[arg(long, value_name = "NAME", conflicts_with = "save")]
    forget: Option<String>,
    /// Only the runs, or the name, of this worktree
    #[arg(long = "in", value_name = "SPEC", conflicts_with = "run")]
    spec: Option<String>,
    #[command(flatten)]
    dry: DryRun,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let spec = args.spec.as_deref();
    if let Some(name) = &args.save {
        let plan = ctx.engine.plan_name_run(name, args.run.as_deref(), spec)?;
        return ctx.carry_out(plan, args.dry, |id| {
            let text = format!("run {id} is named {name}");
            ctx.out.result(json!({ "run": id, "name": name }), || text)
        });
    }
    if let Some(name) = &args.forget {
        return ctx.carry_out(ctx.engine.plan_forget_name(name, spec)?, args.dry, |()| {
            (ctx.out).result(json!({ "name": name }), || {
                format!("forgot the name {name}")
            })
        });
    }
    let listing = ctx.engine.runs(spec)?;
    listing.problems.iter().for_each(|it| ctx.out.warn(it));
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
        let title = format!("{} {}", run.id(), names_of(listing, run).join(","));
        vec![
            title.trim_end().into(),
            wording::started(run, "%m-%d %H:%M"),
            match hlsl_worktree::Scratch::owner_of_base(run.worktree()) {
                Some(owner) => format!("base of {owner}"),
                None => run.worktree().file_name().unwrap_or_default().into(),
            },
            match suites.len() {
                0..=2 => suites.join(","),
                count => format!("{count} suites"),
            },
            result(run),
        ]
    });
    columns(&Vec::from_iter(std::iter::once(header.into()).chain(rows)))
}

fn result(run: &Run) -> String {
    let count = |which: fn(&Status) -> bool| -> usize {
        let counts = run.counts().iter().filter(|(status, _)| which(status));
        counts.map(|(_, count)| count).sum()
    };
    let (red, executed) = (count(Status::is_failure), count(Status::was_executed));
    match (run.state(), red, executed) {
        (RunState::Complete, _, 0) => format!("{WARN}none executed{WARN:#}"),
        (RunState::Complete, 0, executed) => format!("{GOOD}{executed} ok{GOOD:#}"),
        (RunState::Complete, red, executed) => format!("{BAD}{red} of {executed} failed{BAD:#}"),
        (state, ..) => format!("{WARN}{state}{WARN:#}"),
    }
}

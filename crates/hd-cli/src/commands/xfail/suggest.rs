//! `hd xfail suggest`.

use hlsl_engine::XfailSuggestions;
use hlsl_xfail::{Change, ObstacleKind, Suggestion};
use serde_json::json;

use super::Cause;
use super::edit::{edits_json, run_or_preview};
use crate::args::{DryRun, Target};
use crate::output::{BAD, BOLD, DIM, GOOD, WARN, counted, paragraph};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Runs of this machine, and logs of others
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<String>,
    /// Write the changes
    #[arg(long)]
    apply: bool,
    #[command(flatten)]
    cause: Cause,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    dry: DryRun,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let (scope, citation) = (super::scope(&args.target, &[]), args.cause.citation()?);
    let plan = ctx
        .engine
        .plan_suggest_xfails(&scope, &args.runs, citation.as_ref())?;
    let dry_run = args.dry.dry_run || !args.apply;
    let (outcome, steps) = run_or_preview(ctx, plan, DryRun { dry_run })?;
    let mut changes = outcome.tests.iter().flat_map(|it| &it.changes);
    if !dry_run && citation.is_none() && changes.any(|it| matches!(it, Change::Add { .. })) {
        ctx.out
            .note("the new lines cite no issue; --bug URL or --unimplemented URL gives them one");
    }
    let mut obstacles = outcome.tests.iter().flat_map(|it| &it.obstacles);
    if obstacles.any(|it| it.kind == ObstacleKind::Indistinguishable) {
        ctx.out.note(
            "a machine is known by a recorded run, a whole CI job's log, or `api-query`'s \
             output in the log",
        );
    }
    let mut json = edits_json(&outcome.edits, steps.as_deref());
    (json["suggestions"], json["machines"]) = (json!(outcome.tests), json!(outcome.machines));
    json["no_evidence"] = json!(outcome.no_evidence);
    json["missing_tests"] = json!(outcome.missing_tests);
    ctx.out.result(json, || text(&outcome, dry_run))
}

fn text(outcome: &XfailSuggestions, is_preview: bool) -> String {
    let mut text = String::from_iter(
        outcome
            .tests
            .iter()
            .map(|it| entry(it, &outcome.no_evidence)),
    );
    for (label, names) in [
        ("Red, and not in this checkout:", &outcome.missing_tests),
        ("From:", &outcome.machines),
        ("No evidence for, so unchanged on:", &outcome.no_evidence),
    ] {
        if !names.is_empty() {
            text += &paragraph(BOLD, label, &names.join("; "));
        }
    }
    let left = outcome
        .tests
        .iter()
        .filter(|it| !it.obstacles.is_empty())
        .count();
    text += &match (outcome.edits.len(), is_preview) {
        (0, _) => "No test to change".into(),
        (count, true) => format!("{} to change, which --apply does", counted(count, "test")),
        (count, false) => format!("{} changed", counted(count, "test")),
    };
    text.extend((left > 0).then(|| format!("; {} left for you", counted(left, "test"))));
    text
}

/// `unseen` are the machines that have no evidence for any test.
fn entry(suggestion: &Suggestion, unseen: &[String]) -> String {
    let added = |condition| format!("  {GOOD}+ XFAIL: {condition}{GOOD:#}\n");
    let removed = |condition, line| {
        format!("  {BAD}- XFAIL: {condition}{BAD:#}  {DIM}(line {line}){DIM:#}\n")
    };
    let mut text = format!("{BOLD}{}{BOLD:#}\n", suggestion.test);
    text.extend(suggestion.changes.iter().map(|change| match change {
        Change::Add { condition } => added(condition),
        Change::Narrow { line, from, to } => removed(from, line) + &added(to),
        Change::Remove { line, from } => removed(from, line),
        other => format!("  {other:?}\n"),
    }));
    for it in &suggestion.obstacles {
        text += &format!("  {WARN}{}{WARN:#}: {}\n", it.kind, it.machines.join("; "));
    }
    let others = Vec::from_iter(
        suggestion
            .no_evidence
            .iter()
            .filter(|it| !unseen.contains(it))
            .cloned(),
    );
    if !others.is_empty() {
        text += &format!("  {DIM}it did not run on {}{DIM:#}\n", others.join("; "));
    }
    text + "\n"
}

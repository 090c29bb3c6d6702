//! How `hd test` and `hd lit` end: the summary, then the verdict.

use hlsl_engine::{RunReport, TestOutcome, TestRequest, Verdict};
use hlsl_triage::{ChangeKind, Diff, Run, RunState};
use serde_json::{Value, json};

use super::summary::{self, Limits};
use super::{changes, wording};
use crate::output::{BOLD, DIM, WARN};
use crate::{Context, Failure, Outcome};

pub fn conclude(ctx: &Context, request: &TestRequest, outcome: &TestOutcome) -> Outcome {
    let (report, diff) = (&outcome.report, outcome.changes());
    let baseline = request.baseline.as_ref().and(outcome.earlier.as_ref());
    let mut status = status(&outcome.verdict);
    if let Some(error) = &outcome.not_saved {
        ctx.out.warn(error);
        status = status.and(Err(Failure::reported("save")));
    }
    let json = ctx.out.is_json().then(|| {
        let mut json = json!({
            "run": outcome.run.as_ref().map(Run::id),
            "state": outcome.state,
            "counts": report.counts(),
            "tests": report.tests().iter().map(wording::test_json).collect::<Value>(),
            "changes": diff.as_ref().map(changes::json),
            "baseline": baseline.map(wording::label_json),
        });
        if let Some(failure) = status.as_ref().err().filter(|it| !it.message.is_empty()) {
            json["error"] = json!(failure);
        }
        json
    });
    (ctx.out).result(json, || text(ctx, outcome, diff.as_ref(), baseline))?;
    remind_of_lavapipe(ctx, outcome.failed_on_lavapipe);
    status
}

/// How a command with this verdict exits.
pub fn status(verdict: &Verdict) -> Outcome {
    Err(match verdict {
        Verdict::Passed => return Ok(()),
        Verdict::Regressed => Failure::reported("regressed"),
        Verdict::NewFailures(count) => {
            let count = wording::tests(*count);
            let message = format!("{count} failed that the baseline does not have");
            Failure::failed("tests", message)
        }
        Verdict::Inconclusive(why) => why.as_ref().into(),
        _ => Failure::reported("tests"),
    })
}

pub fn remind_of_lavapipe(ctx: &Context, failed_on_it: bool) {
    if failed_on_it {
        ctx.out.note(
            "lavapipe is a software driver with gaps of its own, so confirm a failure on \
             hardware; `hd vk-list --probe` shows what is here",
        );
    }
}

fn text(
    ctx: &Context,
    outcome: &TestOutcome,
    diff: Option<&Diff>,
    baseline: Option<&RunReport>,
) -> String {
    let (report, run) = (&outcome.report, outcome.run.as_ref());
    let limits = Limits::after_run(report);
    let earlier = outcome.earlier.as_ref().zip(diff);
    let mut text = String::from("\n");
    // Under a baseline the known failures are noise.
    if baseline.is_none() {
        text += &summary::failures(report, limits);
    }
    if let Some((before, diff)) = earlier {
        let sections = changes::sections(diff, |kind| match kind {
            ChangeKind::Regressed if baseline.is_some() => usize::MAX,
            ChangeKind::Added if baseline.is_some() => diff.new_failures().count(),
            ChangeKind::Added | ChangeKind::Removed => 0,
            _ => limits.tests_per_list,
        });
        if !sections.is_empty() {
            let differences = changes::setup_differences(before.setup(), run.map(Run::setup));
            let setups = changes::setup_section(&differences, limits.tests_per_list);
            text += &(sections + &ctx.out.shorten(setups));
        }
    }
    let title = run.map_or("Not recorded".into(), |run| match run.state() {
        RunState::Complete => format!("Run {}", run.id()),
        state => format!("Run {} ({WARN}{state}{WARN:#})", run.id()),
    });
    let counts = wording::counts(&report.counts());
    text += &format!("{BOLD}{title}:{BOLD:#} {counts}\n");
    if let Some((RunReport { label, .. }, diff)) = earlier {
        let since = baseline.map_or("Since", |_| "Against");
        text += &format!("{BOLD}{since} {label}:{BOLD:#} {}\n", changes::tally(diff));
    }
    if let (Some(id), Some(_)) = (run.map(Run::id), report.failures().next()) {
        text += &format!(
            "{DIM}`hd show {id}` lists every failure; `hd show {id} TEST` has one's commands.{DIM:#}\n"
        );
    }
    text
}

//! How `hd test` and `hd lit` end: the summary, then the verdict.

use hlsl_engine::{TestOutcome, TestRequest, Verdict};
use hlsl_triage::{Run, TestResult};
use serde_json::{Value, json};

use super::digest::Digest;
use super::{Format, changes, wording};
use crate::{Context, Failure, Outcome};

pub fn conclude(
    ctx: &Context,
    request: &TestRequest,
    outcome: &TestOutcome,
    format: Format,
) -> Outcome {
    let (report, diff) = (&outcome.report, outcome.changes());
    let asked_for = request.baseline.as_ref().or(request.against.as_ref());
    let baseline = asked_for.and(outcome.earlier.as_ref());
    let digest = Digest::of(ctx, outcome, diff.as_ref(), baseline.is_some());
    let markdown = (format == Format::Markdown).then(|| digest.markdown());
    let listed = |tests: &[TestResult]| Value::from_iter(tests.iter().map(wording::test_json));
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
            "tests": listed(report.tests()),
            "changes": diff.as_ref().map(changes::json),
            "baseline": baseline.map(wording::label_json),
            "base": outcome.base,
            "flaky": listed(&outcome.reruns.flaky),
            "unsteady": listed(&outcome.reruns.unsteady),
            "markdown": markdown,
        });
        if let Some(failure) = status.as_ref().err().filter(|it| !it.message.is_empty()) {
            json["error"] = json!(failure);
        }
        json
    });
    remind_of_lavapipe(ctx, outcome.failed_on_lavapipe && status.is_err());
    ctx.out
        .result(json, || markdown.unwrap_or_else(|| digest.text()))?;
    match (&outcome.verdict, ctx.out.is_json()) {
        // The summary's last line has said so.
        (Verdict::NewFailures(_), false) => Err(Failure::reported("tests")),
        _ => status,
    }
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

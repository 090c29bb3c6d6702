//! The one judgement of a test run.

use hlsl_triage::{Diff, Report, RunState};

use crate::Error;

/// What a run of tests shows.
#[derive(Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// All that was asked for ran, and nothing failed that a baseline does not excuse.
    Passed,
    /// A test failed, and there is no baseline.
    Failed,
    /// A test failed that did not fail in the baseline.
    Regressed,
    /// This many tests failed that the baseline does not have.
    NewFailures(usize),
    /// The run proves nothing, for this reason.
    Inconclusive(Box<Error>),
}

/// What a run is held against.
pub(crate) struct Baseline<'a> {
    pub report: &'a Report,
    /// Whether every suite was asked for, so that none of these may be absent.
    pub needs_every_suite: bool,
}

/// Judges the `report` of a run that ended in `state`. `fault` is what kept lit
/// from running the tests as asked, if anything did.
pub(crate) fn verdict(
    report: &Report,
    state: RunState,
    fault: Option<Error>,
    baseline: Option<Baseline>,
) -> Verdict {
    let inconclusive = |why: Error| Verdict::Inconclusive(why.into());
    if let Some(fault) = fault {
        return inconclusive(fault);
    }
    if report.executed() == 0 {
        return inconclusive(Error::NothingExecuted(report.tests().len()));
    }
    let Some(baseline) = baseline else {
        return match report.failures().next() {
            Some(_) => Verdict::Failed,
            None if state == RunState::Complete => Verdict::Passed,
            None => inconclusive(Error::CutShort),
        };
    };
    let diff = Diff::between(baseline.report, report);
    // With its DXC gone, the umbrella leaves out suites that the baseline ran.
    let mut absent = baseline.report.suites();
    absent.retain(|suite| baseline.needs_every_suite && !report.suites().contains(suite));
    match diff.new_failures().count() {
        _ if diff.regressed().next().is_some() => Verdict::Regressed,
        count @ 1.. => Verdict::NewFailures(count),
        _ if state != RunState::Complete => inconclusive(Error::CutShortOfBaseline),
        _ if absent.is_empty() => Verdict::Passed,
        _ => inconclusive(Error::SuitesNotRun(
            absent.into_iter().map(Into::into).collect(),
        )),
    }
}

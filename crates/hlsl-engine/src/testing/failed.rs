//! Which tests were red when they last ran.

use hlsl_triage::TestResult;

use super::Selected;
use crate::context::Context;
use crate::project::Project;
use crate::runs::history;
use crate::{Error, Result};

/// Narrows whole suites to the tests that were red when each last ran.
pub(crate) fn last_failures(
    ctx: &Context,
    project: &Project,
    asked: &Selected,
) -> Result<Selected> {
    let suites = match asked {
        Selected::Offload(suites, selection) if selection.is_everything() => suites,
        _ => return Err(Error::FailedWithSelector),
    };
    let history = history(ctx, &project.target)?;
    if history.runs().is_empty() {
        return Err(Error::NeverTested(project.target.name().into()));
    }
    let failures = history.last_failures()?;
    let sources = project.offload_or_target().path().join("test");
    let is_asked = |test: &&TestResult| {
        let is_offload = test.full_name().starts_with("OffloadTest-");
        is_offload && (suites.is_empty() || suites.iter().any(|suite| suite == test.suite()))
    };
    let (present, gone): (Vec<_>, Vec<_>) = (failures.tests().iter().filter(is_asked))
        .partition(|test| test.suite() == "unit" || sources.join(test.name()).exists());
    if let Some(first) = gone.first() {
        let count = match gone.len() {
            1 => "1 test".into(),
            count => format!("{count} tests"),
        };
        let (suite, name) = (first.suite(), first.name());
        ctx.note(format!(
            "leaving out {count} whose file is gone, such as {suite} {name}"
        ));
    }
    if present.is_empty() {
        return Err(Error::NoRecordedFailure(project.target.name().into()));
    }
    let mut names: Vec<String> = present.iter().map(|test| selector(test).into()).collect();
    names.dedup();
    Selected::of_suites(ctx, project, Vec::new(), &names)
}

/// lit runs GoogleTest cases by the shard, and cannot be asked for one.
pub(super) fn selector(test: &TestResult) -> &str {
    match test.suite() {
        "unit" => "OffloadTest-Unit :: .",
        _ => test.full_name(),
    }
}

/// Whether a selected test is red only under validation, and would pass without.
pub(crate) fn needs_validation(
    ctx: &Context,
    project: &Project,
    selected: &Selected,
) -> Result<bool> {
    let failures = history(ctx, &project.target)?.last_failures()?;
    let is_selected = |test: &&TestResult| matches!(selected, Selected::Offload(_, it) if it.includes(test.full_name()));
    Ok((failures.tests().iter().filter(is_selected)).any(TestResult::fails_only_validation))
}

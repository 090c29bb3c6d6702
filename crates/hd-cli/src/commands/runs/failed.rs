//! `hd test --failed`.

use hlsl_triage::TestResult;

use super::lookup::{history, never_tested};
use super::wording::{self, test_name};
use crate::pipeline::{Project, Tests};
use crate::{Context, Failure};

/// Narrows whole suites to the tests that were red when each last ran.
pub fn last_failures(ctx: &Context, project: &Project, asked: &Tests) -> Result<Tests, Failure> {
    let suites = match asked {
        Tests::Offload { suites, selection } if selection.is_everything() => suites,
        _ => {
            return Err(Failure::refused(
                "usage",
                "--failed chooses the tests itself, so it takes a suite but no selector",
            ));
        }
    };
    let history = history(ctx, &project.target)?;
    if history.runs().is_empty() {
        return Err(never_tested(&project.target));
    }
    let failures = history.last_failures()?;
    let sources = project
        .offload
        .as_ref()
        .unwrap_or(&project.target)
        .path()
        .join("test");
    let is_asked = |test: &&TestResult| {
        let is_offload = test.full_name().starts_with("OffloadTest-");
        is_offload && (suites.is_empty() || suites.iter().any(|suite| suite == test.suite()))
    };
    let (present, gone): (Vec<_>, Vec<_>) = (failures.tests().iter().filter(is_asked))
        .partition(|test| test.suite() == "unit" || sources.join(test.name()).exists());
    if let Some(first) = gone.first() {
        let count = wording::tests(gone.len());
        ctx.out.note(format!(
            "leaving out {count} whose file is gone, such as {}",
            test_name(first)
        ));
    }
    if present.is_empty() {
        let message = format!(
            "no test was executed: {} has no recorded failure to run again",
            project.target.name()
        );
        return Err(
            Failure::failed("nothing-executed", message).hint("drop --failed to run them all")
        );
    }
    let mut names: Vec<String> = present.iter().map(|test| selector(test).into()).collect();
    names.dedup();
    Tests::of_suites(ctx, project, Vec::new(), &names)
}

/// lit runs GoogleTest cases by the shard, and cannot be asked for one.
fn selector(test: &TestResult) -> &str {
    if test.suite() == "unit" {
        "OffloadTest-Unit :: ."
    } else {
        test.full_name()
    }
}

//! Which test some words mean, and in which run.

use hlsl_triage::{Run, TestResult};

use super::RunReport;
use super::lookup::recent;
use crate::context::Context;
use crate::{Engine, Error, Result};

/// A test, in each suite of a run that has it.
pub(crate) type Found = (RunReport, Vec<TestResult>);

impl Engine {
    /// Reads `[RUN] [TEST…]`. The run is an id, a name, a lit report or a worktree,
    /// else the latest of the worktree `spec` that has the test. Gives the test in each
    /// suite that has it, or no test if none is named.
    pub fn show(
        &self,
        words: &[String],
        spec: Option<&str>,
    ) -> Result<(RunReport, Vec<TestResult>)> {
        let ctx = Context::of(self);
        let Some((first, rest)) = words.split_first() else {
            return Ok((RunReport::latest(&ctx, spec)?, Vec::new()));
        };
        // A test's source file is no report, though it is a file.
        let not_a_run = match RunReport::look_up(&ctx, first) {
            Ok(_) if spec.is_some() => return Err(Error::TwoRuns(first.clone())),
            Ok(run) if rest.is_empty() => return Ok((run, Vec::new())),
            Ok(run) => return run.with_test(&rest.join(" ")),
            Err(error) if first.parse::<u64>().is_ok() => return Err(error),
            Err(error) => error,
        };
        let (typed, Ok(runs)) = (words.join(" "), recent(&ctx, spec)) else {
            return Err(not_a_run);
        };
        match (newest_with_test(&ctx, &runs, None, &typed)?, not_a_run) {
            (Some(run), _) => run.with_test(&typed),
            (None, error @ Error::NoSuchRun { .. }) => {
                let runs = match runs.as_slice() {
                    [only] => format!("run {}", only.id()),
                    runs => format!("the last {} runs", runs.len()),
                };
                Err(match hlsl_xfail::Machine::from_suite(first) {
                    Ok(_) if !rest.is_empty() => Error::NoSuchResult(runs, typed, Vec::new()),
                    _ => Error::NeitherRunNorTest(error.into(), runs),
                })
            }
            (None, error) => Err(error),
        }
    }
}

/// The first of `runs` that has the test, else `unrun` if that does. A whole name in
/// any of them beats part of a name in a newer one.
pub(crate) fn newest_with_test(
    ctx: &Context,
    runs: &[Run],
    unrun: Option<RunReport>,
    typed: &str,
) -> Result<Option<RunReport>> {
    let mut partly = None;
    // An unreadable run may hold a newer result, so it is not passed over.
    let recorded = runs
        .iter()
        .map(|it| RunReport::of_run(ctx, it.clone(), None));
    for run in recorded.chain(unrun.map(Ok)) {
        let run = match run {
            Err(_) if partly.is_some() => break,
            run => run?,
        };
        if !run.report.search_exactly(typed).is_empty() {
            return Ok(Some(run));
        } else if partly.is_none() && !run.report.search(typed).is_empty() {
            partly = Some(run);
        }
    }
    Ok(partly)
}

impl RunReport {
    pub(crate) fn with_test(self, typed: &str) -> Result<Found> {
        let tests = Vec::from_iter(self.report.search(typed).into_iter().cloned());
        let Some(first) = tests.first() else {
            let names = self.report.tests().iter().map(TestResult::name);
            let names = names.flat_map(|name| [name, name.rsplit('/').next().unwrap_or(name)]);
            let near = hlsl_fs::near_misses(typed, names);
            return Err(Error::NoSuchResult(self.label, typed.into(), near));
        };
        if tests.iter().any(|test| test.name() != first.name()) {
            let name = |it: &TestResult| format!("{} {}", it.suite(), it.name());
            let (typed, names) = (typed.trim().into(), tests.iter().map(name).collect());
            return Err(Error::SeveralResults(self.label, typed, names));
        }
        Ok((self, tests))
    }
}

//! Runs that are held against each other.

use std::collections::HashSet;

use hlsl_triage::{Comparison, Diff, RunState};

use super::lookup::{RunReport, gap};
use crate::context::Context;
use crate::verdict::verdict;
use crate::{Engine, Error, Result, Verdict};

/// Runs that are to be set side by side.
#[derive(Debug)]
#[non_exhaustive]
pub struct CompareOutcome {
    /// The runs, in the order in which they were named.
    pub runs: Vec<RunReport>,
    /// The worst of their verdicts.
    pub verdict: Verdict,
    /// Whether a test has just failed on lavapipe, which has gaps of its own.
    pub failed_on_lavapipe: bool,
}

/// Two runs, and whether the second is worse.
#[derive(Debug)]
#[non_exhaustive]
pub struct DiffOutcome {
    /// The run before the change.
    pub before: RunReport,
    /// The run after it.
    pub after: RunReport,
    /// Passed, regressed or inconclusive. A test that is new does not count.
    pub verdict: Verdict,
}

impl CompareOutcome {
    /// Each test's results across the runs' suites.
    pub fn table(&self) -> Comparison<'_> {
        let runs = self.runs.iter();
        Comparison::of(runs.map(|it| (it.label.as_str(), &it.report, it.setup())))
    }

    pub(crate) fn of(runs: Vec<(RunReport, RunState)>) -> Result<Self> {
        let (mut worst, mut first_gap) = (Verdict::Passed, None);
        for (run, state) in &runs {
            let judged = verdict(&run.report, *state, None, None);
            let is_empty = matches!(judged, Verdict::Inconclusive(_));
            let empty = is_empty.then(|| format!("{} executed no test", run.label));
            if let Verdict::Failed = judged {
                worst = judged;
            }
            first_gap = first_gap.or(gap(&run.label, *state)).or(empty);
        }
        let mut outcome = Self {
            runs: runs.into_iter().map(|(run, _)| run).collect(),
            verdict: worst,
            failed_on_lavapipe: false,
        };
        match first_gap {
            Some(why) => outcome.verdict = Verdict::Inconclusive(Error::TableHasGaps(why).into()),
            None if outcome.table().columns().len() < 2 => return Err(Error::NothingToCompare),
            None => {}
        }
        Ok(outcome)
    }
}

impl Engine {
    /// Joins runs that exist, cut down to the tests that `selectors` name, if any.
    pub fn compare_runs(&self, runs: &[String], selectors: &[String]) -> Result<CompareOutcome> {
        let ctx = Context::of(self);
        let runs = runs.iter().map(|word| RunReport::look_up_each(&ctx, word));
        let mut runs = Vec::from_iter(runs.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        let mut names = HashSet::new();
        for selector in selectors {
            let tests = Vec::from_iter(runs.iter().flat_map(|run| run.report.search(selector)));
            if tests.is_empty() {
                return Err(Error::NotInRuns(selector.clone()));
            }
            names.extend(tests.iter().map(|test| test.name().to_owned()));
        }
        for run in runs.iter_mut().filter(|_| !selectors.is_empty()) {
            let tests = (run.report.tests().iter()).filter(|it| names.contains(it.name()));
            run.report = tests.cloned().collect();
        }
        let states = Vec::from_iter(runs.iter().map(RunReport::state));
        CompareOutcome::of(runs.into_iter().zip(states).collect())
    }

    /// Finds two runs, and judges the second by the first.
    pub fn diff(&self, before: &str, after: &str) -> Result<DiffOutcome> {
        let ctx = Context::of(self);
        let mut before = RunReport::look_up(&ctx, before)?;
        let mut after = RunReport::look_up(&ctx, after)?;
        before.align_with(&after.report);
        after.align_with(&before.report);
        if let Some(why) = before.incompleteness() {
            ctx.warn(format!(
                "{why}, so the tests that it did not reach count as added"
            ));
        }
        let diff = Diff::between(&before.report, &after.report);
        // Finding no regression means something only if one could have been found.
        let empty =
            (after.report.executed() == 0).then(|| format!("{} executed no test", after.label));
        let may_have_passed = before.has_unnamed_tests() && diff.new_failures().next().is_some();
        let unnamed = may_have_passed
            .then(|| format!("{} does not name the tests that passed", before.label));
        let verdict = match after.incompleteness().or(empty).or(unnamed) {
            _ if diff.regressed().next().is_some() => Verdict::Regressed,
            Some(why) => Verdict::Inconclusive(Error::DiffHasGaps(why).into()),
            None if diff.in_both() == 0 => Verdict::Inconclusive(Error::NothingInCommon.into()),
            None => Verdict::Passed,
        };
        Ok(DiffOutcome {
            before,
            after,
            verdict,
        })
    }
}

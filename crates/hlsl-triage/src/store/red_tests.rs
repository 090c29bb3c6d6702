//! Which tests of a worktree are red. That is worked out from its runs, so
//! before some of them are pruned, a later one takes over what they knew.

use std::collections::BTreeMap;

use super::{FORMAT, Store, TESTS_FILE};
use crate::{Report, Result, Run, Status, TestResult};

/// In a run's directory: the tests that were red before it, less their logs.
const RED_BEFORE_FILE: &str = "red-before.json";

impl Store {
    /// The tests that are red after `runs`, which are one worktree's, newest first.
    pub(super) fn red_after(&self, runs: &[Run]) -> Result<Report> {
        let heir = || runs.iter().position(|run| self.has_red_before(run));
        loop {
            let before = heir();
            let red = self.replay(runs, before);
            // Unless a prune came in between, and took runs away.
            if heir() == before {
                return red;
            }
        }
    }

    fn replay(&self, runs: &[Run], heir: Option<usize>) -> Result<Report> {
        let (mut red, runs) = match heir {
            Some(heir) => (self.red_before(&runs[heir])?, &runs[..=heir]),
            None => (BTreeMap::new(), runs),
        };
        for run in runs.iter().rev() {
            let had_failures = run.counts().keys().any(Status::is_failure);
            if red.is_empty() && !had_failures {
                continue;
            }
            let report = match self.report(run) {
                // Removing a damaged file is how a user gives up on it.
                Err(_) if !had_failures || !self.run_dir(run.id).join(TESTS_FILE).exists() => {
                    continue;
                }
                read => read?,
            };
            let is_relabelled = run.setup().relabels_results();
            for test in report.tests() {
                let earlier = red.get(test.full_name());
                let is_unchecked =
                    earlier.is_some_and(TestResult::fails_only_validation) && !test.is_validated();
                match test.status() {
                    Status::Pass if is_unchecked => None,
                    Status::Skipped | Status::Excluded => None,
                    Status::XFail | Status::Unsupported if is_relabelled => None,
                    status if status.is_failure() => {
                        red.insert(test.full_name().into(), test.clone())
                    }
                    _ => red.remove(test.full_name()),
                };
            }
        }
        Ok(red.into_values().collect())
    }

    /// Leaves with `heir` what the `earlier` runs of its worktree say is red.
    pub(super) fn hand_down_red(&self, heir: &Run, earlier: &[Run]) -> Result<()> {
        let knows_red =
            |run: &Run| run.counts().keys().any(Status::is_failure) || self.has_red_before(run);
        if self.has_red_before(heir) || !earlier.iter().any(knows_red) {
            return Ok(());
        }
        let red = self.red_after(earlier)?;
        let red: Report = red.tests().iter().map(TestResult::without_log).collect();
        let file = self.run_dir(heir.id).join(RED_BEFORE_FILE);
        Ok(hlsl_fs::write_state(&file, FORMAT, &red)?)
    }

    fn has_red_before(&self, run: &Run) -> bool {
        self.run_dir(run.id).join(RED_BEFORE_FILE).exists()
    }

    fn red_before(&self, run: &Run) -> Result<BTreeMap<String, TestResult>> {
        let red = super::read_tests(&self.run_dir(run.id).join(RED_BEFORE_FILE))?;
        let by_name = |test: &TestResult| (test.full_name().into(), test.clone());
        Ok(red.tests().iter().map(by_name).collect())
    }
}

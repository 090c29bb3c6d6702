use std::collections::HashSet;

use camino::Utf8Path;

use super::Store;
use crate::{Error, Report, Result, Run, RunState, TestResult};

/// The ended runs of one worktree, newest first.
#[derive(Debug)]
pub struct History {
    store: Store,
    runs: Vec<Run>,
    problems: Vec<Error>,
}

impl Store {
    /// The runs [made in](Run::was_made_in) a worktree.
    pub fn history(&self, worktree: &Utf8Path, identity: Option<&str>) -> Result<History> {
        let (mut runs, mut problems) = (Vec::new(), Vec::new());
        for id in self.ids()? {
            match self.run(id) {
                Ok(run) if run.state() == RunState::Running => {}
                Ok(run) if run.was_made_in(worktree, identity) => runs.push(run),
                Ok(_) | Err(Error::NoSuchRun { .. }) => {}
                Err(problem) if runs.is_empty() => problems.push(problem),
                Err(_) => {}
            }
        }
        let store = self.clone();
        Ok(History {
            store,
            runs,
            problems,
        })
    }
}

impl History {
    /// The runs, newest first.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The unreadable records that are newer than all of [`History::runs`].
    /// Any of them may be the worktree's real latest run.
    pub fn problems(&self) -> &[Error] {
        &self.problems
    }

    /// The last result of each test in `report`, and the runs that those
    /// results come from. A run whose tests cannot be read is passed over.
    pub fn previous_results(&self, report: &Report) -> (Report, Vec<&Run>) {
        let mut wanted: HashSet<_> = report.tests().iter().map(TestResult::key).collect();
        let (mut found, mut sources) = (Vec::new(), Vec::new());
        for run in &self.runs {
            if !wanted
                .iter()
                .any(|(suite, _)| run.record.suites.contains(*suite))
            {
                continue;
            }
            let Ok(earlier) = self.store.report(run) else {
                continue;
            };
            let before = found.len();
            wanted.retain(|&(suite, name)| {
                let result = earlier.get(suite, name);
                found.extend(result.cloned());
                result.is_none()
            });
            if found.len() > before {
                sources.push(run);
            }
        }
        (found.into_iter().collect(), sources)
    }

    /// The tests that were red the last time that each was run. Passing one of
    /// them alone does not make the others forgotten, nor does pruning, though
    /// their logs go. It is an error if a run that had failures cannot be read,
    /// or the latest.
    pub fn last_failures(&self) -> Result<Report> {
        if let Some(latest) = self.runs.first() {
            self.store.report(latest)?;
        }
        self.store.red_after(&self.runs)
    }
}

//! Which tests decide. A suite often has failures that are older than the good
//! end, or that come and go on the way; they must not mislead the search.

use serde::{Deserialize, Serialize};

use super::{End, Verdict};
use crate::Report;

/// The tests that fail at the bad end, and not at the good one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Watched(Vec<Test>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Test {
    suite: String,
    name: String,
    /// If so, a commit that does not run it cannot be called good.
    ran_at_good_end: bool,
}

impl Watched {
    pub(super) fn tests(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|test| (&*test.suite, &*test.name))
    }

    /// The verdict on a run and the reason for it. The ends, bad one first,
    /// settle which tests are watched.
    pub(super) fn judge(&mut self, report: &Report, end: Option<End>) -> (Verdict, String) {
        if report.executed() == 0 {
            return (Verdict::Skipped, "no test was executed".into());
        }
        let status = |test: &Test| report.get(&test.suite, &test.name).map(|t| t.status());
        let fails = |test: &Test| status(test).is_some_and(|status| status.is_failure());
        let ran = |test: &Test| status(test).is_some_and(|status| status.was_executed());
        match end {
            Some(End::Bad) => {
                let failures = report.failures().map(|test| Test {
                    suite: test.suite().into(),
                    name: test.name().into(),
                    ran_at_good_end: false,
                });
                self.0 = failures.collect();
            }
            Some(End::Good) if !self.0.iter().all(fails) => {
                self.0.retain(|test| !fails(test));
                (self.0.iter_mut()).for_each(|test| test.ran_at_good_end = ran(test));
            }
            _ => {}
        }
        if let Some(test) = self.0.iter().find(|test| fails(test)) {
            (Verdict::Bad, format!("{} fails", test.name))
        } else if let Some(test) = self
            .0
            .iter()
            .find(|test| test.ran_at_good_end && !ran(test))
        {
            (Verdict::Skipped, format!("{} was not executed", test.name))
        } else {
            (Verdict::Good, String::new())
        }
    }
}

//! Which tests run a second time, and what that shows.

use hlsl_triage::{Diff, Report, TestResult};

/// What running the regressed tests again has shown.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Reruns {
    /// Those that the base then failed too, in the same program. They are excused.
    pub flaky: Vec<TestResult>,
    /// Those that then passed here, while the base went on passing. They are not.
    pub unsteady: Vec<TestResult>,
}

/// The work's results that have regressed, or that fail otherwise than the base did.
/// The base's failure may have been an accident, such as a kill.
pub(super) fn in_doubt(base: &Report, own: &Report) -> Report {
    let fails_otherwise = |test: &&TestResult| {
        let before = result_in(base, test).filter(|it| it.status().is_failure());
        let failures = before.and_then(TestResult::failure).zip(test.failure());
        failures.is_some_and(|(before, now)| !before.is_like(&now))
    };
    let diff = Diff::between(base, own);
    let regressed = diff.regressed().filter_map(|it| it.after());
    regressed
        .chain(own.failures().filter(fails_otherwise))
        .cloned()
        .collect()
}

impl Reruns {
    /// From both sides' second results of the `doubted` tests. Where the base's second
    /// one decides, it takes the place of the first in `base`.
    pub(super) fn judge(
        base: &mut Report,
        doubted: &Report,
        of_base: &Report,
        of_own: &Report,
    ) -> Self {
        let again = Diff::between(of_base, doubted);
        let is_red = |it: &TestResult| it.status().is_failure();
        let culprit = |it: &TestResult| {
            it.failure()
                .map(|it| (it.stage(), it.program().map(String::from)))
        };
        let (mut reruns, mut tests) = (Self::default(), base.tests().to_vec());
        for test in doubted.tests() {
            let (Some(first), Some(second)) = (result_in(base, test), result_in(of_base, test))
            else {
                continue;
            };
            let regresses = again.regressed().any(|it| it.after() == Some(test));
            let was_accident = first.failure().is_some() && is_red(first) && !is_red(second);
            let is_flaky = !regresses
                && first.status() != second.status()
                && is_red(second)
                && culprit(second) == culprit(test);
            if was_accident || is_flaky {
                tests.retain(|it| it.full_name() != test.full_name());
                tests.push(second.clone());
            }
            if is_flaky {
                reruns.flaky.push(test.clone());
            } else if !is_red(second) && result_in(of_own, test).is_some_and(|it| !is_red(it)) {
                reruns.unsteady.push(test.clone());
            }
        }
        *base = tests.into_iter().collect();
        reruns
    }
}

fn result_in<'a>(report: &'a Report, test: &TestResult) -> Option<&'a TestResult> {
    report.get(test.suite(), test.name())
}

mod markdown;

use serde::Serialize;

use crate::{Report, Status, TestResult};

/// How a test's result differs between two runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is red and was not, or it fails where it passed unexpectedly.
    Regressed,
    /// It was red, and now passes. Both sides executed it.
    Fixed,
    /// It was executed, and is now unsupported.
    NewlySkipped,
    /// Any other change, such as a new `XFAIL` line, or a failure at another
    /// stage.
    Changed,
    /// Only the second run has it.
    Added,
    /// Only the first run has it.
    Removed,
}

/// One test of a [`Diff`].
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    kind: ChangeKind,
    /// The later of the two results that exist.
    test: &'a TestResult,
    before: Option<&'a TestResult>,
}

impl<'a> Change<'a> {
    /// What happened to the test.
    pub fn kind(&self) -> ChangeKind {
        self.kind
    }

    /// The test's [suite](TestResult::suite).
    pub fn suite(&self) -> &'a str {
        self.test.suite()
    }

    /// The test's name within its suite.
    pub fn name(&self) -> &'a str {
        self.test.name()
    }

    /// Its result in the first run.
    pub fn before(&self) -> Option<&'a TestResult> {
        self.before
    }

    /// Its result in the second run.
    pub fn after(&self) -> Option<&'a TestResult> {
        (self.kind != ChangeKind::Removed).then_some(self.test)
    }
}

/// Whether a run is acceptable, given a baseline whose failures are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Every red test is red in the baseline too.
    Clean,
    /// Some test regressed.
    Regressed,
    /// Some red test is not in the baseline, which so cannot excuse it.
    NewFailures,
    /// The run executed no test.
    NothingExecuted,
}

/// What changed from one report to another. Tests are matched by suite and
/// name.
#[derive(Clone, Debug)]
pub struct Diff<'a> {
    changes: Vec<Change<'a>>,
    in_both: usize,
    still_failing: usize,
    executed_any: bool,
}

impl<'a> Diff<'a> {
    /// Compares two reports.
    pub fn between(before: &'a Report, after: &'a Report) -> Self {
        let mut diff = Self {
            changes: Vec::new(),
            in_both: 0,
            still_failing: 0,
            executed_any: after.executed() > 0,
        };
        let mut earlier = reached(before).peekable();
        for test in reached(after) {
            while let Some(gone) = earlier.next_if(|old| old.key() < test.key()) {
                diff.note(ChangeKind::Removed, gone, Some(gone));
            }
            match earlier.next_if(|old| old.key() == test.key()) {
                Some(old) => diff.note_pair(old, test),
                None => diff.note(ChangeKind::Added, test, None),
            }
        }
        earlier.for_each(|gone| diff.note(ChangeKind::Removed, gone, Some(gone)));
        diff
    }

    /// Every change, by suite and name.
    pub fn changes(&self) -> &[Change<'a>] {
        &self.changes
    }

    /// The changes of one kind.
    pub fn of_kind(&self, kind: ChangeKind) -> impl Iterator<Item = &Change<'a>> {
        self.changes
            .iter()
            .filter(move |change| change.kind == kind)
    }

    /// The tests that [regressed](ChangeKind::Regressed).
    pub fn regressed(&self) -> impl Iterator<Item = &Change<'a>> {
        self.of_kind(ChangeKind::Regressed)
    }

    /// The tests that were [fixed](ChangeKind::Fixed).
    pub fn fixed(&self) -> impl Iterator<Item = &Change<'a>> {
        self.of_kind(ChangeKind::Fixed)
    }

    /// The red tests that only the second run has.
    pub fn new_failures(&self) -> impl Iterator<Item = &Change<'a>> {
        (self.of_kind(ChangeKind::Added)).filter(|change| change.test.status().is_failure())
    }

    /// How many tests both reports have. With none, the diff shows nothing.
    pub fn in_both(&self) -> usize {
        self.in_both
    }

    /// How many tests are red on both sides, and did not regress.
    pub fn still_failing(&self) -> usize {
        self.still_failing
    }

    /// Judges the second report with the first as its baseline. The caller
    /// must know that lit ran to its end, which no report shows.
    pub fn verdict(&self) -> Verdict {
        if !self.executed_any {
            Verdict::NothingExecuted
        } else if self.regressed().next().is_some() {
            Verdict::Regressed
        } else if self.new_failures().next().is_some() {
            Verdict::NewFailures
        } else {
            Verdict::Clean
        }
    }

    fn note(&mut self, kind: ChangeKind, test: &'a TestResult, before: Option<&'a TestResult>) {
        self.changes.push(Change { kind, test, before });
    }

    fn note_pair(&mut self, before: &'a TestResult, after: &'a TestResult) {
        let kind = classify(before, after);
        self.in_both += 1;
        if after.status().is_failure() && kind != Some(ChangeKind::Regressed) {
            self.still_failing += 1;
        }
        if let Some(kind) = kind {
            self.note(kind, after, Some(before));
        }
    }
}

/// A test that lit filtered out or never came to is as good as absent.
fn reached(report: &Report) -> impl Iterator<Item = &TestResult> {
    let tests = report.tests().iter();
    tests.filter(|test| !matches!(test.status(), Status::Skipped | Status::Excluded))
}

fn classify(before: &TestResult, after: &TestResult) -> Option<ChangeKind> {
    let (was, is) = (before.status(), after.status());
    let passes = |status: &Status| status.commands_succeeded() && !status.is_failure();
    // Only one of the runs may have had a validator.
    let stage = |test: &TestResult| test.failure_in_log().map(|failure| failure.stage());
    if before.fails_only_validation() && is.is_failure() && !after.fails_only_validation() {
        Some(ChangeKind::Regressed)
    } else if before.fails_only_validation() && passes(is) && !after.is_validated() {
        Some(ChangeKind::Changed)
    } else if was == is {
        let moved = is.is_failure() && stage(before) != stage(after);
        moved.then_some(ChangeKind::Changed)
    } else if is.is_failure() && (!was.is_failure() || was.commands_succeeded()) {
        Some(ChangeKind::Regressed)
    } else if !is.was_executed() {
        Some(ChangeKind::NewlySkipped)
    } else if passes(is) && was.is_failure() {
        Some(ChangeKind::Fixed)
    } else {
        (!passes(was) || !passes(is)).then_some(ChangeKind::Changed)
    }
}

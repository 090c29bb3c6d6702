mod journal;
mod reading;
mod window;

use std::collections::BTreeMap;

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

pub use reading::Limit;
pub(crate) use reading::{Origin, read_file};

use crate::test_result::typed_suite;
use crate::{Result, Status, TestResult};

/// The results of one run of lit, as `lit -o FILE` writes them.
///
/// lit leaves out the tests that a filter excluded or that it never reached,
/// and writes the file on Ctrl-C too: a report alone does not show that its
/// run was complete.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Unsorted")]
pub struct Report {
    tests: Vec<TestResult>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a list of tests")]
struct Unsorted {
    tests: Vec<TestResult>,
}

impl From<Unsorted> for Report {
    fn from(report: Unsorted) -> Self {
        report.tests.into_iter().collect()
    }
}

impl FromIterator<TestResult> for Report {
    fn from_iter<I: IntoIterator<Item = TestResult>>(tests: I) -> Self {
        let mut tests: Vec<_> = tests.into_iter().collect();
        // A test that is listed twice counts once, by its worse result.
        let mildness = |test: &TestResult| {
            let status = test.status();
            (!status.is_failure(), !status.was_executed())
        };
        tests.sort_by(|a, b| (a.key().cmp(&b.key())).then_with(|| mildness(a).cmp(&mildness(b))));
        tests.dedup_by(|later, first| later.key() == first.key());
        Self { tests }
    }
}

impl Report {
    /// Reads a report from its bytes, within each [`Limit`].
    pub fn parse(json: &[u8]) -> Result<Self> {
        reading::read_bytes(json)
    }

    /// Reads a report from a file or a pipe, within each [`Limit`].
    pub fn read(path: &Utf8Path) -> Result<Self> {
        read_file(path, Origin::Outside)
    }

    /// Every test once, by suite and then by name.
    pub fn tests(&self) -> &[TestResult] {
        &self.tests
    }

    /// The test with this [suite](TestResult::suite) and name.
    pub fn get(&self, suite: &str, name: &str) -> Option<&TestResult> {
        let found = (self.tests).binary_search_by(|test| test.key().cmp(&(suite, name)));
        found.ok().map(|index| &self.tests[index])
    }

    /// The tests that `typed` means: a name, a path that ends with one, or
    /// failing those any part of one. A suite may come first, as in
    /// `clang-vk add.test` or a line of lit's own output.
    pub fn search(&self, typed: &str) -> Vec<&TestResult> {
        self.search_by_rules(typed, 3)
    }

    /// As [`Self::search`], but only a whole name or file name will do.
    pub fn search_exactly(&self, typed: &str) -> Vec<&TestResult> {
        self.search_by_rules(typed, 2)
    }

    fn search_by_rules(&self, typed: &str, count: usize) -> Vec<&TestResult> {
        let (suite, name) = self.split_suite(typed.trim());
        let rules: [&dyn Fn(&str) -> bool; 3] = [
            &|candidate| Utf8Path::new(name).ends_with(candidate),
            &|candidate| Utf8Path::new(candidate).ends_with(name),
            &|candidate| candidate.contains(name),
        ];
        let tests = || {
            self.tests
                .iter()
                .filter(|test| suite.is_none_or(|suite| test.suite() == suite))
        };
        let mut found = rules[..count]
            .iter()
            .map(|fits| tests().filter(|test| fits(test.name())).collect::<Vec<_>>());
        found.find(|tests| !tests.is_empty()).unwrap_or_default()
    }

    fn split_suite<'a>(&self, typed: &'a str) -> (Option<&'a str>, &'a str) {
        if let Some((before, name)) = typed.split_once(" :: ") {
            // `FAIL: Suite :: name (1 of 2)`
            let counted = name
                .rsplit_once(" (")
                .filter(|(_, count)| count.contains(" of "));
            let suite = before.rsplit(": ").next().map(typed_suite);
            return (suite, counted.map_or(name, |(name, _)| name));
        }
        match typed.split_once(' ') {
            Some((suite, name)) if self.suites().contains(&suite) => (Some(suite), name),
            _ => (None, typed),
        }
    }

    /// The suites that it has results for, in order.
    pub fn suites(&self) -> Vec<&str> {
        let mut suites: Vec<_> = self.tests.iter().map(TestResult::suite).collect();
        suites.dedup();
        suites
    }

    /// The tests that make the run red.
    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| test.status().is_failure())
    }

    /// How many tests have each status.
    pub fn counts(&self) -> BTreeMap<Status, usize> {
        let mut counts = BTreeMap::new();
        for test in &self.tests {
            *counts.entry(test.status().clone()).or_default() += 1;
        }
        counts
    }

    /// How many tests were executed. A run with none is not a success.
    pub fn executed(&self) -> usize {
        let tests = self.tests.iter();
        tests.filter(|test| test.status().was_executed()).count()
    }
}

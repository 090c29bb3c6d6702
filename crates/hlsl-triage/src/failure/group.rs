use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::{Failure, Report, Stage, TestResult};

/// Tests that fail at one stage with one message, numbers aside.
#[derive(Clone, Debug)]
pub struct FailureGroup<'a> {
    stage: Stage,
    message: String,
    tests: Vec<&'a TestResult>,
}

impl<'a> FailureGroup<'a> {
    /// The stage that failed.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The first test's [message](crate::Failure::message).
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The tests, of which there is at least one.
    pub fn tests(&self) -> &[&'a TestResult] {
        &self.tests
    }
}

impl Failure {
    /// Whether the two would be in one [group](Report::failure_groups).
    pub fn is_like(&self, other: &Self) -> bool {
        self.stage == other.stage
            && without_numbers(&self.message) == without_numbers(&other.message)
    }
}

impl Report {
    /// The unexpected failures, by stage and then largest group first.
    /// Unexpected passes are not among them.
    pub fn failure_groups(&self) -> Vec<FailureGroup<'_>> {
        let mut groups = BTreeMap::new();
        for test in self.failures() {
            let Some(failure) = test.failure() else {
                continue;
            };
            let key = (failure.stage, without_numbers(&failure.message));
            let group = groups.entry(key).or_insert(FailureGroup {
                stage: failure.stage,
                message: failure.message,
                tests: Vec::new(),
            });
            group.tests.push(test);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|group| (group.stage, Reverse(group.tests.len())));
        groups
    }
}

/// Register and line numbers differ between tests that hit one bug. Digits
/// inside a name, as in `Texture2D`, stay.
fn without_numbers(message: &str) -> String {
    let words = message.split(|c: char| !c.is_alphanumeric() && c != '_');
    let names = words.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()));
    names.collect::<Vec<_>>().join(" ")
}

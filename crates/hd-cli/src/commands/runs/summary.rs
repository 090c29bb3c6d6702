//! A run's failures, grouped for reading.

use hlsl_triage::{FailureGroup, Report, Stage, Status, TestResult};

use super::wording::{self, fit, test_name};
use crate::output::{BAD, BOLD, DIM, WARN};

/// How much of each list is printed.
#[derive(Clone, Copy)]
pub struct Limits {
    pub groups_per_stage: usize,
    pub tests_per_group: usize,
    pub tests_per_list: usize,
}

impl Limits {
    /// After a run: a screen or two, however red it was.
    pub const BRIEF: Self = Self {
        groups_per_stage: 5,
        tests_per_group: 2,
        tests_per_list: 10,
    };
    pub const NONE: Self = Self {
        groups_per_stage: usize::MAX,
        tests_per_group: usize::MAX,
        tests_per_list: usize::MAX,
    };

    /// Ever briefer, for a summary that has to fit.
    pub fn ladder() -> impl Iterator<Item = Self> {
        let whole = Self {
            tests_per_list: Self::BRIEF.tests_per_list,
            ..Self::NONE
        };
        let steps = [(6, 6), (5, 3), (4, 3), (3, 2), (2, 1), (1, 0)];
        let steps = steps.map(|(groups_per_stage, tests_per_list)| Self {
            groups_per_stage,
            tests_per_group: 1,
            tests_per_list,
        });
        [whole, Self::BRIEF].into_iter().chain(steps)
    }
}

/// Sections that each end with a blank line.
pub fn failures(report: &Report, limits: Limits) -> String {
    let groups = report.failure_groups();
    let stages = groups.chunk_by(|a, b| a.stage() == b.stage());
    let mut text: String = stages.map(|groups| stage_section(groups, limits)).collect();

    let tests = || report.tests().iter();
    let unexpected = Vec::from_iter(tests().filter(|it| *it.status() == Status::XPass));
    if !unexpected.is_empty() {
        text += &format!("{BAD}Passed unexpectedly{BAD:#} ({})\n", unexpected.len());
        text += &(names(&unexpected, "  ", limits.tests_per_list) + "\n");
    }
    let imageless = Vec::from_iter(tests().filter(|it| wording::lacks_golden_images(it)));
    if !imageless.is_empty() {
        let count = imageless.len();
        text += &format!("{WARN}Skipped, because there are no golden images{WARN:#} ({count})\n");
        text += &names(&imageless, "  ", limits.tests_per_group);
        text += &format!("  {DIM}`hd setup --only golden` fetches them{DIM:#}\n\n");
    }
    text
}

fn stage_section(groups: &[FailureGroup], limits: Limits) -> String {
    let size = |all: &[FailureGroup]| all.iter().map(|it| it.tests().len()).sum::<usize>();
    let title = match groups[0].stage() {
        Stage::Unknown => "Failed at an unknown stage".into(),
        stage => format!("Failed at {stage}"),
    };
    let mut text = format!("{BAD}{title}{BAD:#} ({})\n", size(groups));
    let (shown, rest) = groups.split_at(groups.len().min(limits.groups_per_stage));
    for group in shown {
        let (count, message) = (group.tests().len(), fit(group.message(), 6));
        text += &format!("{count:>4}  {BOLD}{message}{BOLD:#}\n");
        // The count says that there are more.
        let named = &group.tests()[..count.min(limits.tests_per_group)];
        text += &names(named, "      ", usize::MAX);
    }
    if !rest.is_empty() {
        text += &format!("{:>4}  {DIM}with other messages{DIM:#}\n", size(rest));
    }
    text + "\n"
}

pub fn names(tests: &[&TestResult], indent: &str, most: usize) -> String {
    let line = |test: &&TestResult| format!("{indent}{}\n", test_name(test));
    limited(tests.iter().map(line), indent, most)
}

/// The first `most` entries, and how many more there are.
pub fn limited(
    entries: impl ExactSizeIterator<Item = String>,
    indent: &str,
    most: usize,
) -> String {
    // "and 1 more" would take the room of the one.
    match entries.len().saturating_sub(most) {
        0 | 1 => entries.collect(),
        more => {
            let last = format!("{indent}{DIM}and {more} more{DIM:#}\n");
            entries.take(most).chain([last]).collect()
        }
    }
}

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use serde::Serialize;

use crate::{Issue, Machine, Suite};

/// Which `XFAIL` lines to list. The default is all.
#[derive(Clone, Debug, Default)]
pub struct ListFilter {
    issue: Option<Issue>,
    machine: Option<Machine>,
}

impl ListFilter {
    /// Only those that cite `issue`.
    #[must_use]
    pub fn issue(mut self, issue: Issue) -> Self {
        self.issue = Some(issue);
        self
    }

    /// Only those that may hold on `machine`, in tests that may run there.
    #[must_use]
    pub fn on(mut self, machine: Machine) -> Self {
        self.machine = Some(machine);
        self
    }
}

/// The `XFAIL` lines that cite one issue, or none.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct IssueGroup {
    /// `None` for the lines that cite no issue.
    pub issue: Option<Issue>,
    /// In the suite's order.
    pub lines: Vec<ListedLine>,
}

/// One `XFAIL` line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ListedLine {
    /// The test's name.
    pub test: String,
    /// The test's path.
    pub file: Utf8PathBuf,
    /// From 1.
    pub line: usize,
    /// What follows the keyword.
    pub condition: String,
    /// The comment above it.
    pub comment: String,
    /// False when it depends on a feature of the machine that is not known.
    pub certain: bool,
}

impl Suite {
    /// The `XFAIL` lines by issue, with those that cite none last. A line that
    /// cites two is in both groups.
    pub fn list(&self, filter: &ListFilter) -> Vec<IssueGroup> {
        let mut groups: BTreeMap<_, Vec<ListedLine>> = BTreeMap::new();
        for test in self.tests() {
            for xfail in test.script().xfails() {
                let holds = match &filter.machine {
                    Some(machine)
                        if test.expectation(machine) == Some(crate::Expectation::Unresolved) =>
                    {
                        continue;
                    }
                    Some(machine) => machine.decide(&xfail.expr().and(&test.runs())),
                    None => Some(true),
                };
                let cited = xfail.issues().iter().map(Some);
                let issues = cited.chain(xfail.issues().is_empty().then_some(None));
                let wanted = |issue: &_| filter.issue.is_none() || *issue == filter.issue.as_ref();
                for issue in issues.filter(wanted).filter(|_| holds != Some(false)) {
                    groups
                        .entry((issue.is_none(), issue))
                        .or_default()
                        .push(ListedLine {
                            test: test.name().into(),
                            file: test.path().into(),
                            line: xfail.line(),
                            condition: xfail.text.clone(),
                            comment: xfail.comment().into(),
                            certain: holds.is_some(),
                        });
                }
            }
        }
        let groups = groups.into_iter().map(|((_, issue), lines)| IssueGroup {
            issue: issue.cloned(),
            lines,
        });
        groups.collect()
    }
}

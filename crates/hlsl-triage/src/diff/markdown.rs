//! What a change did to the tests, as a comment for its pull request.

use std::collections::BTreeSet;

use crate::markdown::{span, table};
use crate::{Change, ChangeKind, Diff, Setup, TestResult};

/// Of each table, which keeps the whole within what a GitHub comment takes.
const MOST_ROWS: usize = 40;
const MOST_MESSAGE_CHARS: usize = 160;

const SECTIONS: [(ChangeKind, &str); 6] = [
    (ChangeKind::Regressed, "Regressed"),
    (ChangeKind::Fixed, "Fixed"),
    (ChangeKind::Added, "Added"),
    (ChangeKind::Removed, "Removed"),
    (ChangeKind::NewlySkipped, "Newly skipped"),
    (ChangeKind::Changed, "Otherwise changed"),
];

impl Diff<'_> {
    /// A table for each kind of change and for the `flaky` tests, then both sides'
    /// commits and the device. It names no directory or branch.
    pub fn to_markdown(&self, before: &Setup, after: &Setup, flaky: &[TestResult]) -> String {
        let mut text = String::new();
        for (kind, title) in SECTIONS {
            let mut changes = Vec::from_iter(self.of_kind(kind));
            changes.sort_by_key(|it| !it.after().is_some_and(|it| it.status().is_failure()));
            text += &section(title, changes.into_iter().map(row).collect());
        }
        let flaky = flaky.iter().map(|it| {
            vec![
                name(it.suite(), it.name()),
                span(it.status().as_str()),
                cause(it),
            ]
        });
        text += &section("Flaky: the base fails too", flaky.collect());
        let (both, red) = (self.in_both(), self.still_failing());
        text + &format!("Tests on both sides: {both}; red on both: {red}.\n\n")
            + &setups(before, after)
    }
}

fn section(title: &str, rows: Vec<Vec<String>>) -> String {
    let (count, header) = (rows.len(), ["Test", "Status", "Cause"].map(String::from));
    let body = table(header.into(), rows.into_iter().take(MOST_ROWS));
    match count {
        0 => String::new(),
        1..=MOST_ROWS => format!("#### {title} ({count})\n\n{body}\n"),
        _ => format!(
            "#### {title} ({count})\n\n{body}\nand {} more\n\n",
            count - MOST_ROWS
        ),
    }
}

fn row(change: &Change) -> Vec<String> {
    let sides = [change.before(), change.after()].into_iter().flatten();
    let statuses = Vec::from_iter(sides.map(|it| span(it.status().as_str())));
    let cause = change.after().map(cause).unwrap_or_default();
    vec![
        name(change.suite(), change.name()),
        statuses.join(" → "),
        cause,
    ]
}

fn name(suite: &str, test: &str) -> String {
    span(&format!("{suite} {test}"))
}

fn cause(test: &TestResult) -> String {
    let failure = test.failure().filter(|_| test.status().is_failure());
    failure.map_or(String::new(), |it| {
        let message = String::from_iter(it.message().chars().take(MOST_MESSAGE_CHARS));
        format!("{}: {}", it.stage(), span(&message))
    })
}

fn setups(before: &Setup, after: &Setup) -> String {
    let commit = |setup: &Setup, kind: &str| {
        let checkout = setup.checkouts.get(kind)?;
        let is_edited = checkout.changes.as_ref().is_some_and(|it| !it.is_empty());
        let commit = span(checkout.commit.as_deref().unwrap_or("unknown"));
        Some(
            commit
                + if is_edited {
                    " with uncommitted changes"
                } else {
                    ""
                },
        )
    };
    let row = |what: &str, value: &dyn Fn(&Setup) -> Option<String>| {
        let values = [before, after].map(value);
        let cells = values.iter().map(|it| it.clone().unwrap_or_default());
        values
            .iter()
            .any(Option::is_some)
            .then(|| [what.into()].into_iter().chain(cells).collect())
    };
    let kinds = BTreeSet::from_iter(before.checkouts.keys().chain(after.checkouts.keys()));
    let commits = kinds
        .into_iter()
        .map(|kind| row(kind, &|it| commit(it, kind)));
    let version =
        |name: &String, setup: &Setup| setup.compilers.get(name)?.version.as_deref().map(span);
    let compilers = after
        .compilers
        .keys()
        .map(|name| row(&format!("{name} version"), &|it| version(name, it)));
    let device = row("device", &|it| it.device.as_deref().map(span));
    let rows = commits.chain(compilers).chain([device]).flatten();
    table(["", "Base", "This change"].map(String::from).into(), rows)
}

//! A diff of two runs, in text and in JSON.

use hlsl_triage::{Change, ChangeKind, Diff, Setup, SetupDifference, TestResult};
use serde_json::{Value, json};

use super::summary::limited;
use super::wording::fit;
use crate::output::{BAD, BOLD, DIM, GOOD, WARN};

/// Each kind with its JSON key and its heading.
const KINDS: [(ChangeKind, &str, &str); 6] = [
    (ChangeKind::Regressed, "regressed", "Regressed"),
    (ChangeKind::Fixed, "fixed", "Fixed"),
    (ChangeKind::NewlySkipped, "newly_skipped", "Newly skipped"),
    (ChangeKind::Changed, "changed", "Otherwise changed"),
    (ChangeKind::Added, "added", "Added"),
    (ChangeKind::Removed, "removed", "Removed or not run"),
];

pub fn json(diff: &Diff) -> Value {
    let entry = |change: &Change| {
        let failure = change.after().and_then(TestResult::failure);
        json!({
            "suite": change.suite(),
            "name": change.name(),
            "before": change.before().map(TestResult::status),
            "after": change.after().map(TestResult::status),
            "stage": failure.as_ref().map(|failure| failure.stage()),
            "message": failure.as_ref().map(|failure| failure.message()),
        })
    };
    let mut json = json!({ "in_both": diff.in_both(), "still_failing": diff.still_failing() });
    for (kind, key, _) in KINDS {
        json[key] = diff.of_kind(kind).map(entry).collect();
    }
    json
}

/// A section for each kind that `most` allows any entries, each ending with a
/// blank line.
pub fn sections(diff: &Diff, most: impl Fn(ChangeKind) -> usize) -> String {
    let mut text = String::new();
    for (kind, _, heading) in KINDS {
        let mut changes: Vec<_> = diff.of_kind(kind).collect();
        if changes.is_empty() || most(kind) == 0 {
            continue;
        }
        changes.sort_by_key(|change| !is_red(change));
        let style = match kind {
            ChangeKind::Regressed => BAD,
            ChangeKind::Fixed => GOOD.bold(),
            ChangeKind::NewlySkipped => WARN.bold(),
            _ => BOLD,
        };
        text += &format!("{style}{heading}{style:#} ({})\n", changes.len());
        text += &(limited(changes.into_iter().map(entry), "  ", most(kind)) + "\n");
    }
    text
}

/// `2 regressed, 0 fixed, 5 still failing`.
pub fn tally(diff: &Diff) -> String {
    let (regressed, fixed) = (diff.regressed().count(), diff.fixed().count());
    let style = if regressed > 0 { BAD } else { GOOD };
    let mut text = format!("{style}{regressed} regressed{style:#}, {fixed} fixed");
    let of_kind = |kind| diff.of_kind(kind).count();
    for (count, what) in [
        (diff.new_failures().count(), "failing and not run before"),
        (
            of_kind(ChangeKind::Added) - diff.new_failures().count(),
            "added",
        ),
        (of_kind(ChangeKind::NewlySkipped), "newly skipped"),
        (of_kind(ChangeKind::Changed), "otherwise changed"),
        (diff.still_failing(), "still failing"),
        (of_kind(ChangeKind::Removed), "not run"),
    ] {
        if count > 0 {
            text += &format!(", {count} {what}");
        }
    }
    text
}

/// Empty unless both are known.
pub fn setup_differences(before: Option<&Setup>, after: Option<&Setup>) -> Vec<SetupDifference> {
    (before.zip(after)).map_or(Vec::new(), |(before, after)| before.differences(after))
}

pub fn setup_section(differences: &[SetupDifference], most: usize) -> String {
    if differences.is_empty() {
        return String::new();
    }
    let entries = differences.iter().map(|it @ SetupDifference { what, .. }| {
        let [before, after] = [&it.before, &it.after].map(|it| it.as_deref().unwrap_or("none"));
        match what.len() + before.len() + after.len() > 70 {
            true => format!("  {what}\n    - {before}\n    + {after}\n"),
            false => format!("  {what}: {before} -> {after}\n"),
        }
    });
    let entries = limited(entries, "  ", most);
    format!("{BOLD}The set-ups differ{BOLD:#}\n{entries}\n")
}

fn is_red(change: &Change) -> bool {
    change.after().is_some_and(|it| it.status().is_failure())
}

fn entry(change: &Change) -> String {
    let sides = [change.before(), change.after()].into_iter().flatten();
    let statuses: Vec<_> = sides.map(|test| test.status().as_str()).collect();
    let statuses = statuses.join(" -> ");
    let (suite, name) = (change.suite(), change.name());
    let mut text = format!("  {suite} {name}  {DIM}{statuses}{DIM:#}\n");
    let failure = change.after().and_then(TestResult::failure);
    if let Some(failure) = failure.filter(|_| is_red(change)) {
        let cause = format!("{}: {}", failure.stage(), failure.message());
        text += &format!("      {}\n", fit(&cause, 6));
    }
    text
}

//! What `hd ls --status` adds.

use hlsl_engine::{Activity, LastRun, Verdict};
use hlsl_worktree::Standing;
use serde_json::{Value, json};

use crate::output::{BAD, DIM, GOOD, WARN};

pub fn json(
    Activity {
        standing, last_run, ..
    }: &Activity,
) -> Value {
    let last_run = last_run.as_ref().map(|it| {
        json!({
            "id": it.run.id(),
            "verdict": word(&it.verdict),
            "baseline": it.run.excused_by(),
            "executed": it.executed,
            "failed": it.failed,
            "applies": it.outdated_because.is_none(),
            "outdated_because": it.outdated_because,
        })
    });
    json!({
        "commit": standing.content.commit(),
        "base": standing.base,
        "ahead": standing.ahead_behind.map(|(ahead, _)| ahead),
        "behind": standing.ahead_behind.map(|(_, behind)| behind),
        "changed": standing.content.changed_files().len(),
        "untracked": standing.untracked.len(),
        "pull_request": standing.pull_request,
        "last_run": last_run,
    })
}

pub fn lines(activity: &Activity) -> impl Iterator<Item = String> {
    let last_run = activity.last_run.as_ref().map(run_line);
    [git_line(&activity.standing)].into_iter().chain(last_run)
}

fn git_line(standing: &Standing) -> String {
    let mut parts = Vec::from_iter(
        standing
            .pull_request
            .map(|it| format!("pull request #{it}")),
    );
    parts.extend(
        standing
            .base
            .as_ref()
            .map(|base| match standing.ahead_behind {
                Some((0, 0)) => format!("{DIM}at {base}{DIM:#}"),
                Some((ahead, 0)) => format!("{ahead} ahead of {base}"),
                Some((0, behind)) => format!("{behind} behind {base}"),
                Some((ahead, behind)) => format!("{ahead} ahead, {behind} behind {base}"),
                None => format!("too shallow to compare with {base}"),
            }),
    );
    let counts = [
        (standing.content.changed_files().len(), "changed"),
        (standing.untracked.len(), "untracked"),
    ];
    let files = counts.iter().filter(|(count, _)| *count > 0);
    let files = Vec::from_iter(files.map(|(count, what)| format!("{count} {what}")));
    parts.push(match files.is_empty() {
        true => format!("{DIM}clean{DIM:#}"),
        false => format!("{WARN}{}{WARN:#}", files.join(", ")),
    });
    parts.join("; ")
}

fn run_line(last: &LastRun) -> String {
    let (id, word, executed) = (last.run.id(), word(&last.verdict), last.executed);
    let (style, count) = match last.verdict {
        Verdict::Passed => match last.run.excused_by() {
            Some(baseline) => (GOOD, format!("against {baseline}")),
            None => (GOOD, format!("{executed} executed")),
        },
        _ => (BAD, format!("{} of {executed} failing", last.failed)),
    };
    match &last.outdated_because {
        None => format!("run {id} {style}{word}{style:#} ({count}), and still applies"),
        Some(why) => format!("{DIM}run {id} {word} ({count}), but {why}{DIM:#}"),
    }
}

fn word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Inconclusive(_) => "inconclusive",
        _ => "failed",
    }
}

//! What HEAD's reflog says of its commits. It only ever excuses one, so an
//! entry that is not understood leads to a refusal, not to a loss.

use std::collections::BTreeSet;

/// Oldest first.
pub(super) struct Reflog(Vec<Entry>);

struct Entry {
    commit: String,
    /// Such as `commit (amend)` or `pull --rebase (pick)`.
    action: String,
}

impl Reflog {
    /// From `git log -g --format='%H %gs'`.
    pub(super) fn parse(log: &str) -> Self {
        let entry = |line: &str| {
            let (commit, subject) = line.split_once(' ').unwrap_or((line, ""));
            let action = subject.split(": ").next().unwrap_or_default();
            Entry {
                commit: commit.into(),
                action: action.into(),
            }
        };
        Self(log.lines().rev().map(entry).collect())
    }

    /// The commits that were only steps of a rebase that was then finished on
    /// a branch, or aborted: each half of a squash, say. The branch's reflog
    /// has what they were made from.
    pub(super) fn drafts(&self) -> BTreeSet<&str> {
        let (mut steps, mut pending) = (BTreeSet::new(), None);
        for (index, entry) in self.0.iter().enumerate() {
            let next = self.0.get(index + 1);
            let is_amended = next.is_some_and(|next| next.action == "commit (amend)");
            let is_rebase = ["rebase", "pull"]
                .iter()
                .any(|it| entry.action.starts_with(it));
            if entry.action.ends_with(" (start)") {
                pending = Some(Vec::new());
            } else if entry.action.ends_with(" (finish)") || entry.action.ends_with(" (abort)") {
                steps.extend(pending.take().into_iter().flatten());
            } else if let Some(pending) = pending.as_mut().filter(|_| is_rebase || is_amended) {
                pending.push(index);
            }
        }
        let commits = |are_steps| -> BTreeSet<&str> {
            let entries = self.0.iter().enumerate();
            let entries = entries.filter(|(index, _)| steps.contains(index) == are_steps);
            entries.map(|(_, entry)| entry.commit.as_str()).collect()
        };
        &commits(true) - &commits(false)
    }

    /// Whether HEAD came to `commit` other than by moving to an existing one.
    pub(super) fn made(&self, commit: &str) -> bool {
        let only_moves = |it: &Entry| ["", "checkout", "clone", "reset"].contains(&&*it.action);
        self.0
            .iter()
            .any(|it| it.commit == commit && !only_moves(it))
    }

    pub(super) fn visited(&self) -> Vec<String> {
        let commits = self.0.iter().map(|entry| entry.commit.clone());
        commits.filter(|commit| !self.made(commit)).collect()
    }

    /// Where HEAD was when the repository was cloned.
    pub(super) fn cloned(&self) -> Option<String> {
        let first = self.0.first().filter(|entry| entry.action == "clone");
        first.map(|entry| entry.commit.clone())
    }
}

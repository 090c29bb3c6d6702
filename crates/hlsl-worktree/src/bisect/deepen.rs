//! Fetches what a shallow clone lacks of a range of commits.

use super::CommitRange;
use super::range::{History, is_hex};
use crate::change::remote;
use crate::{RepoLock, Result, Worktree};

/// The first deepening, in commits. Each later one doubles.
const FIRST_DEEPENING: u32 = 64;

/// No remote can be asked about an abbreviated id. The search for one stops
/// here, so that a slip of the finger does not fetch all of LLVM.
const BLIND_DEEPENING: u32 = 8192;

impl RepoLock<'_> {
    /// The range from `good` to `bad`, fetching what it lacks and little more.
    /// No branch, tag or `FETCH_HEAD` changes. `on_deepen` is told by how many
    /// commits, before each deepening.
    pub fn fetch_commit_range(
        &self,
        worktree: &Worktree,
        good: &str,
        bad: &str,
        mut on_deepen: impl FnMut(u32),
    ) -> Result<CommitRange> {
        let history = History::of(worktree, self.writer.env)?;
        let (bad, good) = (
            self.fetch_named(&history, bad)?,
            self.fetch_named(&history, good)?,
        );
        let mut count = FIRST_DEEPENING;
        loop {
            if let Some(range) = history.range(&good, &bad)? {
                return Ok(range);
            }
            let before = history.boundary();
            let is_blind = [&good, &bad]
                .iter()
                .any(|end| history.commit(split(end).0).is_none());
            if !(before.is_empty() || (is_blind && count > BLIND_DEEPENING)) {
                on_deepen(count);
                self.deepen(&history, [&good, &bad], count)?;
            }
            if history.boundary() == before {
                return Err(history.gap(&good, &bad));
            }
            count = count.saturating_mul(2).min(1 << 30);
        }
    }

    /// Fetches the one commit that a remote's tag or branch, or a full id,
    /// names, and returns `revision` in terms of its id.
    fn fetch_named(&self, history: &History, revision: &str) -> Result<String> {
        let (name, steps_back) = split(revision);
        if history.commit(name).is_some() || history.commit(revision).is_some() {
            return Ok(revision.into());
        }
        let depth = (!history.boundary().is_empty()).then_some("--depth=1");
        let is_interrupted = || self.writer.observer.is_interrupted();
        for remote in history.remotes()? {
            let short = name.strip_prefix(&format!("{remote}/")).unwrap_or(name);
            let refs = [
                format!("refs/tags/{short}^{{}}"),
                format!("refs/tags/{short}"),
                format!("refs/heads/{short}"),
            ];
            let ask = ["ls-remote", "--", &remote, &refs[0], &refs[1], &refs[2]];
            let listed = history.git.until(&is_interrupted).read(ask)?;
            let id_of = |name| {
                listed
                    .lines()
                    .find_map(|line| line.strip_suffix(&format!("\t{name}")))
            };
            let is_full_id = is_hex(name) && matches!(name.len(), 40 | 64);
            let Some(id) = refs.iter().find_map(id_of).or(is_full_id.then_some(name)) else {
                continue;
            };
            // A depth would cut off the history of a commit that is here.
            let fetched = history
                .commit(id)
                .map_or_else(|| self.fetch(history, depth, &remote, &[id]), |_| Ok(()));
            match fetched {
                Ok(()) => return Ok(format!("{id}{steps_back}")),
                Err(_) if is_full_id && !is_interrupted() => {}
                Err(error) => return Err(error),
            }
        }
        if is_hex(name) && (4..40).contains(&name.len()) {
            return Ok(revision.into());
        }
        Err(history.unknown(revision))
    }

    /// Asks for the oldest commits that are here, not for a branch, so that
    /// nothing newer comes along.
    fn deepen(&self, history: &History, ends: [&str; 2], count: u32) -> Result<()> {
        let tips = ends.map(|end| history.commit(split(end).0).unwrap_or("HEAD".into()));
        let oldest = history
            .git
            .read(["rev-list", "--max-parents=0", &tips[0], &tips[1], "--"])?;
        let boundary = history.boundary();
        let wanted: Vec<&str> = oldest.lines().filter(|id| boundary.contains(*id)).collect();
        let mut first_failure = None;
        for remote in history.remotes()?.iter().filter(|_| !wanted.is_empty()) {
            match self.fetch(history, Some(&format!("--deepen={count}")), remote, &wanted) {
                Ok(()) => return Ok(()),
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        first_failure.map_or(Ok(()), Err)
    }

    fn fetch(
        &self,
        history: &History,
        depth: Option<&str>,
        remote: &str,
        ids: &[&str],
    ) -> Result<()> {
        let fetch = [
            "fetch",
            "--progress",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-auto-gc",
            "--no-recurse-submodules",
        ];
        let args = fetch.into_iter().chain(depth).chain(["--", remote]);
        let args: Vec<&str> = args.chain(ids.iter().copied()).collect();
        remote::fetch(&self.writer, &history.worktree.path, &args)
    }
}

/// `main` and `~3` for `main~3`.
fn split(revision: &str) -> (&str, &str) {
    let is_step = |c: char| c.is_ascii_digit() || c == '~' || c == '^';
    let start = revision.find(['~', '^']);
    let start = start.filter(|&start| revision[start..].chars().all(is_step));
    revision.split_at(start.unwrap_or(revision.len()))
}

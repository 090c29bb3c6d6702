//! The commits between two revisions, fetched if a shallow clone lacks them.

use std::collections::HashSet;

use hlsl_fs::Environment;

use crate::git::Git;
use crate::{Error, Result, Worktree};

/// The first deepening, in commits. Each later one doubles.
const FIRST_DEEPENING: u32 = 64;

/// No remote can be asked about an abbreviated id. The search for one stops
/// here, so that a slip of the finger does not fetch all of LLVM.
const BLIND_DEEPENING: u32 = 8192;

/// The commits that lead from a good revision to a bad one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommitRange {
    /// The good revision's commit.
    pub good: String,
    /// Where the range starts: `good`, or where the bad revision forked from it.
    pub base: String,
    /// Each commit after `base` with its parents, children first. The first is
    /// the bad revision's, and there is at least that one.
    pub commits: Vec<(String, Vec<String>)>,
}

impl Worktree {
    /// The range from `good` to `bad`, or `None` when it would take fetching.
    pub fn commit_range(
        &self,
        good: &str,
        bad: &str,
        env: &Environment,
    ) -> Result<Option<CommitRange>> {
        let history = History::of(self, env)?;
        let range = history.range(good, bad)?;
        if range.is_none() && history.remotes()?.is_empty() {
            return Err(history.gap(good, bad));
        }
        Ok(range)
    }

    /// The range from `good` to `bad`, fetching what it lacks and little more.
    /// No branch, tag or `FETCH_HEAD` changes. `on_deepen` is told by how many
    /// commits, before each deepening.
    pub fn fetch_commit_range(
        &self,
        good: &str,
        bad: &str,
        env: &Environment,
        mut on_deepen: impl FnMut(u32),
    ) -> Result<CommitRange> {
        let history = History::of(self, env)?;
        let (near, far) = (history.fetch_named(bad)?, history.fetch_named(good)?);
        let mut count = FIRST_DEEPENING;
        loop {
            if let Some(range) = history.range(&far, &near)? {
                return Ok(range);
            }
            let before = history.boundary();
            let is_blind = [&far, &near]
                .iter()
                .any(|end| history.commit(split(end).0).is_none());
            if !(before.is_empty() || (is_blind && count > BLIND_DEEPENING)) {
                on_deepen(count);
                history.deepen([&far, &near], count)?;
            }
            if history.boundary() == before {
                return Err(history.gap(&far, &near));
            }
            count = count.saturating_mul(2).min(1 << 30);
        }
    }

    /// The first line of a commit's message.
    pub fn commit_subject(&self, commit: &str, env: &Environment) -> Result<String> {
        let show = [
            "rev-list",
            "-1",
            "--no-commit-header",
            "--format=%s",
            "--end-of-options",
            commit,
            "--",
        ];
        self.run_git(&show, env)
    }
}

struct History<'a> {
    worktree: &'a Worktree,
    git: Git<'a>,
}

impl<'a> History<'a> {
    fn of(worktree: &'a Worktree, env: &'a Environment) -> Result<Self> {
        worktree.require_sound()?;
        let git = Git::new(&worktree.path, env);
        Ok(Self { worktree, git })
    }

    fn commit(&self, revision: &str) -> Option<String> {
        // Two steps, since `:/text^{commit}` would search for the suffix too.
        let verify = |name: &str| {
            self.git
                .read(["rev-parse", "--verify", "--end-of-options", name])
                .ok()
        };
        let object = verify(revision).filter(|id| is_hex(id))?;
        verify(&format!("{object}^{{commit}}"))
    }

    /// The commits whose parents a shallow clone lacks.
    fn boundary(&self) -> HashSet<String> {
        let shallow = std::fs::read_to_string(self.worktree.common_dir.join("shallow"));
        shallow
            .unwrap_or_default()
            .lines()
            .map(Into::into)
            .collect()
    }

    fn range(&self, good: &str, bad: &str) -> Result<Option<CommitRange>> {
        let (Some(good), Some(bad)) = (self.commit(good), self.commit(bad)) else {
            return Ok(None);
        };
        let Ok(base) = self.git.read(["merge-base", &good, &bad]) else {
            return Ok(None);
        };
        if base == bad {
            return Err(Error::BackwardRange { good, bad });
        }
        let list = [
            "rev-list",
            "--topo-order",
            "--parents",
            &bad,
            "--not",
            &base,
            "--",
        ];
        let list = self.git.read(list)?;
        let commits = list.lines().filter_map(|line| {
            let mut ids = line.split(' ').map(String::from);
            Some((ids.next()?, ids.collect()))
        });
        let commits: Vec<(String, _)> = commits.collect();
        // A merged branch may still be cut short.
        let boundary = self.boundary();
        let is_whole = !commits.iter().any(|(id, _)| boundary.contains(id));
        Ok(is_whole.then_some(CommitRange {
            good,
            base,
            commits,
        }))
    }

    /// Why there is no range.
    fn gap(&self, good: &str, bad: &str) -> Error {
        match [bad, good]
            .into_iter()
            .find(|end| self.commit(end).is_none())
        {
            Some(revision) => self.unknown(revision),
            None => Error::NoRange {
                good: good.into(),
                bad: bad.into(),
            },
        }
    }

    fn unknown(&self, revision: &str) -> Error {
        Error::NoSuchCommit {
            revision: revision.into(),
            path: self.worktree.path.clone(),
        }
    }

    /// `origin` first.
    fn remotes(&self) -> Result<Vec<String>> {
        let mut remotes: Vec<String> = self.git.read(["remote"])?.lines().map(Into::into).collect();
        remotes.sort_by_key(|remote| remote != "origin");
        Ok(remotes)
    }

    /// Fetches the one commit that a remote's tag or branch, or a full id,
    /// names, and returns `revision` in terms of its id.
    fn fetch_named(&self, revision: &str) -> Result<String> {
        let (name, steps_back) = split(revision);
        if self.commit(name).is_some() || self.commit(revision).is_some() {
            return Ok(revision.into());
        }
        let depth = (!self.boundary().is_empty()).then_some("--depth=1");
        for remote in self.remotes()? {
            let short = name.strip_prefix(&format!("{remote}/")).unwrap_or(name);
            let refs = [
                format!("refs/tags/{short}^{{}}"),
                format!("refs/tags/{short}"),
                format!("refs/heads/{short}"),
            ];
            let ask = ["ls-remote", "--", &remote, &refs[0], &refs[1], &refs[2]];
            let listed = self.git.read(ask)?;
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
            let fetched = self
                .commit(id)
                .map_or_else(|| self.fetch(depth, &remote, &[id]), |_| Ok(()));
            match fetched {
                Ok(()) => return Ok(format!("{id}{steps_back}")),
                Err(_) if is_full_id => {}
                Err(error) => return Err(error),
            }
        }
        if is_hex(name) && (4..40).contains(&name.len()) {
            return Ok(revision.into());
        }
        Err(self.unknown(revision))
    }

    /// Asks for the oldest commits that are here, not for a branch, so that
    /// nothing newer comes along.
    fn deepen(&self, ends: [&str; 2], count: u32) -> Result<()> {
        let tips = ends.map(|end| self.commit(split(end).0).unwrap_or("HEAD".into()));
        let oldest = self
            .git
            .read(["rev-list", "--max-parents=0", &tips[0], &tips[1], "--"])?;
        let boundary = self.boundary();
        let wanted: Vec<&str> = oldest.lines().filter(|id| boundary.contains(*id)).collect();
        let mut first_failure = None;
        for remote in self.remotes()?.iter().filter(|_| !wanted.is_empty()) {
            match self.fetch(Some(&format!("--deepen={count}")), remote, &wanted) {
                Ok(()) => return Ok(()),
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        first_failure.map_or(Ok(()), Err)
    }

    fn fetch(&self, depth: Option<&str>, remote: &str, ids: &[&str]) -> Result<()> {
        let fetch = [
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-auto-gc",
            "--no-recurse-submodules",
        ];
        let args = fetch.into_iter().chain(depth).chain(["--", remote]);
        self.git.read(args.chain(ids.iter().copied())).map(drop)
    }
}

/// `main` and `~3` for `main~3`.
fn split(revision: &str) -> (&str, &str) {
    let is_step = |c: char| c.is_ascii_digit() || c == '~' || c == '^';
    let start = revision.find(['~', '^']);
    let start = start.filter(|&start| revision[start..].chars().all(is_step));
    revision.split_at(start.unwrap_or(revision.len()))
}

fn is_hex(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_hexdigit())
}

//! The commits between two revisions.

use std::collections::HashSet;

use hlsl_fs::Environment;

use crate::git::Git;
use crate::{Error, Result, Worktree};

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

pub(super) struct History<'a> {
    pub worktree: &'a Worktree,
    pub git: Git<'a>,
}

impl<'a> History<'a> {
    pub(super) fn of(worktree: &'a Worktree, env: &'a Environment) -> Result<Self> {
        worktree.require_sound()?;
        let git = Git::new(&worktree.path, env);
        Ok(Self { worktree, git })
    }

    pub(super) fn commit(&self, revision: &str) -> Option<String> {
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
    pub(super) fn boundary(&self) -> HashSet<String> {
        let shallow = std::fs::read_to_string(self.worktree.common_dir.join("shallow"));
        shallow
            .unwrap_or_default()
            .lines()
            .map(Into::into)
            .collect()
    }

    pub(super) fn range(&self, good: &str, bad: &str) -> Result<Option<CommitRange>> {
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
    pub(super) fn gap(&self, good: &str, bad: &str) -> Error {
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

    pub(super) fn unknown(&self, revision: &str) -> Error {
        Error::NoSuchCommit {
            revision: revision.into(),
            path: self.worktree.path.clone(),
        }
    }

    /// `origin` first.
    pub(super) fn remotes(&self) -> Result<Vec<String>> {
        let mut remotes: Vec<String> = self.git.read(["remote"])?.lines().map(Into::into).collect();
        remotes.sort_by_key(|remote| remote != "origin");
        Ok(remotes)
    }
}

pub(super) fn is_hex(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_hexdigit())
}

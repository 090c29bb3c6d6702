//! Where a worktree's commits start.

use hlsl_fs::Environment;
use hlsl_process::CancelToken;

use crate::change::shallow::{Fork, ShallowClone};
use crate::git::Git;
use crate::remotes::Remotes;
use crate::{Error, RepoLock, Result, Workspace, Worktree};

impl Worktree {
    /// The full id of the newest commit that HEAD shares with `reference`.
    ///
    /// `origin/BRANCH` also stands for that branch of the [upstream
    /// remote](Self::upstream_remote), and the newer of the two bases is given. A
    /// fork's `main` mostly lags, and its base would count upstream's commits as this
    /// worktree's. `refs/remotes/origin/BRANCH`, like all else, is read as git reads it.
    ///
    /// No ref is fetched or moved. A shallow clone is deepened as far as the base,
    /// under the repositories' lock; whoever holds that calls [`RepoLock::merge_base`].
    /// Fails with [`Error::NoSuchRef`] or [`Error::NoMergeBase`].
    pub fn merge_base(
        &self,
        reference: &str,
        env: &Environment,
        cancel: &CancelToken,
    ) -> Result<String> {
        let tips = self.commits_meant(reference, env)?;
        let fork = Fork::find(self, &self.head(env)?, &tips, env)?;
        if fork.is_settled() {
            return self.require_base(fork, reference);
        }
        let workspace = Workspace::discover(&self.path, env)?;
        let holder = format!("the deepening of {}", self.name);
        let lock = workspace.lock_repositories(&holder, cancel)?;
        lock.merge_base(self, reference)
    }

    /// Whether [`Self::merge_base`] knows `reference`. Fetches nothing.
    pub fn has_ref(&self, reference: &str, env: &Environment) -> Result<bool> {
        match self.commits_meant(reference, env) {
            Err(Error::NoSuchRef { .. }) => Ok(false),
            commits => commits.map(|_| true),
        }
    }

    /// The full name of the ref that work is merged into: upstream's default branch
    /// as it was last fetched, else another remote's, else the local one.
    pub fn default_branch(&self, env: &Environment) -> Result<Option<String>> {
        let git = Git::new(&self.path, env);
        Remotes::of(git)?.default_branch(git)
    }

    /// Whether a tracked file in the directory `part` is other than at `commit`.
    pub fn differs_in(&self, part: &str, commit: &str, env: &Environment) -> Result<bool> {
        let names = Git::new(&self.path, env).read(["diff", "--name-only", commit, "--", part])?;
        Ok(!names.is_empty())
    }

    fn commits_meant(&self, reference: &str, env: &Environment) -> Result<Vec<String>> {
        self.require_sound()?;
        let git = Git::new(&self.path, env);
        let mut commits = Vec::from_iter(git.commit(reference)?);
        // `origin/main~3` counts from one particular commit.
        let is_plain = |branch: &&str| !branch.contains(['~', '^', '@', ':']);
        if let Some(branch) = reference.strip_prefix("origin/").filter(is_plain)
            && let Some(upstream) = Remotes::of(git)?.upstream()
            && upstream != "origin"
        {
            commits.extend(git.commit(&format!("refs/remotes/{upstream}/{branch}"))?);
        }
        if commits.is_empty() {
            let (reference, path) = (reference.into(), self.path.clone());
            return Err(Error::NoSuchRef { reference, path });
        }
        Ok(commits)
    }

    fn require_base(&self, fork: Fork, reference: &str) -> Result<String> {
        fork.base.ok_or_else(|| Error::NoMergeBase {
            reference: reference.into(),
            path: self.path.clone(),
        })
    }
}

impl RepoLock<'_> {
    /// As [`Worktree::merge_base`], with git's progress going to the observer.
    pub fn merge_base(&self, worktree: &Worktree, reference: &str) -> Result<String> {
        let (writer, env) = (&self.writer, self.writer.env);
        let tips = worktree.commits_meant(reference, env)?;
        let fork = ShallowClone { writer, worktree }.connect(&worktree.head(env)?, &tips)?;
        worktree.require_base(fork, reference)
    }
}

//! Keeps a branch at a pull request's head, through pushes and force-pushes.

use hlsl_fs::Environment;

use super::pull::PullHead;
use super::switch;
use crate::git::Git;
use crate::pull_request::Tracking;
use crate::{Effect, Error, Plan, Result, Worktree};

/// The branch's setting for the head that was last taken. After a force-push, it
/// alone tells the author's old commits from the user's.
const LAST_HEAD: &str = "hdPullHead";

/// A branch that is to follow a pull request.
#[derive(Clone)]
pub(super) struct Follower {
    pub head: PullHead,
    branch: String,
    source: Worktree,
    /// The worktree that has the branch already.
    worktree: Option<Worktree>,
    /// Where the branch is, if it exists.
    tip: Option<String>,
    is_tracking: bool,
    last_head: Option<String>,
    /// Where the branch is to be: at the head, or at the user's commits on top of it.
    pub target: String,
}

impl Follower {
    /// Refuses what can be seen before the fetch.
    pub(super) fn new(
        head: PullHead,
        branch: &str,
        (source, worktree): (&Worktree, Option<&Worktree>),
        env: &Environment,
    ) -> Result<Self> {
        let git = Git::new(&source.path, env);
        let tip = git.commit(&format!("refs/heads/{branch}"))?;
        let tracking = Tracking::of(git, branch)?.filter(|_| tip.is_some());
        // A finished review leaves its branch behind, and the next may have the name.
        let is_free = |it: &Tracking| it.pull_request().is_some() && worktree.is_none();
        if let Some(other) = tracking
            .as_ref()
            .filter(|it| **it != head.tracking && !is_free(it))
        {
            return Err(other.refusal(branch, source.kind));
        }
        if branch == head.default_branch {
            let merge = format!("refs/heads/{branch}");
            return Err(Tracking {
                merge,
                ..head.tracking
            }
            .refusal(branch, source.kind));
        }
        let mut follower = Self {
            target: head.commit.clone(),
            is_tracking: tracking.as_ref() == Some(&head.tracking),
            head,
            branch: branch.into(),
            source: source.clone(),
            worktree: worktree.cloned(),
            tip,
            last_head: git.config(&format!("branch.{branch}.{LAST_HEAD}"))?,
        };
        let is_fetched = git.has_commit(&follower.target)?;
        if is_fetched && let Some(tip) = follower.own_commits_on_top(git)? {
            follower.target = tip;
        }
        match is_fetched {
            true => follower.check(env)?,
            false => follower.check_edits(env)?,
        }
        Ok(follower)
    }

    /// The tip, if it is the head plus the user's commits, and none that a force-push
    /// has dropped.
    fn own_commits_on_top(&self, git: Git) -> Result<Option<String>> {
        let (Some(tip), Some(last), head) = (&self.tip, &self.last_head, &self.head.commit) else {
            return Ok(None);
        };
        let has_dropped = git.is_ancestor(last, tip)? && !git.is_ancestor(last, head)?;
        let is_on_top = git.is_ancestor(head, tip)? && !git.is_ancestor(tip, last)?;
        Ok((is_on_top && !has_dropped).then(|| tip.clone()))
    }

    /// Where the branch moves from, if it exists and moves.
    fn from(&self) -> Option<&str> {
        self.tip.as_deref().filter(|tip| *tip != self.target)
    }

    pub(super) fn exists(&self) -> bool {
        self.tip.is_some()
    }

    fn check_edits(&self, env: &Environment) -> Result<()> {
        let Some(worktree) = self.worktree.as_ref().filter(|_| self.from().is_some()) else {
            return Ok(());
        };
        let path = worktree.path.clone();
        if let Some(operation) = worktree.operation_in_progress() {
            return Err(Error::InProgress { path, operation });
        }
        match switch::edits(&path, env)? {
            none if none.is_empty() => Ok(()),
            files => Err(Error::Uncommitted { path, files }),
        }
    }

    /// Refuses if the move would lose anything. Needs the head to be here.
    fn check(&self, env: &Environment) -> Result<()> {
        let Some(from) = self.from() else {
            return Ok(());
        };
        self.check_edits(env)?;
        let checkout = self.worktree.as_ref().unwrap_or(&self.source);
        let (git, path) = (Git::new(&checkout.path, env), checkout.path.clone());
        let (own, not_own) = (self.full_name(), format!("--exclude={}", self.branch));
        let list = ["rev-list", "--ignore-missing", "--oneline", &own, "--not"];
        let held = [&self.target, &not_own, "--branches", "--tags", "--remotes"];
        let list = list
            .into_iter()
            .chain(held)
            .chain(self.last_head.as_deref());
        let commits = Vec::from_iter(git.read(list.chain(["--"]))?.lines().map(String::from));
        if !commits.is_empty() {
            let branch = self.branch.clone();
            return Err(Error::OwnCommits {
                path,
                branch,
                commits,
            });
        }
        if self.worktree.is_none() {
            return Ok(());
        }
        match switch::in_the_way(&path, (from, &self.target), env)? {
            none if none.is_empty() => Ok(()),
            files => Err(Error::Uncommitted { path, files }),
        }
    }

    fn full_name(&self) -> String {
        format!("refs/heads/{}", self.branch)
    }

    /// Comes after every fetch and before any move, so that a pair moves together.
    pub(super) fn plan_check(&self, plan: &mut Plan) {
        if self.from().is_some() {
            let (this, directory) = (self.clone(), self.source.kind.directory());
            let reason = format!(
                "check that {} of {directory} has no work to lose",
                self.branch
            );
            plan.step(reason, move |writer| this.check(writer.env));
        }
    }

    /// Moves a branch that exists.
    pub(super) fn plan_move(&self, plan: &mut Plan) {
        let request = &self.head.request;
        let Some(from) = self.from().map(String::from) else {
            let on_top = match self.target == self.head.commit {
                true => format!("at the head of {request}"),
                false => format!("at your commits on top of {request}"),
            };
            match &self.worktree {
                Some(worktree) => plan.leave(&worktree.path, format!("it is {on_top}")),
                None if self.exists() => plan.note(format!("{} is {on_top}", self.branch)),
                None => {}
            }
            return;
        };
        let reason = format!("move {} to the head of {request}", self.branch);
        let Some(worktree) = &self.worktree else {
            let (name, to, source) = (self.full_name(), self.target.clone(), &self.source.path);
            let update = ["update-ref", "-m", "hd: pull request", &name, &to, &from];
            let step = plan.change(reason, source, &update);
            let source = source.clone();
            return step
                .undone_by(move |it| it.change(&source, &["update-ref", &name, &from, &to]));
        };
        plan.affected.push(worktree.clone());
        let (this, path, old) = (self.clone(), worktree.path.clone(), from.clone());
        let step = plan.step(reason, move |writer| {
            // The user may have gone on working, or to another branch, meanwhile.
            this.check(writer.env)?;
            if writer.git(&path).ask(["symbolic-ref", "HEAD"])? != Some(this.full_name()) {
                return Err(Error::Occupied { path });
            }
            switch::files(
                writer,
                &path,
                &["checkout", "-B", &this.branch],
                &this.target,
            )?;
            switch::align_submodules(writer, &path, &old)
        });
        let (path, old, to) = (worktree.path.clone(), from.clone(), self.target.clone());
        step.reports(&path, Effect::Updated { from, to });
        step.undone_by(move |writer| switch::back(writer, &path, &old));
    }

    /// Notes what the branch follows, once it is there.
    pub(super) fn plan_record(&self, plan: &mut Plan) {
        let (this, request) = (self.clone(), &self.head.request);
        if self.is_tracking && self.last_head.as_ref() == Some(&self.head.commit) {
            return;
        }
        let (source, branch) = (self.source.path.clone(), self.branch.clone());
        let key = move |name: &str| format!("branch.{branch}.{name}");
        let last_key = key(LAST_HEAD);
        let step = plan.step(
            format!("have {} follow {request}", self.branch),
            move |writer| {
                let PullHead {
                    commit, tracking, ..
                } = &this.head;
                let set =
                    |name, value| writer.change(&this.source.path, &["config", &key(name), value]);
                set("remote", &tracking.remote)?;
                set("merge", &tracking.merge)?;
                set(LAST_HEAD, commit)
            },
        );
        if let Some(last) = self.last_head.clone() {
            step.undone_by(move |writer| writer.change(&source, &["config", &last_key, &last]));
        }
    }
}

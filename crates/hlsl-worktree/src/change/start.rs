//! Where the branch of a new worktree starts: here, or on a remote.

use super::remote;
use super::shallow::{FETCH, ShallowClone};
use crate::git::Git;
use crate::pull_request::Tracking;
use crate::remotes::Remotes;
use crate::{Error, Plan, Result, Workspace, Worktree};

/// What a branch is made from.
pub(super) enum Start {
    /// Nothing: it exists.
    Existing,
    Commit,
    /// The branch of the same name on this remote.
    Remote(String),
}

/// The branch of one new worktree.
pub(super) struct NewBranch<'a> {
    pub workspace: &'a Workspace,
    pub source: &'a Worktree,
    pub name: &'a str,
}

impl NewBranch<'_> {
    fn git(&self) -> Git<'_> {
        Git::new(&self.source.path, self.workspace.env())
    }

    fn tip(&self) -> Result<Option<String>> {
        self.git().commit(&format!("refs/heads/{}", self.name))
    }

    /// Refuses a `from` that is not where the branch is, if it exists.
    pub(super) fn check_existing(&self, plan: &mut Plan, from: Option<&str>) -> Result<()> {
        match (from, self.tip()?) {
            (Some(revision), Some(tip)) if self.resolve(plan, revision)? != tip => {
                Err(Error::BranchExists {
                    branch: self.name.into(),
                    revision: revision.into(),
                    kind: self.source.kind,
                })
            }
            _ => Ok(()),
        }
    }

    /// The branch that is here, else a new one at `from` or the root checkout's commit.
    fn local(&self, plan: &mut Plan, from: Option<&str>) -> Result<(String, Start)> {
        Ok(match self.tip()? {
            Some(tip) => (tip, Start::Existing),
            None => (self.resolve(plan, from.unwrap_or("HEAD"))?, Start::Commit),
        })
    }

    /// As [`Self::local`], since the name is only a label for the review. A branch that
    /// an earlier review has left must not slip its pull request into this one.
    pub(super) fn beside_pull_request(
        &self,
        plan: &mut Plan,
        from: Option<&str>,
    ) -> Result<(String, Start)> {
        let (name, kind) = (self.name, self.source.kind);
        if self.tip()?.is_some() {
            let tracking = Tracking::of(self.git(), name)?;
            if let Some(other) = tracking.filter(|it| it.pull_request().is_some()) {
                return Err(other.refusal(name, kind));
            }
            plan.note(format!(
                "{} has a branch {name} already, which is used as it is",
                kind.directory()
            ));
        }
        self.local(plan, from)
    }

    /// As [`Self::local`], but with no `from`, a remote's branch comes before a new one.
    pub(super) fn anywhere(&self, plan: &mut Plan, from: Option<&str>) -> Result<(String, Start)> {
        if from.is_some() || self.tip()?.is_some() {
            return self.local(plan, from);
        }
        let (remotes, mut found) = (Remotes::of(self.git())?, Vec::new());
        for remote in remotes.names() {
            let commit = self.on_remote(plan, remote, self.name)?;
            found.extend(commit.map(|commit| (remote, commit)));
            // The user's own remote settles it, and spares asking the others.
            if remote == "origin" && !found.is_empty() {
                break;
            }
        }
        let Some((remote, commit)) = found.first() else {
            return self.local(plan, None);
        };
        if found.iter().any(|(_, other)| other != commit) {
            return Err(Error::SeveralRemotes {
                branch: self.name.into(),
                kind: self.source.kind,
                remotes: found.iter().map(|(remote, _)| (*remote).into()).collect(),
            });
        }
        let (directory, name) = (self.source.kind.directory(), self.name);
        plan.note(format!("{directory} takes {name} from {remote}"));
        self.fetch(plan, remote, name, commit)?;
        self.follow(plan, remote)?;
        Ok((commit.clone(), Start::Remote((*remote).into())))
    }

    /// A revision that is here, else a fetched branch of a remote, else `REMOTE/BRANCH`
    /// from that remote.
    fn resolve(&self, plan: &mut Plan, revision: &str) -> Result<String> {
        let git = self.git();
        if let Some(commit) = git.commit(revision)? {
            return Ok(commit);
        }
        let remotes = Remotes::of(git)?;
        for remote in remote::name(git)?
            .as_deref()
            .into_iter()
            .chain(remotes.upstream())
        {
            if let Some(commit) = git.commit(&format!("refs/remotes/{remote}/{revision}"))? {
                return Ok(commit);
            }
        }
        for remote in remotes.names() {
            if let Some(branch) = revision.strip_prefix(&format!("{remote}/"))
                && let Some(commit) = self.on_remote(plan, remote, branch)?
            {
                self.fetch(plan, remote, branch, &commit)?;
                return Ok(commit);
            }
        }
        let (revision, kind) = (revision.into(), self.source.kind);
        Err(Error::NoRevision { revision, kind })
    }

    /// Where a remote has `branch` now; failing that, where it was last fetched.
    fn on_remote(&self, plan: &mut Plan, remote: &str, branch: &str) -> Result<Option<String>> {
        let is_cancelled = || self.workspace.cancel.is_cancelled();
        let full_name = format!("refs/heads/{branch}");
        let question = ["ls-remote", "--heads", "--", remote, &full_name];
        match self.git().until(&is_cancelled).ask(question)? {
            Some(listing) => {
                let mut refs = listing.lines().filter_map(|line| line.split_once('\t'));
                if let Some((commit, _)) = refs.find(|(_, name)| *name == full_name) {
                    return Ok(Some(commit.into()));
                }
            }
            None => plan.note(format!(
                "{remote} of {} cannot be reached, so a branch {branch} there counts only as it \
                 was last fetched",
                self.source.kind.directory()
            )),
        }
        self.git()
            .commit(&format!("refs/remotes/{remote}/{branch}"))
    }

    fn fetch(&self, plan: &mut Plan, remote: &str, branch: &str, commit: &str) -> Result<()> {
        let (git, source) = (self.git(), self.source.clone());
        let fetched = git.commit(&format!("refs/remotes/{remote}/{branch}"))?;
        if fetched.as_deref() == Some(commit) {
            return Ok(());
        }
        let reason = format!("fetch {remote}/{branch} into {}", source.kind.directory());
        let refspec = remote::refspec(remote, branch);
        if !source.is_shallow() {
            let args = [&FETCH[..], &["--", remote, &refspec]].concat();
            plan.git(reason, &source.path, &args, remote::fetch).long();
            return Ok(());
        }
        let base = Remotes::of(git)?
            .default_branch(git)?
            .unwrap_or("HEAD".into());
        let (remote, commit) = (remote.to_owned(), commit.to_owned());
        plan.step(format!("{reason}, down to its base"), move |writer| {
            let worktree = &source;
            let clone = ShallowClone { writer, worktree };
            // With no limit, a base below the boundary would bring all history with it.
            clone.fetch("--depth=1", &remote, &refspec, &commit)?;
            clone.connect(&commit, &[base]).map(drop)
        })
        .long();
        Ok(())
    }

    /// A shallow clone follows one branch, a bare one none; git tracks no other.
    fn follow(&self, plan: &mut Plan, remote: &str) -> Result<()> {
        let key = format!("remote.{remote}.fetch");
        // Once a branch that is named outright is deleted, every `git fetch` fails.
        // A pattern may match nothing, and this one matches little else.
        let last = self.name.floor_char_boundary(self.name.len() - 1);
        let pattern = format!("{}*{}", &self.name[..last], &self.name[last..]);
        let wanted = [&pattern, "*", self.name].map(|it| remote::refspec(remote, it));
        let present = self.git().ask(["config", "--get-all", &key])?;
        let is_wanted = |line: &str| wanted.iter().any(|it| it == line || it[1..] == *line);
        if !present.unwrap_or_default().lines().any(is_wanted) {
            let reason = format!("follow {remote}/{}", self.name);
            let (source, [refspec, ..]) = (self.source.path.clone(), wanted);
            plan.change(reason, &source, &["config", "--add", &key, &refspec])
                .undone_by(move |writer| {
                    writer.change(
                        &source,
                        &["config", "--fixed-value", "--unset", &key, &refspec],
                    )
                });
        }
        Ok(())
    }
}

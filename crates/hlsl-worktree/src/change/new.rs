//! Decides what each repository needs for a set of same-branch worktrees.

use camino::Utf8PathBuf;

use super::create::{Draft, place_all};
use super::follow::Follower;
use super::pull::PullHead;
use super::staging::Staging;
use super::start::{NewBranch, Start};
use crate::{Breakage, Error, Kind, Plan, PullRequest, Result, Workspace, Worktree};

/// What [`Workspace::plan_new_with`] makes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NewOptions {
    /// The repositories, besides those of the pull requests.
    pub kinds: Vec<Kind>,
    /// Where a new branch starts, in a repository with no pull request.
    pub from: Option<String>,
    /// At most one for each repository.
    pub pull_requests: Vec<PullRequest>,
}

impl Workspace {
    /// Plans a worktree on `branch` in each repository, named
    /// `<directory>.<branch>` with `/` as `-`, with its submodules filled.
    ///
    /// A branch that exists is used. A new one starts at `from`, else at a remote's
    /// branch of that name, for which the remotes are asked, else at the root
    /// checkout's commit. A worktree that is there already, on that branch, is kept.
    pub fn plan_new(&self, branch: &str, kinds: &[Kind], from: Option<&str>) -> Result<Plan> {
        let options = NewOptions {
            kinds: kinds.into(),
            from: from.map(Into::into),
            ..NewOptions::default()
        };
        self.plan_new_with(branch, &options)
    }

    /// As [`Self::plan_new`], with the branch at a pull request's head in each
    /// repository that has one. Asks the upstream remotes. A shallow clone is deepened
    /// to the merge base, and a full one stays full.
    ///
    /// Planned again, it moves the worktrees to the heads as they are then. Nothing
    /// moves if any has [edits](Error::Uncommitted) or [commits](Error::OwnCommits).
    pub fn plan_new_with(&self, branch: &str, options: &NewOptions) -> Result<Plan> {
        check_name(branch)?;
        let (mut plan, from) = (Plan::default(), options.from.as_deref());
        // Whatever is refused here needs no network.
        let mut wanted = Vec::new();
        for kind in Kind::ALL {
            let mut requests = options.pull_requests.iter().filter(|it| it.kind() == kind);
            let request = requests.next();
            if requests.any(|other| Some(other) != request) {
                return Err(Error::SeveralPullRequests { kind });
            }
            if request.is_some() || options.kinds.contains(&kind) {
                let source = self.sound_root(kind)?;
                wanted.push((source, request, self.present(&mut plan, source, branch)?));
            }
        }
        let (mut drafts, mut followers) = (Vec::new(), Vec::new());
        for (source, request, present) in wanted {
            let place = self.place(source.kind, branch);
            let (commit, start) = if let Some(request) = request {
                let head = PullHead::ask(self, source, request)?;
                head.plan_fetch(&mut plan, source);
                let follower = Follower::new(head, branch, (source, present), self.env())?;
                let follower = followers.push_mut(follower);
                let start = match follower.exists() {
                    true => Start::Existing,
                    false => Start::Commit,
                };
                (follower.target.clone(), start)
            } else {
                let new = NewBranch {
                    workspace: self,
                    source,
                    name: branch,
                };
                new.check_existing(&mut plan, from)?;
                if present.is_some() {
                    plan.leave(&place, format!("it is on {branch} already"));
                    continue;
                }
                match options.pull_requests.is_empty() {
                    true => new.anywhere(&mut plan, from)?,
                    false => new.beside_pull_request(&mut plan, from)?,
                }
            };
            let draft = || Draft::new(self, source, place, commit, start);
            drafts.extend(present.is_none().then(draft));
        }
        followers.iter().for_each(|it| it.plan_check(&mut plan));
        drafts.iter().try_for_each(|it| it.stage(&mut plan, self))?;
        followers.iter().for_each(|it| it.plan_move(&mut plan));
        drafts.iter().for_each(|it| it.attach(&mut plan, branch));
        followers.iter().for_each(|it| it.plan_record(&mut plan));
        place_all(&mut plan, Staging::of(self), drafts, branch);
        Ok(plan)
    }

    fn place(&self, kind: Kind, branch: &str) -> Utf8PathBuf {
        let name = format!("{}.{}", kind.directory(), branch.replace('/', "-"));
        self.root().join(name)
    }

    /// The worktree that is in its place already. Refuses if anything else has the
    /// place or the branch.
    fn present(
        &self,
        plan: &mut Plan,
        source: &Worktree,
        branch: &str,
    ) -> Result<Option<&Worktree>> {
        let place = self.place(source.kind, branch);
        for other in self.worktrees_of(source.kind) {
            let has_branch = other.common_dir == source.common_dir && holds_branch(other, branch);
            if !has_branch && other.path != place {
                continue;
            }
            if other.breakage == Some(Breakage::Deleted) {
                self.plan_forgetting(plan, other)?;
                continue;
            }
            other.require_sound()?;
            if other.path != place {
                return Err(Error::BranchInUse {
                    branch: branch.into(),
                    path: other.path.clone(),
                });
            } else if has_branch {
                return Ok(Some(other));
            }
        }
        match place.symlink_metadata() {
            Ok(_) => Err(Error::Occupied { path: place }),
            Err(_) => Ok(None),
        }
    }
}

fn check_name(branch: &str) -> Result<()> {
    let full_name = format!("refs/heads/{branch}");
    let is_valid = gix::validate::reference::branch_name(full_name.as_str().into()).is_ok();
    if !is_valid || branch.starts_with('-') || branch == "@" {
        let name = branch.into();
        return Err(Error::InvalidBranch { name });
    }
    Ok(())
}

/// A rebase detaches HEAD, and comes back to its branch.
fn holds_branch(worktree: &Worktree, branch: &str) -> bool {
    let rebases = |dir: &&str| {
        let name = std::fs::read_to_string(worktree.git_dir.join(dir).join("head-name"));
        name.is_ok_and(|name| name.trim_end().strip_prefix("refs/heads/") == Some(branch))
    };
    worktree.branch() == Some(branch) || ["rebase-merge", "rebase-apply"].iter().any(rebases)
}

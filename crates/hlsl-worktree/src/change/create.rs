//! Same-branch worktrees in several repositories, all or nothing.

use camino::Utf8PathBuf;

use super::staging::{Staging, forget, move_worktree};
use super::submodules::{self, Existing};
use crate::git::Git;
use crate::links::Links;
use crate::{Breakage, Effect, Error, Kind, Plan, Result, Workspace, Worktree, gitmodules};

/// One worktree to make.
struct Draft {
    source: Worktree,
    name: String,
    staged: Utf8PathBuf,
    place: Utf8PathBuf,
    commit: String,
    /// What to make the branch from. `None` when it exists.
    start: Option<Start>,
}

enum Start {
    Commit,
    Tracking(String),
}

impl Workspace {
    /// Plans a worktree on `branch` in each repository, named
    /// `<directory>.<branch>` with `/` as `-`, with its submodules filled.
    ///
    /// A branch that exists is used. A new one starts at `from`, else at the
    /// remote's branch of that name, else at the root checkout's commit. A
    /// worktree that is there already, on that branch, is kept.
    pub fn plan_new(&self, branch: &str, kinds: &[Kind], from: Option<&str>) -> Result<Plan> {
        let full_name = format!("refs/heads/{branch}");
        let is_valid = gix::validate::reference::branch_name(full_name.as_str().into()).is_ok();
        if !is_valid || branch.starts_with('-') || branch == "@" {
            return Err(Error::InvalidBranch {
                name: branch.into(),
            });
        }
        let mut plan = Plan::default();
        let mut drafts = Vec::new();
        for kind in Kind::ALL.into_iter().filter(|kind| kinds.contains(kind)) {
            drafts.extend(self.draft(&mut plan, kind, branch, from)?);
        }
        for draft in &drafts {
            draft.stage(&mut plan, self)?;
        }
        for draft in &drafts {
            draft.attach(&mut plan, branch);
        }
        place_all(&mut plan, Staging::of(self), drafts, branch);
        Ok(plan)
    }

    fn draft(
        &self,
        plan: &mut Plan,
        kind: Kind,
        branch: &str,
        from: Option<&str>,
    ) -> Result<Option<Draft>> {
        let source = self.sound_root(kind)?;
        let (commit, start) = starting_point(source, self, branch, from)?;
        let name = format!("{}.{}", kind.directory(), branch.replace('/', "-"));
        let place = self.root().join(&name);
        for other in self.worktrees_of(kind) {
            let has_branch = other.common_dir == source.common_dir && other.holds_branch(branch);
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
                plan.leave(&place, format!("it is on {branch} already"));
                return Ok(None);
            }
        }
        if place.symlink_metadata().is_ok() {
            return Err(Error::Occupied { path: place });
        }
        Ok(Some(Draft {
            source: source.clone(),
            staged: Staging::of(self).path(&name),
            name,
            place,
            commit,
            start,
        }))
    }
}

impl Worktree {
    /// A rebase detaches HEAD, and comes back to its branch.
    fn holds_branch(&self, branch: &str) -> bool {
        let rebases = |dir: &&str| {
            let name = std::fs::read_to_string(self.git_dir.join(dir).join("head-name"));
            name.is_ok_and(|name| name.trim_end().strip_prefix("refs/heads/") == Some(branch))
        };
        self.branch() == Some(branch) || ["rebase-merge", "rebase-apply"].iter().any(rebases)
    }
}

fn starting_point(
    source: &Worktree,
    workspace: &Workspace,
    branch: &str,
    from: Option<&str>,
) -> Result<(String, Option<Start>)> {
    let (git, kind) = (Git::new(&source.path, workspace.env()), source.kind);
    let on_remote = |name: &str| -> Result<Option<(String, String)>> {
        let Some(remote) = super::remote::name(git)? else {
            return Ok(None);
        };
        let tracking = format!("refs/remotes/{remote}/{name}");
        Ok(git.commit(&tracking)?.map(|commit| (commit, tracking)))
    };
    let resolve = |revision: &str| {
        let commit = match git.commit(revision)? {
            None => on_remote(revision)?.map(|(commit, _)| commit),
            found => found,
        };
        let revision = revision.into();
        commit.ok_or(Error::NoRevision { revision, kind })
    };
    match (git.commit(&format!("refs/heads/{branch}"))?, from) {
        (Some(tip), Some(revision)) if resolve(revision)? != tip => Err(Error::BranchExists {
            branch: branch.into(),
            revision: revision.into(),
            kind,
        }),
        (Some(tip), _) => Ok((tip, None)),
        (None, Some(revision)) => Ok((resolve(revision)?, Some(Start::Commit))),
        (None, None) => match on_remote(branch)? {
            Some((commit, tracking)) => Ok((commit, Some(Start::Tracking(tracking)))),
            None => Ok((resolve("HEAD")?, Some(Start::Commit))),
        },
    }
}

impl Draft {
    /// The slow part. It runs detached, so that a kill leaves no branch taken.
    fn stage(&self, plan: &mut Plan, workspace: &Workspace) -> Result<()> {
        let Self { name, staged, .. } = self;
        // A relative link would not survive the move out of the staging area.
        let add = ["-c", "worktree.useRelativePaths=false", "worktree", "add"];
        let how = ["--detach", "--no-checkout", staged.as_str(), &self.commit];
        let reason = format!("add {name} at {:.10}", self.commit);
        plan.change(reason, &self.source.path, &[add, how].concat());

        let git = Git::new(&self.source.path, workspace.env());
        let workers = git.checkout_workers()?;
        let reset = ["-c", &workers, "reset", "--hard", "--no-recurse-submodules"];
        plan.transfer(format!("check out {name}"), staged, &reset);

        let declared = format!("{}:.gitmodules", self.commit);
        if !gitmodules::read(&self.source.path).is_empty()
            || git.ask(["cat-file", "-e", &declared])?.is_some()
        {
            let staged = staged.clone();
            plan.step(format!("fill the submodules of {name}"), move |writer| {
                submodules::fill(&staged, Existing::Keep, writer.env, writer.observer)
            })
            .long();
        }
        Ok(())
    }

    fn attach(&self, plan: &mut Plan, branch: &str) {
        let (source, directory) = (self.source.path.clone(), self.source.kind.directory());
        if let Some(start) = &self.start {
            let (tracking, start) = match start {
                Start::Commit => ("--no-track", &self.commit),
                Start::Tracking(remote_branch) => ("--track", remote_branch),
            };
            let reason = format!("create the branch {branch} in {directory}");
            let branch = branch.to_owned();
            plan.change(reason, &source, &["branch", tracking, &branch, start])
                .undone_by(move |writer| writer.change(&source, &["branch", "-D", &branch]));
        }
        let (staged, full_name) = (self.staged.clone(), format!("refs/heads/{branch}"));
        let reason = format!("put {} on {branch}", self.name);
        plan.change(reason, &staged, &["symbolic-ref", "HEAD", &full_name])
            .undone_by(move |_| forget(&self::git_dir(&staged)?));
    }
}

/// Moves the worktrees to their places. Once the mark is made, the next change
/// finishes this if we are killed.
fn place_all(plan: &mut Plan, staging: Staging, drafts: Vec<Draft>, branch: &str) {
    if drafts.is_empty() {
        return;
    }
    let branch = branch.to_owned();
    plan.step("move the worktrees into place", move |writer| {
        fs_err::write(staging.ready_mark(), "")?;
        let place =
            |draft: &Draft| move_worktree(&git_dir(&draft.staged)?, &draft.staged, &draft.place);
        // As `git worktree add` does, now that the hook sees the real path.
        let run_hook = |draft: &Draft| {
            let nothing = "0".repeat(draft.commit.len());
            let hook = ["hook", "run", "--ignore-missing", "post-checkout"];
            let arguments = ["--", &nothing, &draft.commit, "1"];
            writer.transfer(&draft.place, &[hook, arguments].concat())
        };
        let placed = drafts.iter().try_for_each(place);
        let finished = placed.and_then(|()| drafts.iter().try_for_each(run_hook));
        if finished.is_err() {
            for draft in drafts.iter().filter(|draft| !draft.staged.exists()) {
                move_worktree(&git_dir(&draft.place)?, &draft.place, &draft.staged)?;
            }
            fs_err::remove_file(staging.ready_mark())?;
            return finished;
        }
        for Draft { place, commit, .. } in drafts {
            let branch = branch.clone();
            writer.report(&place, Effect::Created { branch, commit });
        }
        Ok(())
    });
}

fn git_dir(worktree: &camino::Utf8Path) -> Result<Utf8PathBuf> {
    let links = Links::of(worktree).filter(Links::is_linked);
    let path = worktree.into();
    Ok(links.ok_or(Error::NotListed { path })?.git_dir)
}

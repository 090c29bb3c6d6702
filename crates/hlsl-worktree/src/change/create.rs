//! Makes worktrees in several repositories, all or nothing.

use camino::Utf8PathBuf;

use super::staging::{Staging, forget, move_worktree};
use super::start::Start;
use super::submodules::{self, Existing};
use crate::git::Git;
use crate::links::Links;
use crate::{Effect, Error, Plan, Result, Workspace, Worktree, gitmodules};

/// One worktree to make.
pub(super) struct Draft {
    source: Worktree,
    name: String,
    staged: Utf8PathBuf,
    place: Utf8PathBuf,
    commit: String,
    start: Start,
}

impl Draft {
    pub(super) fn new(
        workspace: &Workspace,
        source: &Worktree,
        place: Utf8PathBuf,
        commit: String,
        start: Start,
    ) -> Self {
        let name = place.file_name().unwrap_or_default().to_owned();
        Self {
            source: source.clone(),
            staged: Staging::of(workspace).path(&name),
            name,
            place,
            commit,
            start,
        }
    }

    /// The slow part. It runs detached, so that a kill leaves no branch taken.
    pub(super) fn stage(&self, plan: &mut Plan, workspace: &Workspace) -> Result<()> {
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
        // A commit that is still to be fetched may have any.
        if !gitmodules::read(&self.source.path).is_empty()
            || !git.has_commit(&self.commit)?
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

    pub(super) fn attach(&self, plan: &mut Plan, branch: &str) {
        let (source, directory) = (self.source.path.clone(), self.source.kind.directory());
        let start = match &self.start {
            Start::Existing => None,
            Start::Commit => Some(("--no-track", self.commit.clone())),
            Start::Remote(remote) => Some(("--track", format!("refs/remotes/{remote}/{branch}"))),
        };
        if let Some((tracking, start)) = &start {
            let reason = format!("create the branch {branch} in {directory}");
            let branch = branch.to_owned();
            plan.change(reason, &source, &["branch", tracking, &branch, start])
                .undone_by(move |writer| writer.change(&source, &["branch", "-D", &branch]));
        }
        if let Start::Remote(_) = self.start {
            // The remote may have moved on between the question and the fetch.
            let pin = ["update-ref", &format!("refs/heads/{branch}"), &self.commit];
            let reason = format!("keep {branch} at {:.10}", self.commit);
            plan.change(reason, &self.source.path, &pin);
        }
        let (staged, full_name) = (self.staged.clone(), format!("refs/heads/{branch}"));
        let reason = format!("put {} on {branch}", self.name);
        plan.change(reason, &staged, &["symbolic-ref", "HEAD", &full_name])
            .undone_by(move |_| forget(&self::git_dir(&staged)?));
    }
}

/// Moves the worktrees to their places. Once the mark is made, the next change
/// finishes this if we are killed.
pub(super) fn place_all(plan: &mut Plan, staging: Staging, drafts: Vec<Draft>, branch: &str) {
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

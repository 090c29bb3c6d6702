//! Fetches a pull request's head, with enough history to show its base.

use super::remote::{self, Remote};
use super::shallow::{FETCH, ShallowClone};
use crate::git::Git;
use crate::pull_request::Tracking;
use crate::remotes::Remotes;
use crate::{Error, Plan, PullRequest, Result, Workspace, Worktree};

/// A pull request, as its remote has it now.
#[derive(Clone)]
pub(super) struct PullHead {
    pub request: PullRequest,
    pub commit: String,
    pub tracking: Tracking,
    pub default_branch: String,
}

impl PullHead {
    /// Asks the remote that has the pull request.
    pub(super) fn ask(
        workspace: &Workspace,
        source: &Worktree,
        request: &PullRequest,
    ) -> Result<Self> {
        let remotes = Remotes::of(Git::new(&source.path, workspace.env()))?;
        // A fork numbers its own pull requests from 1, so it must not stand in.
        let name = match &request.fork {
            Some(fork) => remotes.of_project(fork),
            None => remotes.upstream().filter(|name| !remotes.is_fork(name)),
        };
        let name = name.ok_or_else(|| Error::NoProjectRemote {
            path: source.path.clone(),
            project: (request.fork.as_deref().unwrap_or(source.kind.project())).into(),
        })?;
        let merge = request.head_ref();
        let mut remote = Remote::ask_named(name.into(), &source.path, &[&merge], workspace)?;
        let Some(commit) = remote.refs.remove(&merge) else {
            return Err(Error::NoSuchPullRequest {
                number: request.number(),
                remote: remote.name,
                path: source.path.clone(),
            });
        };
        Ok(Self {
            request: request.clone(),
            commit,
            default_branch: remote.default_branch,
            tracking: Tracking {
                remote: remote.name,
                merge,
            },
        })
    }

    /// Fetches it, and the default branch, against which its base is found.
    pub(super) fn plan_fetch(&self, plan: &mut Plan, source: &Worktree) {
        let Tracking { remote, merge } = self.tracking.clone();
        let (default, request) = (&self.default_branch, &self.request);
        let refspec = remote::refspec(&remote, default);
        let mut args = [&FETCH[..], &["--", &remote, &refspec]].concat();
        if !source.is_shallow() {
            // Any limit would make the clone shallow.
            args.push(&merge);
            let reason = format!("fetch {request} and {default} from {remote}");
            plan.git(reason, &source.path, &args, remote::fetch).long();
            return;
        }
        let reason = format!(
            "fetch {default} of {} from {remote}",
            source.kind.directory()
        );
        plan.git(reason, &source.path, &args, remote::fetch).long();

        let own_commits = format!("--shallow-exclude=refs/heads/{default}");
        let base = format!("refs/remotes/{remote}/{default}");
        let (source, commit) = (source.clone(), self.commit.clone());
        plan.step(
            format!("fetch {request}, down to its base"),
            move |writer| {
                let worktree = &source;
                let clone = ShallowClone { writer, worktree };
                match clone.fetch(&own_commits, &remote, &merge, &commit) {
                    // One that has been merged has no commits of its own.
                    Err(Error::Git { .. }) => clone.fetch("--depth=1", &remote, &merge, &commit)?,
                    other => other?,
                }
                clone.connect(&commit, &[base]).map(drop)
            },
        )
        .long();
    }
}

use hlsl_resolve::Key;
use hlsl_worktree::{Kind, NewOptions, PullRequest, Worktree};

use super::change::{RepositoryOutcome, plan_change};
use crate::context::Context;
use crate::{Engine, Plan, Result};

/// Asks for worktrees on one branch in several repositories.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NewRequest {
    /// A new branch, or one that exists here or on a remote.
    pub branch: String,
    /// The repositories, besides those of the pull requests. With none, the offload
    /// suite, and LLVM unless the settings name a default one.
    pub repos: Vec<Kind>,
    /// Where a new branch starts; with none, at each root checkout's commit.
    pub from: Option<String>,
    /// The branch is put at, or moved to, the head of each in its repository.
    pub pull_requests: Vec<PullRequest>,
}

impl Engine {
    /// Makes worktrees, all or none, and brings those of pull requests up to date.
    pub fn plan_new(&self, request: &NewRequest) -> Result<Plan<RepositoryOutcome>> {
        let (ctx, mut options) = (Context::of(self), NewOptions::default());
        options.kinds = match request.repos.is_empty() {
            true => usual_repos(&ctx, &request.pull_requests)?,
            false => request.repos.clone(),
        };
        options.from = request.from.clone();
        options.pull_requests = request.pull_requests.clone();
        let (branch, followed) = (request.branch.clone(), request.clone());
        let may_move = move |worktree: &Worktree| {
            let is_named = |it: &PullRequest| it.kind() == worktree.kind();
            worktree.branch() == Some(&followed.branch)
                && followed.pull_requests.iter().any(is_named)
        };
        plan_change(ctx, may_move, move |it| it.plan_new_with(&branch, &options))
    }
}

fn usual_repos(ctx: &Context, pull_requests: &[PullRequest]) -> Result<Vec<Kind>> {
    let (workspace, mut kinds) = (ctx.workspace()?, Vec::new());
    let default_llvm = ctx.settings()?.choices().remove(&Key::Llvm);
    for kind in [Kind::Llvm, Kind::Offload] {
        let is_lacking = workspace.worktrees_of(kind).is_empty();
        match &default_llvm {
            _ if pull_requests.iter().any(|it| it.kind() == kind) => {}
            // A worktree of LLVM on the same branch would take the default's place.
            Some(default) if kind == Kind::Llvm => ctx.note(format!(
                "{} is skipped, since the settings name the LLVM `{default}`; --repos adds it",
                kind.directory()
            )),
            _ if is_lacking && !pull_requests.is_empty() => {
                ctx.note(format!(
                    "{} is skipped, since the workspace lacks it",
                    kind.directory()
                ));
            }
            _ => kinds.push(kind),
        }
    }
    Ok(kinds)
}

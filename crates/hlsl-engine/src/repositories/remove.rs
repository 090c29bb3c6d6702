use camino::Utf8PathBuf;
use hlsl_fs::Lock;
use hlsl_process::Step;
use hlsl_resolve::{Pins, distribution_dir};
use hlsl_worktree::{Kind, Plan as Removal, RemoveOptions, Spec, Workspace, Worktree};

use super::change::{GitRelay, RepositoryOutcome};
use crate::context::Context;
use crate::executor::Executor;
use crate::{Engine, Plan, Result};

/// Asks for worktrees to be removed, with their builds and pins.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RemoveRequest {
    /// A suffix or a branch, for every repository; a path or a directory, for one.
    pub spec: String,
    /// Discards edits, files and commits, and waits for a running build.
    pub force: bool,
}

impl Engine {
    /// Removes worktrees, and keeps their branches. It refuses if work would be lost.
    pub fn plan_remove(&self, request: &RemoveRequest) -> Result<Plan<RepositoryOutcome>> {
        let (request, ctx) = (request.clone(), Context::of(self));
        ctx.settings()?;
        Ok(Plan::new(ctx, move |executor| remove(executor, &request)))
    }
}

fn remove(executor: &Executor, request: &RemoveRequest) -> Result<RepositoryOutcome> {
    let (ctx, workspace) = (executor.ctx, executor.ctx.workspace()?);
    let relay = GitRelay::new(ctx);
    if executor.is_preview() {
        let removal = removal(ctx, workspace, request)?;
        let trees = removable_outside(ctx, &removal)?.into_iter();
        executor.list(trees.map(|(_, dir)| Step::new(format!("remove {dir}"))));
        relay.list(executor, &removal);
        for worktree in removal.affected() {
            executor.remove_base_scratch(&workspace.base_scratch(worktree))?;
        }
        return Ok(relay.finish(workspace));
    }
    let lock = workspace.lock_repositories(&ctx.holder(), &relay)?;
    let mut planned = removal(ctx, lock.workspace(), request)?;
    let doomed = planned.affected().to_vec();
    let mut may_have_waited = false;
    for worktree in &doomed {
        may_have_waited |= wait_for_orphans(executor, worktree)?;
    }
    for (worktree, dir) in removable_outside(ctx, &planned)? {
        executor.remove_tree(worktree, &dir)?;
        may_have_waited = true;
    }
    // The user may have gone on editing meanwhile.
    if may_have_waited {
        planned = removal(ctx, lock.workspace(), request)?;
    }
    let after = lock.run(planned)?;
    for worktree in &doomed {
        Pins::delete(&after, worktree)?;
        if ctx.cwd.starts_with(worktree.path()) {
            let root = after.root();
            ctx.note(format!("the current directory is gone; go to {root}"));
        }
    }
    // After the repositories' lock, which whoever tests a base may be waiting for.
    drop(lock);
    for worktree in &doomed {
        executor.remove_base_scratch(&after.base_scratch(worktree))?;
    }
    Ok(relay.finish(workspace))
}

fn removal(ctx: &Context, workspace: &Workspace, request: &RemoveRequest) -> Result<Removal> {
    let worktrees = workspace.find_each(&Spec::new(&request.spec), &ctx.cwd)?;
    let mut options = RemoveOptions::default();
    options.force = request.force;
    for worktree in worktrees.iter().filter(|it| it.breakage().is_none()) {
        if !request.force {
            options.generated.extend(hlsl_codegraph::generated_files(
                workspace, worktree, &ctx.env,
            ));
        }
        let mut users = build_dirs(ctx, worktree);
        // An LLVM tree builds and tests the offload worktree that it holds.
        let llvms = workspace.worktrees_of(Kind::Llvm).iter();
        for llvm in llvms.filter(|_| worktree.kind() == Kind::Offload) {
            for dir in build_dirs(ctx, llvm) {
                let held = ctx.tree(llvm, &dir)?.offload_checkout().ok().flatten();
                users.extend(held.filter(|held| held == worktree.path()).map(|_| dir));
            }
        }
        (options.users).extend(users.into_iter().map(|dir| (worktree.path().into(), dir)));
    }
    Ok(workspace.plan_remove(&worktrees, &options)?)
}

/// Damaged pins must not keep a worktree from being removed.
fn build_dirs(ctx: &Context, worktree: &Worktree) -> Vec<Utf8PathBuf> {
    let chosen = || Some(ctx.resolver().ok()?.build_dir(worktree).ok()?.value);
    let distribution = (worktree.kind() == Kind::Llvm).then(|| distribution_dir(worktree));
    chosen().into_iter().chain(distribution).collect()
}

/// The doomed worktrees' build trees that lie outside them, and that `hd clean`
/// would remove.
fn removable_outside<'a>(
    ctx: &Context,
    plan: &'a Removal,
) -> Result<Vec<(&'a Worktree, Utf8PathBuf)>> {
    let mut trees = Vec::new();
    for worktree in plan.affected().iter().filter(|it| it.breakage().is_none()) {
        let dirs = build_dirs(ctx, worktree).into_iter();
        for dir in dirs.filter(|dir| !dir.starts_with(worktree.path()) && dir.exists()) {
            match ctx.ask_planner(&ctx.tree(worktree, &dir)?, |it| it.remove()) {
                Ok(_) => trees.push((worktree, dir)),
                Err(refusal) => ctx.note(format!("{dir} stays: {refusal}")),
            }
        }
    }
    Ok(trees)
}

/// A killed build frees its lock, while its Ninja goes on. Says whether there was one.
fn wait_for_orphans(executor: &Executor, worktree: &Worktree) -> Result<bool> {
    let mut found = false;
    for dir in build_dirs(executor.ctx, worktree) {
        let tree = executor.ctx.tree(worktree, &dir)?;
        if !Lock::holders(tree.lock_file()).is_empty() {
            drop(executor.lock_tree(&tree)?);
            found = true;
        }
    }
    Ok(found)
}

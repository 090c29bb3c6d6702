//! Claiming and removing a bisection's scratch checkouts.

use camino::Utf8PathBuf;
use hlsl_build::Tree;
use hlsl_fs::Lock;
use hlsl_worktree::{Kind, Scratch};

use crate::context::Context;
use crate::executor::Executor;
use crate::{Engine, Error, Plan, Result};

impl Engine {
    /// Gives up the unfinished bisections of `kind`, or of all. Gives the
    /// directories that are removed.
    pub fn plan_bisect_reset(&self, kind: Option<Kind>) -> Result<Plan<Vec<Utf8PathBuf>>> {
        let ctx = Context::of(self);
        let mut scratches = ctx.workspace()?.scratches();
        scratches.retain(|scratch| kind.is_none_or(|kind| scratch.kind() == Some(kind)));
        Ok(Plan::new(ctx, move |executor| {
            for scratch in &scratches {
                if executor.is_preview() {
                    scratch.check_removal()?;
                }
                executor.step(format!("remove {}", scratch.path()), || {
                    let _claim = claim(executor.ctx, scratch)?;
                    remove(executor, scratch)
                })?;
            }
            Ok(scratches.iter().map(|it| it.path().into()).collect())
        }))
    }
}

/// A bisection takes hours, so a second one is refused, not kept waiting.
pub(super) fn claim(ctx: &Context, scratch: &Scratch) -> Result<Lock> {
    let lock_file = ctx.workspace()?.lock_file(scratch.path());
    let holders = || Lock::holders(&lock_file).join(" and ");
    let claim = scratch.try_lock(&ctx.holder())?;
    claim.ok_or_else(|| Error::BisectionRunning(scratch.path().into(), holders()))
}

/// Waits for what a killed command left running in its build trees, then
/// removes everything.
pub(crate) fn remove(executor: &Executor, scratch: &Scratch) -> Result<()> {
    for checkout in Kind::ALL.map(|kind| scratch.path_of(kind)) {
        for entry in checkout.read_dir_utf8().into_iter().flatten().flatten() {
            let lock_file = executor.ctx.workspace()?.lock_file(entry.path());
            if lock_file.exists() {
                drop(executor.lock_tree(&Tree::new(entry.path(), &checkout, lock_file))?);
            }
        }
    }
    Ok(scratch.remove()?)
}

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::Profile;
use hlsl_resolve::{Key, Mode, distribution_dir};
use hlsl_worktree::{Kind, Scratch, Worktree};

use crate::bisect::remove_scratch;
use crate::context::Context;
use crate::executor::Executor;
use crate::{Engine, Plan, Result, Target, shell_words};

/// Asks for a worktree's build tree to be removed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CleanRequest {
    /// Whose tree. Of the choices, only the build directory counts.
    pub target: Target,
    /// Removes an LLVM worktree's distribution, and not the tree that serves its other work.
    pub distribution: bool,
}

/// What was removed.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct CleanOutcome {
    /// The build directories.
    pub removed: Vec<Utf8PathBuf>,
    /// The bytes that they took. Only a sweep measures them.
    pub freed: u64,
}

impl Engine {
    /// Removes the tree, if it can be shown to be one.
    pub fn plan_clean(&self, request: &CleanRequest) -> Result<Plan<CleanOutcome>> {
        let ctx = Context::of(self);
        let target = ctx.find(request.target.spec.as_deref())?;
        let resolver = ctx.resolver()?.with_flags(request.target.choices.clone());
        let mut dir = match &request.target.profile {
            Some(name) => profile_dir(&ctx, &target, name)?,
            None => resolver.build_dir(&target)?.value,
        };
        match target.kind() {
            Kind::Llvm if request.distribution => {
                let own = std::mem::replace(&mut dir, distribution_dir(&target));
                if own.exists() {
                    ctx.note(format!("{own} stays; `hd clean` without --dist removes it"));
                }
            }
            _ if request.distribution => ctx.note(format!(
                "{} has no distribution of its own; `hd clean --dist` in an LLVM worktree \
                 removes that one's",
                target.name()
            )),
            Kind::Offload if resolver.mode(&target)?.value == Mode::Integrated => ctx.note(
                "the integrated tree is the LLVM worktree's, and stays; `hd clean` there removes it",
            ),
            _ => {}
        }
        ctx.ask_planner(&ctx.tree(&target, &dir)?, |it| it.remove())?;
        let is_plain = !request.distribution
            && request.target.profile.is_none()
            && !request.target.choices.contains_key(&Key::BuildDir);
        let scratch = ctx.workspace()?.base_scratch(&target);
        Ok(Plan::new(ctx, move |executor| {
            let mut removed =
                Vec::from_iter(executor.remove_tree(&target, &dir)?.then(|| dir.clone()));
            if is_plain && executor.remove_base_scratch(&scratch)? {
                removed.push(scratch.path().into());
            }
            Ok(CleanOutcome { removed, freed: 0 })
        }))
    }
}

impl Executor<'_> {
    /// Waits for whoever tests a base there, and removes it. Says whether it has gone.
    /// One that holds somebody's work stays, with a note.
    pub(crate) fn remove_base_scratch(&self, scratch: &Scratch) -> Result<bool> {
        if !hlsl_fs::is_removable(scratch.path()) {
            return Ok(false);
        } else if let Err(refusal) = scratch.check_removal() {
            self.ctx.note(format!("left alone: {refusal}"));
            return Ok(false);
        }
        self.step(format!("remove {}", scratch.path()), || {
            let _lock = self.lock_file(scratch.path())?;
            remove_scratch(self, scratch)
        })?;
        Ok(true)
    }

    /// Locks and removes a build tree of `worktree`. Says whether there was any.
    pub(crate) fn remove_tree(&self, worktree: &Worktree, dir: &Utf8Path) -> Result<bool> {
        let (ctx, tree) = (self.ctx, self.ctx.tree(worktree, dir)?);
        let _lock = self.lock(worktree, &tree)?;
        let mut steps = ctx.ask_planner(&tree, |it| it.remove())?;
        let (found, forgotten) = (!steps.is_empty(), shell_words(tree.remembered()?));
        steps.extend(ctx.ask_planner(&tree, |it| Ok(it.unlink_database(worktree.path())))?);
        (steps.into_iter()).try_for_each(|step| self.run(step, &ctx.env))?;
        if !forgotten.is_empty() {
            ctx.note(format!("its extra CMake arguments go with it: {forgotten}"));
        }
        Ok(found)
    }
}

/// A profile's tree can be removed after the profile itself has been.
fn profile_dir(ctx: &Context, target: &Worktree, name: &str) -> Result<Utf8PathBuf> {
    let dir = hlsl_fs::resolve_path(&target.path().join(Profile::directory(name)?));
    if !dir.exists() {
        ctx.settings()?.profile(name)?;
    }
    Ok(dir)
}

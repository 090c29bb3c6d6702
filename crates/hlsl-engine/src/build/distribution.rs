//! Makes an LLVM distribution ready.

use hlsl_build::{BuiltFrom, Components, LinkedDistribution, Refresh, StepKind, TreeLock};

use super::{Need, suite_needs};
use crate::executor::Executor;
use crate::project::{Job, Llvm, OwnDistribution};
use crate::{Error, Result};

/// Why a distribution is made ready.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    AskedFor,
    /// Building it is announced, or refused.
    Prerequisite(Need),
}

impl Executor<'_> {
    /// Makes the distribution ready, and keeps it so while the lock lives.
    pub(crate) fn provide_llvm(
        &self,
        llvm: &Llvm,
        purpose: Purpose,
        built: &mut Vec<BuiltFrom>,
    ) -> Result<Option<TreeLock>> {
        match llvm {
            Llvm::System(system) => system.provide(self).map(|()| None),
            Llvm::Outside { made_by, .. } => {
                let lock = made_by.as_ref().map(|tree| self.lock_products(tree));
                let lock = lock.transpose()?.flatten();
                llvm.check_installed().map(|()| lock)
            }
            Llvm::Own(own) => {
                let home = &own.separate;
                let _lock = self.lock(&home.worktree, &home.tree)?;
                if purpose != Purpose::Prerequisite(Need::Present)
                    || !hlsl_build::is_installed(&own.prefix)
                {
                    let mut own = own.clone();
                    let mut from = self.provide_own(&own, purpose)?;
                    while own.read_components_again() {
                        let script = Components::SCRIPT;
                        (self.ctx).note(format!(
                            "{script} changed meanwhile, so the build goes again"
                        ));
                        from = self.provide_own(&own, purpose)?;
                    }
                    built.extend(from);
                }
                self.lock_products(&home.tree)
            }
        }
    }

    fn provide_own(&self, own: &OwnDistribution, purpose: Purpose) -> Result<Option<BuiltFrom>> {
        let (ctx, separate) = (self.ctx, &own.separate);
        let (is_separate, mut why) = (separate.tree.exists()?, own.why_separate.clone());
        // Another command may have made a separate tree while this one waited.
        if let Some((job, linked)) = own.linked().filter(|_| !is_separate) {
            let provided = self.provide_linked(job, &linked, separate, purpose);
            match provided.inspect_err(|error| self.blame_held_suite(job, error))? {
                Ok(built) => return Ok(built.map(|it| it.with_linked(&linked))),
                Err(unfit) => why = Some(format!("{} {unfit}", job.tree.dir())),
            }
        }
        if let Some(why) = why.filter(|_| !is_separate) {
            ctx.note(format!(
                "the distribution gets a build tree of its own, since {why}"
            ));
        }
        let (configuration, components) =
            (separate.configuration(ctx)?, own.separate_components()?);
        let plan = self.plan_prerequisite(separate, &[], |planner| {
            planner.distribution_of(&components, &configuration, separate.refresh, &own.prefix)
        })?;
        if purpose != Purpose::AskedFor {
            self.announce(separate, &plan)?;
        }
        self.carry_out(separate, &configuration, plan)?;
        Ok(self
            .built_from(separate)?
            .map(|it| it.with_distribution(&own.prefix)))
    }

    fn blame_held_suite(&self, job: &Job, error: &Error) {
        if let (Some(suite), Error::Build(hlsl_build::Error::Failed { output, .. })) =
            (job.suite(), error)
            && output.contains(&format!("CMake Error at {suite}/"))
        {
            let dir = job.tree.dir();
            self.ctx.note(format!(
                "{dir} holds {suite} too, whose build files are broken; `hd dist --separate` \
                 makes a distribution that does not read them"
            ));
        }
    }

    /// The inner error says why the worktree's own tree will not do.
    fn provide_linked(
        &self,
        job: &Job,
        linked: &LinkedDistribution,
        home: &Job,
        purpose: Purpose,
    ) -> Result<Result<Option<BuiltFrom>, String>> {
        let (ctx, is_fresh) = (self.ctx, home.refresh == Refresh::Fresh);
        let configuration = job.configuration(ctx)?;
        if let Some(unfit) = LinkedDistribution::unfit_arguments(configuration.arguments()) {
            return Ok(Err(unfit));
        }
        // With no lock, so that tests do not wait for `hd lit` in that tree.
        if !is_fresh
            && let Some(built) = self.known_built(job, &configuration, linked.targets())?
            && linked.is_current()?
        {
            return Ok(Ok(Some(built)));
        }
        if is_fresh {
            let removal = ctx.ask_planner(&home.tree, |it| it.remove())?;
            (removal.into_iter()).try_for_each(|step| self.run(step, &ctx.env))?;
        }
        let _lock = self.lock(&job.worktree, &job.tree)?;
        let job = &suite_needs::leave_out_if_unmet(ctx, job)?;
        let configuration = job.configuration(ctx)?;
        let mut plan = self.plan_prerequisite(job, linked.targets(), |planner| {
            planner.linked_distribution(&configuration, job.refresh, linked)
        })?;
        // A preview has not removed the prefix.
        if is_fresh && plan.is_empty() {
            plan.push(linked.install_step()?);
        }
        if purpose != Purpose::AskedFor {
            self.announce(job, &plan)?;
        }
        let rest = plan.split_off(
            plan.iter()
                .take_while(|it| matches!(it.kind(), StepKind::Remove | StepKind::Configure))
                .count(),
        );
        let is_configured = plan.is_empty() || !self.is_preview();
        self.carry_out(job, &configuration, plan)?;
        if is_configured && let Some(unfit) = linked.unfit_tree()? {
            return Ok(Err(unfit));
        }
        self.link_database(job, None)?;
        let builds = !self.is_preview() && rest.iter().any(|it| it.kind() == StepKind::Build);
        self.carry_out(job, &configuration, rest)?;
        Ok(Ok(match builds {
            true => Some(job.tree.just_built_from()?),
            false => self.built_from(job)?,
        }))
    }
}

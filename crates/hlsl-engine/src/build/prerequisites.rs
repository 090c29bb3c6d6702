//! The DXC and the LLVM distribution that are built on the way to something else.

use std::env::consts::EXE_SUFFIX;

use hlsl_build::{BuiltFrom, State, Step, TemplateName, TreeLock};
use hlsl_worktree::Worktree;

use crate::executor::Executor;
use crate::project::{Job, Llvm};
use crate::{Error, Result};

/// How much a command needs of a prerequisite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Nothing,
    /// That it has been built, at whatever time.
    Present,
    UpToDate,
}

impl Need {
    /// Only tests run DXC, so a build of `FileCheck` does not wait for one.
    pub(crate) fn of_dxc(targets: &[String]) -> Self {
        let tests = |target: &String| {
            target.starts_with("check-hlsl")
                || ["check-all", "hlsl-test-depends"].contains(&target.as_str())
        };
        match targets {
            [] => Self::Present,
            _ if targets.iter().any(tests) => Self::UpToDate,
            _ => Self::Nothing,
        }
    }
}

/// Why a distribution is made ready.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    AskedFor,
    /// Building it is announced, or refused.
    Prerequisite(Need),
}

impl Executor<'_> {
    /// Brings a DXC as far as needed, and keeps it there while the lock lives.
    pub(super) fn provide_dxc(
        &self,
        job: &Job,
        target: &Worktree,
        need: Need,
        built: &mut Vec<BuiltFrom>,
    ) -> Result<Option<TreeLock>> {
        let is_target = job.worktree == *target;
        let present = job.tree.dir().join(format!("bin/dxc{EXE_SUFFIX}")).exists();
        match need {
            Need::Nothing => return Ok(None),
            Need::Present if present && job.pins.is_empty() => {
                return self.lock_products(&job.tree);
            }
            _ => {}
        }
        let _lock = self.lock(&job.worktree, &job.tree)?;
        let configuration = job.configuration(self.ctx)?;
        let targets = ["dxc".into(), "dxv".into()];
        let mut plan = self.ctx.ask_planner(&job.tree, |planner| {
            planner.update(&configuration, job.refresh, &targets)
        })?;
        if !is_target {
            self.announce(job, &plan)?;
        }
        let build = plan.pop();
        self.carry_out(job, &configuration, plan)?;
        self.pin(target, &job.pins)?;
        self.link_database(job, None)?;
        self.carry_out(job, &configuration, Vec::from_iter(build))?;
        built.extend(self.built_from(job)?);
        self.lock_products(&job.tree)
    }

    /// Makes the distribution ready, and keeps it so while the lock lives.
    pub(super) fn provide_llvm(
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
            Llvm::Own { job, prefix } => {
                let _lock = self.lock(&job.worktree, &job.tree)?;
                if purpose != Purpose::Prerequisite(Need::Present)
                    || !hlsl_build::is_installed(prefix)
                {
                    let configuration = job.configuration(self.ctx)?;
                    let plan = self.ctx.ask_planner(&job.tree, |planner| {
                        planner.distribution(&configuration, job.refresh, prefix)
                    })?;
                    if purpose != Purpose::AskedFor {
                        self.announce(job, &plan)?;
                    }
                    self.carry_out(job, &configuration, plan)?;
                    built.extend(self.built_from(job)?.map(|it| it.with_distribution(prefix)));
                }
                self.lock_products(&job.tree)
            }
        }
    }

    fn announce(&self, job: &Job, steps: &[Step]) -> Result<()> {
        if steps.is_empty() {
            return Ok(());
        }
        let what = match job.template {
            TemplateName::Dxc => "the DXC",
            _ => "the LLVM distribution",
        };
        let (state, cost) = match State::of(job.tree.dir()) {
            State::Unconfigured => (
                "is not built",
                ", which can take an hour or more (--no-auto refuses instead)",
            ),
            _ => ("is out of date", ""),
        };
        let problem = format!("{what} of {} {state}", job.worktree.name());
        if self.no_auto {
            return Err(Error::Prerequisite {
                problem,
                template: job.template,
                worktree: job.worktree.path().into(),
            });
        }
        self.ctx.note(format!("{problem}; building it first{cost}"));
        Ok(())
    }
}

//! What is built on the way to something else.

use std::env::consts::EXE_SUFFIX;

use hlsl_build::{
    BuiltFrom, Configuration, Plan, Planner, Refresh, State, Step, StepKind, TemplateName, TreeLock,
};
use hlsl_worktree::Worktree;

use crate::executor::Executor;
use crate::project::{Job, Project};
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

/// What others use of a DXC. Its disassembler is kept up to date once it is there.
pub(crate) fn dxc_targets(job: &Job) -> Vec<String> {
    let disassembler = has_disassembler(job).then_some("llvm-dis");
    Vec::from_iter(
        ["dxc", "dxv"]
            .into_iter()
            .chain(disassembler)
            .map(String::from),
    )
}

/// Whether these targets of LLVM run, or are for tests that run, a DXC worktree's program.
pub(super) fn use_disassembler(
    project: &Project,
    targets: impl Fn() -> Result<Vec<String>>,
) -> bool {
    let uses_it = |target: &String| {
        target.starts_with("check-llvm")
            || ["check", "dxil-dis", "llvm-test-depends"].contains(&&**target)
    };
    project.dxc_job().is_some_and(has_disassembler)
        && targets().is_ok_and(|it| it.iter().any(uses_it))
}

/// Whether a DXC has built what LLVM's tests call `dxil-dis`.
fn has_disassembler(job: &Job) -> bool {
    job.tree
        .dir()
        .join(format!("bin/llvm-dis{EXE_SUFFIX}"))
        .exists()
}

impl Executor<'_> {
    /// Brings a DXC as far as needed, and keeps it there while the lock lives.
    pub(crate) fn provide_dxc(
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
        let (targets, compiled) = (dxc_targets(job), job.tree.compiled_commit());
        let head = compiled
            .as_ref()
            .and_then(|_| job.worktree.head(&self.ctx.env).ok());
        let is_at_head = compiled
            .zip(head)
            .is_none_or(|(it, head)| head.starts_with(&it));
        let known = self
            .known_built(job, &configuration, &targets)?
            .filter(|_| is_at_head);
        let mut plan = match known {
            Some(_) => Plan::new(),
            None => self.plan_prerequisite(job, &targets, |planner| {
                let plan = planner.update(&configuration, job.refresh, &targets)?;
                // Its programs say which commit they are of.
                Ok(match plan.is_empty() && !is_at_head {
                    true => vec![planner.build(&targets)],
                    false => plan,
                })
            })?,
        };
        if !is_target {
            self.announce(job, &plan)?;
        }
        let build = plan.pop();
        self.carry_out(job, &configuration, plan)?;
        self.pin(target, &job.pins)?;
        self.link_database(job, None)?;
        self.carry_out(job, &configuration, Vec::from_iter(build))?;
        built.extend(known.map_or_else(|| self.built_from(job), |it| Ok(Some(it)))?);
        self.lock_products(&job.tree)
    }

    /// What `targets` were built from, if the tree's records show that there is
    /// nothing to configure or build.
    pub(super) fn known_built(
        &self,
        job: &Job,
        configuration: &Configuration,
        targets: &[String],
    ) -> Result<Option<BuiltFrom>> {
        let agrees =
            job.refresh == Refresh::IfStale && job.tree.staleness(configuration)?.is_none();
        Ok(agrees
            .then(|| job.tree.known_built(targets))
            .transpose()?
            .flatten())
    }

    /// Plans for `targets` in a tree whose lock is held, and notes it if they are built.
    pub(super) fn plan_prerequisite(
        &self,
        job: &Job,
        targets: &[String],
        plan: impl Fn(Planner<'_>) -> hlsl_build::Result<Plan>,
    ) -> Result<Plan> {
        let mut steps = self.ctx.ask_planner(&job.tree, &plan)?;
        if self.is_preview() {
            return Ok(steps);
        }
        // An edit may concern only the tree's other targets. Once that is left to
        // Ninja, Ninja can tell.
        if self.no_auto && steps.first().is_some_and(|it| it.kind() == StepKind::Build) {
            job.tree.built_from()?;
            steps = self.ctx.ask_planner(&job.tree, &plan)?;
        }
        if steps.is_empty() {
            job.tree.note_built(targets)?;
        }
        Ok(steps)
    }

    /// What the job's tree, whose lock is held, has just been built from.
    pub(super) fn built_from(&self, job: &Job) -> Result<Option<BuiltFrom>> {
        let built = (!self.is_preview()).then(|| job.tree.built_from());
        Ok(built.transpose()?)
    }

    pub(super) fn announce(&self, job: &Job, steps: &[Step]) -> Result<()> {
        let Some(first) = steps.first() else {
            return Ok(());
        };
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
        let owner = hlsl_worktree::Scratch::owner_of_base(job.worktree.path()).map(|_| "the base");
        let problem = format!("{what} of {} {state}", owner.unwrap_or(job.worktree.name()));
        if self.no_auto {
            return Err(Error::Prerequisite {
                problem: format!("{problem} (hd would {})", first.reason()),
                template: job.template,
                worktree: job.worktree.path().into(),
            });
        }
        self.ctx.note(format!("{problem}; building it first{cost}"));
        Ok(())
    }
}

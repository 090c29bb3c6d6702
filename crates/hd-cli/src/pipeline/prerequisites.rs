//! The DXC and the LLVM distribution that are built on the way to something else.

use camino::Utf8Path;
use hlsl_build::{Guard, Plan, State, Tree};
use hlsl_worktree::Worktree;

use crate::commands::link;
use crate::output::shell_line;
use crate::pipeline::{Job, Llvm, Session};
use crate::{Failure, Outcome};

/// How much a command needs of a prerequisite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// That it has been built, at whatever time.
    Present,
    UpToDate,
}

impl Session<'_> {
    pub(super) fn provide_dxc(
        &self,
        job: &Job,
        target: &Worktree,
        need: Need,
    ) -> Result<Option<Guard>, Failure> {
        let is_target = job.worktree == *target;
        let present = job
            .tree
            .dir()
            .join(format!("bin/dxc{}", std::env::consts::EXE_SUFFIX))
            .exists();
        match need {
            Need::Nothing => return Ok(None),
            Need::Present if present && job.pins.is_empty() => return self.use_products(&job.tree),
            _ => {}
        }
        let _turn = self.lock(&job.worktree, &job.tree)?;
        let configuration = job.configuration(self.ctx)?;
        let targets = ["dxc".into(), "dxv".into()];
        let mut plan = self.plan(&job.tree, |planner| {
            planner.update(&configuration, job.refresh, &targets)
        })?;
        if !is_target {
            self.announce("the DXC", job, &plan, "build")?;
        }
        let build = plan.pop();
        self.carry_out(job, &configuration, plan)?;
        link::record(self.ctx, &self.runner, target, &job.pins)?;
        self.link_database(job, None)?;
        self.carry_out(job, &configuration, Vec::from_iter(build))?;
        self.use_products(&job.tree)
    }

    /// Makes the distribution ready, and keeps it so. Building it is announced,
    /// or refused, when it is only `on_the_way` to something else.
    pub fn provide_llvm(
        &self,
        llvm: &Llvm,
        need: Need,
        on_the_way: bool,
    ) -> Result<Option<Guard>, Failure> {
        match llvm {
            Llvm::System(system) => system.provide(self),
            Llvm::Outside { prefix, made_by } => {
                let guard = made_by
                    .as_ref()
                    .map(|tree| self.use_products(tree))
                    .transpose()?;
                check_outside(prefix).map(|()| guard.flatten())
            }
            Llvm::Own { job, prefix } => {
                let _turn = self.lock(&job.worktree, &job.tree)?;
                if need == Need::UpToDate || !hlsl_build::is_installed(prefix) {
                    let configuration = job.configuration(self.ctx)?;
                    let plan = self.plan(&job.tree, |planner| {
                        planner.distribution(&configuration, job.refresh, prefix)
                    })?;
                    if on_the_way {
                        self.announce("the LLVM distribution", job, &plan, "dist")?;
                    }
                    self.carry_out(job, &configuration, plan)?;
                }
                self.use_products(&job.tree)
            }
        }
    }

    fn use_products(&self, tree: &Tree) -> Result<Option<Guard>, Failure> {
        Ok(Some(self.runner.use_products(tree)?))
    }

    fn announce(&self, what: &str, job: &Job, plan: &Plan, command: &str) -> Outcome {
        if plan.is_empty() {
            return Ok(());
        }
        let name = job.worktree.name();
        let is_new = State::of(job.tree.dir()) == State::Unconfigured;
        let state = if is_new {
            "is not built"
        } else {
            "is out of date"
        };
        if self.args.no_auto {
            let failure = Failure::refused(
                "prerequisite",
                format!("{what} of {name} {state}, and --no-auto forbids building it"),
            );
            return Err(failure.suggest(
                "build it",
                shell_line(["hd", command, "--in", job.worktree.path().as_str()]),
            ));
        }
        let cost = if is_new {
            ", which can take an hour or more (--no-auto refuses instead)"
        } else {
            ""
        };
        self.ctx
            .out
            .note(format!("{what} of {name} {state}; building it first{cost}"));
        Ok(())
    }
}

pub(super) fn check_outside(prefix: &Utf8Path) -> Outcome {
    if hlsl_build::is_installed(prefix) {
        return Ok(());
    }
    let message = format!(
        "the prefix {prefix} holds no LLVM distribution: lib/cmake/llvm/LLVMConfig.cmake is missing"
    );
    Err(Failure::refused("prefix", message).suggest(
        "hd only reads an outside prefix; name another with --dist-prefix, or forget a pinned one",
        "hd unlink dist-prefix",
    ))
}

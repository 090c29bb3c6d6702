//! From a project to its main tree, locked and configured.

use hlsl_build::{Configuration, TreeLock};

use super::{Need, Purpose};
use crate::Result;
use crate::executor::Executor;
use crate::project::{Job, Llvm, Project};

/// A configured tree. It is locked, and what it builds against stays, while this lives.
pub(crate) struct Prepared {
    configuration: Configuration,
    _locks: Vec<TreeLock>,
}

impl Executor<'_> {
    /// Brings the prerequisites as far as needed, then locks and configures the main tree.
    pub(crate) fn prepare(&self, project: &Project, dxc: Need, llvm: Need) -> Result<Prepared> {
        let (ctx, main) = (self.ctx, &project.main);
        if dxc == Need::UpToDate {
            self.note_unmanaged(project)?;
        }
        let mut locks = Vec::new();
        if let Some(job) = project.dxc_job() {
            locks.extend(self.provide_dxc(job, &project.target, dxc)?);
        }
        if let Some(distribution) = &project.llvm {
            locks.extend(self.provide_llvm(distribution, Purpose::Prerequisite(llvm))?);
        }
        locks.extend(self.lock(&main.worktree, &main.tree)?);
        let configuration = main.configuration(ctx)?;
        let steps = ctx.ask_planner(&main.tree, |it| it.configure(&configuration, main.refresh))?;
        if !steps.is_empty() {
            project.notes.iter().for_each(|note| ctx.note(note));
        }
        self.carry_out(main, &configuration, steps)?;
        self.pin(&project.target, &main.pins)?;
        let guest = project.offload.as_ref().filter(|&it| *it == project.target);
        self.link_database(main, guest)?;
        Ok(Prepared {
            configuration,
            _locks: locks,
        })
    }

    pub(crate) fn build(&self, job: &Job, prepared: &Prepared, targets: &[String]) -> Result<()> {
        let step = (self.ctx).ask_planner(&job.tree, |it| Ok(it.build(targets)))?;
        self.carry_out(job, &prepared.configuration, vec![step])
    }

    /// A directory inside a worktree looks as if it followed that worktree's sources.
    fn note_unmanaged(&self, project: &Project) -> Result<()> {
        let dxc = project.dxc.iter().filter(|it| it.job.is_none());
        let llvm = (project.llvm.iter()).filter(|it| matches!(it, Llvm::Outside { .. }));
        for dir in dxc.map(|it| &*it.bin_dir).chain(llvm.map(Llvm::prefix)) {
            if let Some(maker) = self.ctx.workspace()?.containing(dir) {
                let name = maker.name();
                self.ctx.note(format!(
                    "{dir} is used as it is, whatever has changed in {name}; name that \
                     worktree to keep it up to date"
                ));
            }
        }
        Ok(())
    }
}

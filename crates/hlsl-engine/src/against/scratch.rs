//! The base's side: the user's project and selection, moved onto scratch worktrees.

use hlsl_build::Refresh;
use hlsl_worktree::Scratch;

use super::kept;
use super::start::{Start, is_just};
use crate::context::Context;
use crate::executor::Executor;
use crate::project::{Job, Llvm, Project, StandIns};
use crate::testing::Selected;
use crate::{Error, Result};

/// Says which sources the scratch trees were last configured from.
const CONFIGURED_FILE: &str = "configured-from";

pub(super) struct BaseSide<'a> {
    pub project: Project,
    stand_ins: StandIns,
    scratch: &'a Scratch,
    starts: &'a [Start],
    sources: String,
}

impl<'a> BaseSide<'a> {
    /// The caller holds the scratch directory's lock.
    pub(super) fn check_out(
        executor: &Executor,
        scratch: &'a Scratch,
        starts: &'a [Start],
        own: &Project,
    ) -> Result<Self> {
        let (ctx, mut pairs) = (executor.ctx, Vec::new());
        for start in starts.iter().filter(|it| !it.is_shared) {
            executor.check_not_cancelled()?;
            pairs.push((
                start.own.clone(),
                scratch.check_out(&start.own, &start.commit)?,
            ));
        }
        let stand_ins = StandIns {
            pairs,
            searched: None,
        };
        let is_moved = |job: &Job| stand_ins.pairs.iter().any(|(it, _)| *it == job.worktree);
        let mut moving = own.clone();
        let llvm = moving
            .llvm
            .take_if(|it| matches!(it, Llvm::Own(own) if !is_moved(own.job())));
        let mut dxc = moving
            .dxc
            .take_if(|it| it.job.as_ref().is_some_and(|job| !is_moved(job)));
        if let Some(job) = dxc.as_mut().and_then(|it| it.job.as_mut()) {
            job.pins.clear();
        }
        let mut project = stand_ins.project(ctx, &moving)?;
        for job in project.jobs() {
            let mut words = job
                .users_configuration(ctx)?
                .arguments()
                .words()
                .into_iter();
            if let Some(word) = words.find(|it| stand_ins.word(it) != *it) {
                return Err(Error::BaseUsesWork(word));
            }
        }
        project.target = project.main.worktree.clone();

        // CMake's cache would keep one commit's defaults for the next.
        let commits = starts.iter().map(|it| it.commit.clone());
        let sources = Vec::from_iter(commits.chain(kept::read_by_cmake(ctx, own)?)).join("\n");
        let last = hlsl_fs::read_text(&scratch.path().join(CONFIGURED_FILE))?;
        let refresh = if last.as_ref() == Some(&sources) {
            Refresh::IfStale
        } else {
            Refresh::EmptyCache
        };
        project.jobs_mut().for_each(|job| job.refresh = refresh);
        (project.llvm, project.dxc) = (project.llvm.or(llvm), project.dxc.or(dxc));
        let side = Self {
            project,
            stand_ins,
            scratch,
            starts,
            sources,
        };
        side.check_unedited(ctx)?;
        Ok(side)
    }

    /// An edit on the base's side would excuse the same one in the work.
    pub(super) fn check_unedited(&self, ctx: &Context) -> Result<()> {
        for Start { own, commit, .. } in self.starts {
            match self.stand_ins.pairs.iter().find(|(it, _)| it == own) {
                Some((_, it)) if !is_just(it, commit, &ctx.env)? => {
                    return Err(Error::BaseEdited(it.path().into(), commit.clone()));
                }
                None if !is_just(own, commit, &ctx.env)? => {
                    return Err(Error::InputChanged(own.path().into()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn note_configured(&self) -> Result<()> {
        Ok(hlsl_fs::replace(
            &self.scratch.path().join(CONFIGURED_FILE),
            &self.sources,
        )?)
    }

    /// Those of the tests that the base has. `None` if it has none.
    pub(super) fn selection(&self, selected: &Selected) -> Option<Selected> {
        match selected {
            Selected::Offload(suites, selection) => {
                let moved = selection.moved_to(self.project.offload_or_target().path())?;
                Some(Selected::Offload(suites.clone(), moved))
            }
            Selected::Paths(paths) => {
                let moved = paths.iter().filter_map(|it| self.stand_ins.path(it));
                let present = Vec::from_iter(moved.filter(|it| it.exists()));
                (!present.is_empty()).then_some(Selected::Paths(present))
            }
        }
    }
}

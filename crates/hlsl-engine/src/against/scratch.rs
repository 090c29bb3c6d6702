//! The base's side: the user's project and selection, moved onto scratch worktrees.

use hlsl_build::Refresh;
use hlsl_worktree::Scratch;

use super::start::{Start, State};
use crate::Result;
use crate::executor::Executor;
use crate::project::{Job, Llvm, Project, StandIns};
use crate::testing::Selected;

/// Says which sources the scratch trees were last configured from.
const CONFIGURED_FILE: &str = "configured-from";

pub(super) struct BaseSide<'a> {
    pub project: Project,
    stand_ins: StandIns,
    scratch: &'a Scratch,
    sources: String,
}

impl<'a> BaseSide<'a> {
    /// The caller holds the scratch directory's lock.
    pub(super) fn check_out(
        executor: &Executor,
        scratch: &'a Scratch,
        starts: &[Start],
        own: &Project,
    ) -> Result<Self> {
        let mut stand_ins = StandIns(Vec::new());
        for start in starts {
            executor.check_not_cancelled()?;
            let stand_in = match &start.state {
                State::At(commit) => scratch.check_out(&start.own, commit)?,
                State::Held(snapshot) => scratch.copy(snapshot)?,
                State::Shared(_) => continue,
            };
            stand_ins.0.push((start.own.clone(), stand_in));
        }
        let is_moved = |job: &Job| stand_ins.0.iter().any(|(it, _)| *it == job.worktree);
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
        let mut project = stand_ins.project(executor.ctx, &moving)?;
        project.target = project.main.worktree.clone();

        // CMake's cache would keep one commit's defaults for the next.
        let sources = Vec::from_iter(starts.iter().map(Start::id)).join("\n");
        let last = hlsl_fs::read_text(&scratch.path().join(CONFIGURED_FILE))?;
        let refresh = if last.as_ref() == Some(&sources) {
            Refresh::IfStale
        } else {
            Refresh::EmptyCache
        };
        project.jobs_mut().for_each(|job| job.refresh = refresh);
        (project.llvm, project.dxc) = (project.llvm.or(llvm), project.dxc.or(dxc));
        Ok(Self {
            project,
            stand_ins,
            scratch,
            sources,
        })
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

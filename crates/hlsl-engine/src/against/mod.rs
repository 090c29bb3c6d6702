//! `--against`: a baseline that is made from where the work starts.

mod kept;
mod reruns;
mod scratch;
mod start;

use std::collections::BTreeMap;

use hlsl_fs::Lock;
use hlsl_process::Step;
use hlsl_triage::{Diff, Report, RunState, Setup};
use hlsl_worktree::Scratch;

pub use self::reruns::Reruns;
use self::scratch::BaseSide;
use self::start::Start;
use crate::executor::Executor;
use crate::operations::TestJob;
use crate::project::Llvm;
use crate::runs::{self, RunReport};
use crate::{Error, Event, Result};

/// The base of one request. Its scratch directory is locked while this lives.
pub(crate) struct Base<'a> {
    executor: &'a Executor<'a>,
    job: &'a TestJob,
    reference: &'a str,
    starts: Vec<Start>,
    scratch: Scratch,
    name: String,
    _lock: Lock,
}

impl<'a> Base<'a> {
    /// The steps of a preview, which cannot know the merge bases without fetching.
    pub(crate) fn outline(executor: &Executor, job: &TestJob, reference: &str) -> Result<()> {
        let used = start::used(&job.project, &job.selected);
        start::check_reference(&used, reference, &executor.ctx.env)?;
        let names = Vec::from_iter(used.iter().map(|it| it.name()));
        let dir = executor.ctx.workspace()?.base_scratch(&job.project.target);
        executor.list([
            Step::new(format!(
                "find the merge base with {reference} in {}",
                names.join(", ")
            )),
            Step::new(format!(
                "build and test that in {}, unless its run is kept",
                dir.path()
            )),
        ]);
        Ok(())
    }

    pub(crate) fn find(
        executor: &'a Executor,
        job: &'a TestJob,
        reference: &'a str,
    ) -> Result<Self> {
        let (ctx, project) = (executor.ctx, &job.project);
        let starts = Start::of_all(ctx, project, &job.selected, reference)?;
        if let Some(Llvm::Outside { prefix, .. }) = &project.llvm {
            ctx.note(format!("both sides use {prefix} as it is"));
        }
        let scratch = ctx.workspace()?.base_scratch(&project.target);
        Ok(Self {
            _lock: executor.lock_file(scratch.path())?,
            name: kept::name_for(ctx, job, &starts)?,
            scratch: scratch.with_cancel_token(ctx.cancel.clone()),
            executor,
            job,
            reference,
            starts,
        })
    }

    /// The base's results: those that are kept, else new ones.
    pub(crate) fn results(&self) -> Result<RunReport> {
        let store = runs::store(self.executor.ctx.workspace()?);
        let kept =
            kept::find(&store, &self.name).and_then(|run| Some((store.report(&run).ok()?, run)));
        let Some((report, run)) = kept else {
            return self.test();
        };
        (self.executor.ctx).note(format!(
            "the base is {}, as in run {} ({})",
            self.title(),
            run.id(),
            self.name
        ));
        Ok(RunReport::new(
            format!("{}, run {}", self.reference, run.id()),
            Some(run),
            report,
        ))
    }

    /// Once the work has its `report`: tests the base anew if its `results` are from
    /// another machine than `setup`, and runs what has regressed again.
    pub(crate) fn settle(
        &self,
        results: &mut RunReport,
        report: &Report,
        setup: Option<&Setup>,
    ) -> Result<Reruns> {
        let ctx = self.executor.ctx;
        let setups = results.setup().zip(setup);
        let unlike = setups.and_then(|(base, own)| kept::difference_of_machine(base, own));
        if unlike.is_none() && reruns::in_doubt(&results.report, report).tests().is_empty() {
            return Ok(Reruns::default());
        }
        let look = |it: &Start| Ok(it.own.snapshot(&ctx.env)?.id().to_owned());
        let before = self.starts.iter().map(look).collect::<Result<Vec<_>>>()?;
        if let Some(what) = unlike {
            ctx.note(format!("the {what} has changed since the base was tested"));
            *results = self.test()?;
        }
        let reruns = self.rerun(results, report)?;
        if Diff::between(&results.report, report)
            .regressed()
            .next()
            .is_some()
        {
            return Ok(reruns);
        }
        // That may have taken a whole build, and a pass must be of what is on disk now.
        for (start, before) in self.starts.iter().zip(before) {
            if look(start)? != before {
                return Err(Error::InputChanged(start.own.path().into()));
            }
        }
        Ok(reruns)
    }

    fn rerun(&self, results: &mut RunReport, report: &Report) -> Result<Reruns> {
        let (executor, job) = (self.executor, self.job);
        let doubted = reruns::in_doubt(&results.report, report);
        if doubted.tests().is_empty() {
            return Ok(Reruns::default());
        }
        self.announce("run the new failures again, on both sides".into());
        let selected = job
            .selected
            .narrowed_to(executor.ctx, &job.project, &doubted)?;
        let side = BaseSide::check_out(executor, &self.scratch, &self.starts, &job.project)?;
        let of_base = side
            .selection(&selected)
            .map(|it| job.rerun(executor, &side.project, &it));
        let of_base = of_base
            .transpose()
            .inspect_err(|_| self.blame_base())?
            .unwrap_or_default();
        side.note_configured()?;
        side.check_unedited(executor.ctx)?;
        let of_own = job.rerun(executor, &job.project, &selected)?;
        Ok(Reruns::judge(
            &mut results.report,
            &doubted,
            &of_base,
            &of_own,
        ))
    }

    fn test(&self) -> Result<RunReport> {
        let (executor, ctx, job) = (self.executor, self.executor.ctx, self.job);
        self.announce(format!(
            "test the base, {}, in {}",
            self.title(),
            self.scratch.path()
        ));
        let side = BaseSide::check_out(executor, &self.scratch, &self.starts, &job.project)?;
        let Some(selected) = side.selection(&job.selected) else {
            ctx.note("the base has none of these tests");
            return Ok(RunReport::new(
                self.reference.into(),
                None,
                Report::default(),
            ));
        };
        let recorded = job
            .run_on(
                executor,
                &side.project,
                &selected,
                &job.options.without_outputs(),
            )
            .inspect_err(|_| self.blame_base())?;
        side.note_configured()?;
        if recorded.lit.state != RunState::Complete {
            self.blame_base();
            return Err(recorded.lit.fault.unwrap_or(Error::CutShortOfBaseline));
        }
        side.check_unedited(executor.ctx)?;
        let mut label = self.reference.to_owned();
        if let Some(run) = &recorded.run {
            kept::keep(ctx, &self.name, run)
                .unwrap_or_else(|it| ctx.warn(format!("the base's run is not kept: {it}")));
            label += &format!(", run {}", run.id());
        }
        Ok(RunReport::new(label, recorded.run, recorded.lit.report))
    }

    /// By the kind of checkout.
    pub(crate) fn commits(&self) -> BTreeMap<String, String> {
        let pair = |it: &Start| (it.own.kind().name().into(), it.commit.clone());
        self.starts.iter().map(pair).collect()
    }

    fn title(&self) -> String {
        let named = |it: &Start| format!("{} {:.10}", it.own.kind(), it.commit);
        Vec::from_iter(self.starts.iter().map(named)).join(", ")
    }

    fn announce(&self, reason: String) {
        let step = &Step::new(reason);
        self.executor.ctx.emit(Event::Step {
            step,
            is_brief: false,
        });
    }

    fn blame_base(&self) {
        if !self.executor.ctx.cancel.is_cancelled() {
            (self.executor.ctx)
                .note("that is the base, and not your work; --against takes any other commit");
        }
    }
}

//! Tries one commit after another.

use hlsl_process::Step;
use hlsl_triage::bisect::{self, Bisection, Finding, Next, Observation};
use hlsl_worktree::{CommitRange, Scratch, Worktree};

use super::check::{Check, CheckOutcome};
use super::pinned_inputs::PinnedInputs;
use super::request::{BisectOutcome, BisectRequest};
use super::scratch::{claim, remove};
use crate::executor::Executor;
use crate::project::StandIns;
use crate::repositories::GitRelay;
use crate::{Engine, Error, Event, Plan, Result, check};

const PROGRESS_FILE: &str = "progress.json";

struct Search<'a> {
    executor: &'a Executor<'a>,
    check: &'a Check,
    subject: &'a Worktree,
    inputs: &'a PinnedInputs,
    scratch: &'a Scratch,
}

impl Engine {
    /// Searches in scratch checkouts, so that the user's are not touched. The
    /// same request resumes a search that was interrupted.
    pub fn plan_bisect(&self, request: &BisectRequest) -> Result<Plan<BisectOutcome>> {
        let (request, ctx) = (
            request.clone(),
            check::flags(self, &request.flags, &request.target)?,
        );
        let (check, project, subject) = Check::resolve(&ctx, &request)?;
        let (good, bad) = (request.good, request.bad.unwrap_or("HEAD".into()));
        let range = subject.commit_range(&good, &bad, &ctx.env)?;
        let scratch = ctx.workspace()?.scratch(request.kind, &project.target);
        let scratch = scratch.with_cancel_token(ctx.cancel.clone());
        Ok(Plan::open_ended(ctx, move |executor| {
            let ctx = executor.ctx;
            let claimed = (!executor.is_preview()).then(|| claim(ctx, &scratch));
            let _claim = claimed.transpose()?;
            let inputs = &PinnedInputs::new(executor, project.clone(), &check, &subject)?;
            // That flag has had its say on the inputs; the searched repository must be built.
            let mut building = Executor::new(ctx);
            building.no_auto = false;
            let search = Search {
                executor: &building,
                check: &check,
                subject: &subject,
                inputs,
                scratch: &scratch,
            };
            if executor.is_preview() {
                executor.list(search.outline(range.as_ref()).into_iter().map(Step::new));
                return Ok(None);
            }
            let range = (range.clone()).map_or_else(|| search.fetch(&good, &bad), Ok)?;
            search.announce(&range)?;
            search.run(range).map(Some)
        }))
    }
}

impl Search<'_> {
    /// The steps, as far as they are known: which commits follow the ends
    /// depends on their verdicts.
    fn outline(&self, range: Option<&CommitRange>) -> Vec<String> {
        let (name, dir, inputs) = (self.subject.name(), self.scratch.path(), self.inputs);
        let deepen = format!("deepen {name} until it has both ends");
        let mut steps = Vec::from_iter(range.is_none().then_some(deepen));
        steps.push(format!("check {name} out in {dir}"));
        steps.extend(
            (inputs.copies.values()).map(|(own, _)| format!("copy {} to {dir}", own.name())),
        );
        steps.extend(inputs.borrowed().map(|dir| format!("use {dir} as it is")));
        steps.extend(inputs.project.jobs().map(|job| {
            let (name, template) = (job.worktree.name(), job.template);
            format!("build {name} there, from the {template} template")
        }));
        let first = range.map(|it| (&it.base, Bisection::new(&it.base, it.commits.clone())));
        match first.map(|(good, bisection)| (good, bisection.next())) {
            Some((good, Next::Try(first))) => {
                let (bad, suspects, more) = (first.commit, first.suspects, first.left - 1);
                steps.extend([
                    format!("try the bad end, {bad:.12}, and the good end, {good:.12}"),
                    format!("search {suspects} commits in about {more} more steps"),
                ]);
            }
            _ => steps.push("try both ends, then search the commits between them".into()),
        }
        steps.push(format!("remove {dir}"));
        steps
    }

    fn fetch(&self, good: &str, bad: &str) -> Result<CommitRange> {
        let (ctx, name) = (self.executor.ctx, self.subject.name());
        let relay = GitRelay::new(ctx);
        let lock = ctx.workspace()?.lock_repositories(&ctx.holder(), &relay)?;
        let announce = |count| {
            let step = &Step::new(format!("deepen {name} by {count} commits"));
            ctx.emit(Event::Step {
                step,
                is_brief: false,
            });
        };
        Ok(lock.fetch_commit_range(self.subject, good, bad, announce)?)
    }

    fn announce(&self, CommitRange { good, base, .. }: &CommitRange) -> Result<()> {
        let (ctx, inputs, name) = (self.executor.ctx, self.inputs, self.subject.name());
        inputs.project.notes.iter().for_each(|note| ctx.note(note));
        if base != good {
            ctx.note(format!(
                "{good:.12} is on another branch, so the good end is the fork point, {base:.12}"
            ));
        }
        if self.subject.snapshot(&ctx.env)?.is_modified() {
            ctx.warn(format!(
                "{name} has uncommitted changes, and only its commits are tried"
            ));
        }
        for (own, snapshot) in inputs.copies.values() {
            let changes = ", with its uncommitted changes";
            let work = if snapshot.is_modified() { changes } else { "" };
            let (name, head) = (own.name(), own.head(&ctx.env)?);
            ctx.note(format!("holding {name} at {head:.12}{work}"));
        }
        (inputs.borrowed()).for_each(|dir| ctx.note(format!("using {dir} as it is")));
        Ok(())
    }

    fn run(&self, range: CommitRange) -> Result<BisectOutcome> {
        let (executor, ctx, dir) = (self.executor, self.executor.ctx, self.scratch.path());
        let (file, root) = (dir.join(PROGRESS_FILE), ctx.workspace()?.root().join(""));
        let mut bisection = Bisection::new(&range.base, range.commits);
        if bisection.resume(&file, &self.inputs.fingerprint(ctx, self.check)?)? {
            ctx.note(format!("resuming after step {}", bisection.trials().len()));
        } else {
            if file.exists() {
                ctx.note(
                    "starting over: the interrupted bisection had other ends, another check \
                     or other inputs",
                );
            }
            remove(executor, self.scratch)?;
            bisection.save(&file)?;
        }
        let mut last_cause = None;
        let finding = loop {
            let step = match bisection.next() {
                Next::Try(step) => step,
                Next::Done(finding) => break finding,
            };
            let outcome = self.try_commit(&step).inspect_err(|_| {
                ctx.note(
                    "the same command resumes this bisection; `hd bisect --reset` gives it up",
                );
            })?;
            let trial = match &outcome {
                CheckOutcome::Built => bisection.record(Observation::Passed),
                CheckOutcome::NotBuilt => bisection.record(Observation::Failed),
                CheckOutcome::Tested(report) => bisection.record(Observation::Tested(report)),
                CheckOutcome::Untestable(why, _) => {
                    bisection.record(Observation::Untestable(&why.replace(root.as_str(), "")))
                }
            };
            trial.inspect(|trial| ctx.emit(Event::Tried(trial)));
            bisection.save(&file)?;
            last_cause = match outcome {
                CheckOutcome::Untestable(_, cause) => Some(cause.into()),
                _ => None,
            };
        };
        // The answer has cost hours, so trouble in tidying up must not hide it.
        if let Err(error) =
            executor.step(format!("remove {dir}"), || remove(executor, self.scratch))
        {
            ctx.warn(format!("{error}; `hd bisect --reset` tries again"));
        }
        let (first_bad, commits) = match finding {
            Finding::FirstBad(commit) => (Some(commit.clone()), vec![commit]),
            Finding::OneOf(commits) => (None, commits),
            Finding::WrongEnd(end, trial) => return Err(Error::WrongEnd(end, trial, last_cause)),
        };
        let with_subject = |it: String| Ok((it.clone(), self.subject_of(&it)?));
        Ok(BisectOutcome {
            worktree: self.subject.clone(),
            first_bad,
            candidates: Result::<_>::from_iter(commits.into_iter().map(with_subject))?,
            bisection,
        })
    }

    fn subject_of(&self, commit: &str) -> Result<String> {
        Ok((self.subject).commit_subject(commit, &self.executor.ctx.env)?)
    }

    fn try_commit(&self, step: &bisect::Step) -> Result<CheckOutcome> {
        let ctx = self.executor.ctx;
        ctx.emit(Event::Trying(step, &self.subject_of(&step.commit)?));
        let searched = self.scratch.check_out(self.subject, &step.commit)?;
        let mut stand_ins = StandIns {
            pairs: vec![(self.subject.clone(), searched)],
            searched: Some(self.subject.clone()),
        };
        for (own, snapshot) in self.inputs.copies.values() {
            (stand_ins.pairs).push((own.clone(), self.scratch.copy(snapshot)?));
        }
        let project = stand_ins.project(ctx, &self.inputs.project)?;
        let check = (self.check).with_paths(ctx, |path| stand_ins.path(path).map(String::from));
        let outcome = check.make(self.executor, &project)?;
        // A program that was interrupted has failed, but not for the commit's sake.
        self.executor.check_not_cancelled()?;
        self.inputs.check_unchanged()?;
        Ok(outcome)
    }
}

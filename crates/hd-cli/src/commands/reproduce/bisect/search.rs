//! Tries one commit after another.

use hlsl_triage::bisect::{Bisection, Next, Observation, Step};
use hlsl_worktree::{CommitRange, Kind, Scratch, Worktree};

use super::check::{Check, Seen};
use super::held::Held;
use super::scratch_project::StandIns;
use super::{Args, claim, remove, report};
use crate::args::DryRun;
use crate::commands::workspace::Change;
use crate::pipeline::Session;
use crate::{Context, Failure, Outcome, signals};

const PROGRESS_FILE: &str = "progress.json";

struct Search<'a> {
    session: Session<'a>,
    check: Check,
    subject: Worktree,
    held: Held,
    scratch: Scratch,
}

pub fn run(ctx: &Context, args: &Args, kind: Kind, good: &str) -> Outcome {
    let (check, project, subject) = Check::resolve(ctx, args, kind)?;
    let mut session = Session::new(ctx, &args.run)?;
    project.main.configuration(ctx)?;
    let bad = args.bad.as_deref().unwrap_or("HEAD");
    let range = subject.commit_range(good, bad, &ctx.env)?;
    let scratch = ctx.workspace()?.scratch(kind, &project.target);
    let _claim = (!args.run.dry.dry_run)
        .then(|| claim(ctx, &scratch))
        .transpose()?;
    let held = Held::new(&session, project, &check, &subject)?;
    if args.run.dry.dry_run {
        return report::steps(&session, &held, &subject, range.as_ref(), &scratch);
    }
    // That option has had its say on what is held; the searched repository must be built.
    session.args.no_auto = false;
    let range = range.map_or_else(|| fetch(ctx, &subject, good, bad), Ok)?;
    report::start(ctx, &held, &subject, &range)?;
    Search {
        session,
        check,
        subject,
        held,
        scratch,
    }
    .run(range)
}

fn fetch(ctx: &Context, subject: &Worktree, good: &str, bad: &str) -> Result<CommitRange, Failure> {
    let observer = Change::new(ctx, ctx.workspace()?, DryRun::default());
    let turn = ctx.workspace()?.take_turn(&ctx.holder(), &observer)?;
    let announce = |count| {
        ctx.out
            .step(format!("deepen {} by {count} commits", subject.name()))
    };
    Ok(turn.fetch_commit_range(subject, good, bad, announce)?)
}

impl Search<'_> {
    fn run(&self, range: CommitRange) -> Outcome {
        let (ctx, runner) = (self.session.ctx, &self.session.runner);
        let file = self.scratch.path().join(PROGRESS_FILE);
        let mut bisection = Bisection::new(&range.base, range.commits.clone());
        if bisection.resume(&file, &self.held.fingerprint(&self.session, &self.check)?)? {
            ctx.out
                .note(format!("resuming after step {}", bisection.trials().len()));
        } else {
            if file.exists() {
                ctx.out.note("starting over: the interrupted bisection had other ends, another check or other inputs");
            }
            remove(ctx, runner, &self.scratch)?;
            bisection.save(&file)?;
        }
        let mut last_failure = None;
        let finding = loop {
            let step = match bisection.next() {
                Next::Try(step) => step,
                Next::Done(finding) => break finding,
            };
            let seen = self.try_commit(&step).inspect_err(|_| {
                ctx.out.note(
                    "the same command resumes this bisection; `hd bisect --reset` gives it up",
                );
            })?;
            let reason;
            let trial = bisection.record(match &seen {
                Seen::Built => Observation::Passed,
                Seen::NotBuilt => Observation::Failed,
                Seen::Tested(report) => Observation::Tested(report),
                Seen::Nothing(failure) => {
                    reason = ctx.out.shorten(&failure.message);
                    Observation::Untestable(&reason)
                }
            });
            trial.inspect(|trial| ctx.out.note(report::verdict(trial)));
            bisection.save(&file)?;
            last_failure = if let Seen::Nothing(failure) = seen {
                Some(failure)
            } else {
                None
            };
        };
        // The answer has cost hours, so trouble in tidying up must not hide it.
        ctx.out.step(format!("remove {}", self.scratch.path()));
        if let Err(failure) = remove(ctx, runner, &self.scratch) {
            ctx.out.warn(format!(
                "{}; `hd bisect --reset` tries again",
                failure.message
            ));
        }
        report::finding(ctx, &self.subject, &bisection, finding, last_failure)
    }

    fn try_commit(&self, step: &Step) -> Result<Seen, Failure> {
        let ctx = self.session.ctx;
        ctx.out.step(report::step(
            step,
            &self.subject.commit_subject(&step.commit, &ctx.env)?,
        ));
        let searched = self.scratch.check_out(&self.subject, &step.commit)?;
        let mut stand_ins = StandIns(vec![(self.subject.clone(), searched)]);
        for (own, snapshot) in self.held.copies.values() {
            stand_ins
                .0
                .push((own.clone(), self.scratch.copy(snapshot)?));
        }
        let project = stand_ins.project(ctx, &self.held.project)?;
        let check = self
            .check
            .with_paths(ctx, |path| stand_ins.path(path).map(String::from));
        let seen = check.make(&self.session, &project)?;
        // A program that was interrupted has failed, but not for the commit's sake.
        if signals::received().is_some() {
            return Err(Failure::failed("interrupted", "interrupted"));
        }
        self.held.check_unchanged()?;
        Ok(seen)
    }
}

//! How `hd test` and `hd lit` end: the summary, the name and the verdict.

use hlsl_triage::{ChangeKind, Diff, Report, Run, RunState, Store, Verdict};
use serde_json::{Value, json};

use super::diff::setup_differences;
use super::lookup::Found;
use super::record::Recorded;
use super::summary::{self, Limits};
use super::{changes, list, store, wording};
use crate::output::{BOLD, DIM, WARN};
use crate::{Context, Failure, Outcome};

const HEADING: &str = "Recorded runs";

#[derive(clap::Args)]
pub struct JudgeArgs {
    /// Name this run, which keeps it
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    save: Option<String>,
    /// Succeed unless a test fails that did not fail in RUN
    #[arg(long, value_name = "RUN", help_heading = HEADING)]
    baseline: Option<String>,
}

pub struct Judge<'a> {
    args: &'a JudgeArgs,
    baseline: Option<Found>,
    /// Whether every suite was asked for, so that none of the baseline's may be absent.
    is_umbrella: bool,
}

/// What the run is held against.
struct Earlier<'a> {
    title: String,
    diff: Diff<'a>,
    run: Option<&'a Run>,
}

impl<'a> Judge<'a> {
    /// Before anything is built: a mistake is refused at once, and a worktree's
    /// latest run is not yet this one.
    pub fn new(ctx: &Context, args: &'a JudgeArgs, is_umbrella: bool) -> Result<Self, Failure> {
        args.save.as_deref().map(Store::check_name).transpose()?;
        let baseline = args
            .baseline
            .as_deref()
            .map(|word| Found::lookup(ctx, word))
            .transpose()?;
        if let Some(baseline) = &baseline {
            if baseline.report.executed() == 0 {
                return Err(Failure::refused(
                    "run",
                    format!("{} executed no test, so it is no baseline", baseline.label),
                ));
            }
            if let Some(why) = baseline.incompleteness() {
                ctx.out.warn(format!(
                    "{why}, so it excuses no failure in the tests that it did not reach"
                ));
            }
        }
        Ok(Self {
            args,
            baseline,
            is_umbrella,
        })
    }

    pub fn conclude(&self, ctx: &Context, recorded: Recorded) -> Outcome {
        let Recorded {
            report,
            run,
            history,
            completeness,
            state,
        } = recorded;
        let (previous, sources) = match &history {
            Some(history) if self.baseline.is_none() => history.previous_results(&report),
            _ => Default::default(),
        };
        let earlier = match (&self.baseline, &sources[..]) {
            (Some(baseline), _) => Some((
                format!("Against {}", baseline.label),
                &baseline.report,
                baseline.run.as_ref(),
            )),
            (None, []) => None,
            (None, [only]) => Some((format!("Since run {}", only.id()), &previous, Some(*only))),
            (None, [latest, ..]) => Some((
                format!("Since run {} and earlier", latest.id()),
                &previous,
                Some(*latest),
            )),
        };
        let earlier = earlier.map(|(title, before, run)| Earlier {
            title,
            diff: Diff::between(before, &report),
            run,
        });
        let is_usable = completeness.is_ok() && state == RunState::Complete;
        let verdict = completeness.and_then(|()| self.verdict(&report, state, earlier.as_ref()));
        let saved = self.save(ctx, run.as_ref().filter(|_| is_usable), verdict.is_ok());
        let outcome = verdict.and(saved);

        let json = ctx.out.is_json().then(|| {
            let mut json = json!({
                "run": run.as_ref().map(Run::id),
                "state": state,
                "counts": report.counts(),
                "tests": report.tests().iter().map(wording::test_json).collect::<Value>(),
                "changes": earlier.as_ref().map(|earlier| changes::json(&earlier.diff)),
                "baseline": self.baseline.as_ref().map(Found::json),
            });
            if let Some(failure) = outcome.as_ref().err().filter(|failure| !failure.message.is_empty()) {
                json["error"] = json!({ "kind": failure.kind, "message": failure.message, "hints": failure.hints });
            }
            json
        });
        ctx.out.result(json, || {
            self.text(ctx, &report, run.as_ref(), earlier.as_ref())
        })?;
        outcome
    }

    fn verdict(&self, report: &Report, state: RunState, earlier: Option<&Earlier>) -> Outcome {
        let Some(Earlier { diff, .. }) = earlier.filter(|_| self.baseline.is_some()) else {
            return match report.failures().next() {
                Some(_) => Err(Failure::reported("tests")),
                None if state == RunState::Complete => Ok(()),
                None => Err(Failure::failed(
                    "interrupted",
                    "lit stopped at a limit before it had run every test",
                )),
            };
        };
        match diff.verdict() {
            Verdict::Clean if state == RunState::Complete => self.check_suites(report),
            Verdict::Clean => Err(Failure::failed(
                "interrupted",
                "lit stopped at a limit, so a regression may have gone unseen",
            )),
            Verdict::NewFailures => {
                let count = wording::tests(diff.new_failures().count());
                Err(Failure::failed(
                    "tests",
                    format!("{count} failed that the baseline does not have"),
                ))
            }
            _ => Err(Failure::reported("regressed")),
        }
    }

    /// With its DXC gone, the umbrella leaves out suites that the baseline ran.
    fn check_suites(&self, report: &Report) -> Outcome {
        let expected = self
            .baseline
            .iter()
            .filter(|_| self.is_umbrella)
            .flat_map(|it| it.report.suites());
        let absent = Vec::from_iter(expected.filter(|suite| !report.suites().contains(suite)));
        if absent.is_empty() {
            return Ok(());
        }
        let message = format!("the baseline has {}, which did not run", absent.join(", "));
        Err(Failure::failed("inconclusive", message).hint("to judge only some suites, name them"))
    }

    /// A name may be a baseline's only protection, so a bad run does not take it.
    fn save(&self, ctx: &Context, usable: Option<&Run>, passed: bool) -> Outcome {
        let Some(name) = &self.args.save else {
            return Ok(());
        };
        let why_not = match usable {
            None => "it is incomplete, executed nothing or could not be recorded",
            Some(_) if !passed && self.args.baseline == self.args.save => {
                "it is worse than the baseline that has the name"
            }
            Some(run) => {
                return Ok(list::give_name(
                    ctx,
                    &store(ctx.workspace()?),
                    name,
                    run.id(),
                )?);
            }
        };
        ctx.out
            .warn(format!("this run is not saved as {name}: {why_not}"));
        Err(Failure::reported("save"))
    }

    fn text(
        &self,
        ctx: &Context,
        report: &Report,
        run: Option<&Run>,
        earlier: Option<&Earlier>,
    ) -> String {
        let limits = Limits::after_run(report);
        let is_judged = self.baseline.is_some();
        let mut text = String::from("\n");
        // Under a baseline the known failures are noise.
        if !is_judged {
            text += &summary::failures(report, limits);
        }
        if let Some(Earlier {
            diff, run: before, ..
        }) = earlier
        {
            let sections = changes::sections(diff, |kind| match kind {
                ChangeKind::Regressed if is_judged => usize::MAX,
                ChangeKind::Added if is_judged => diff.new_failures().count(),
                ChangeKind::Added | ChangeKind::Removed => 0,
                _ => limits.tests_per_list,
            });
            if !sections.is_empty() {
                let differences = setup_differences(before.map(Run::setup), run.map(Run::setup));
                text += &sections;
                text += &ctx
                    .out
                    .shorten(changes::setup_section(&differences, limits.tests_per_list));
            }
        }
        let title = run.map_or("Not recorded".into(), |run| match run.state() {
            RunState::Complete => format!("Run {}", run.id()),
            state => format!("Run {} ({WARN}{state}{WARN:#})", run.id()),
        });
        text += &format!(
            "{BOLD}{title}:{BOLD:#} {}\n",
            wording::counts(&report.counts())
        );
        if let Some(Earlier { title, diff, .. }) = earlier {
            text += &format!("{BOLD}{title}:{BOLD:#} {}\n", changes::tally(diff));
        }
        if let (Some(id), Some(_)) = (run.map(Run::id), report.failures().next()) {
            text += &format!(
                "{DIM}`hd show {id}` lists every failure; `hd show {id} TEST` has one's commands.{DIM:#}\n"
            );
        }
        text
    }
}

use std::collections::BTreeMap;

use hlsl_triage::{Diff, History, Report, Run, RunState, Setup, Store, TestResult};
use hlsl_worktree::Worktree;

use super::TestJob;
use crate::against::{Base, Reruns};
use crate::build::Need;
use crate::context::Context;
use crate::executor::Executor;
use crate::runs::{self, RunReport};
use crate::testing::needs_validation;
use crate::verdict::{Baseline, Verdict, verdict};
use crate::{BuildFlags, Engine, Error, Plan, Result, Target, Tests, check};

/// Asks for tests to be brought up to date, run and recorded.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestRequest {
    /// What to test, and against what.
    pub target: Target,
    /// How to run the programs.
    pub flags: BuildFlags,
    /// Which tests; by default, every offload suite.
    pub tests: Tests,
    /// More arguments for lit. Each is split as a shell would.
    pub lit_args: Vec<String>,
    /// Runs the tools as they are.
    pub no_build: bool,
    /// A name for the run, which keeps it.
    pub save: Option<String>,
    /// The run whose failures are excused.
    pub baseline: Option<String>,
    /// In place of that run, a git ref. The baseline is then a run of each checkout's
    /// merge base with it.
    pub against: Option<String>,
    /// Has `spirv-val` judge passing tests too, and runs them under Vulkan's validation layer.
    pub validate: bool,
}

/// What came of a [`TestRequest`].
#[derive(Debug)]
#[non_exhaustive]
pub struct TestOutcome {
    /// What the run shows.
    pub verdict: Verdict,
    /// Each test's result.
    pub report: Report,
    /// Whether lit got to the end.
    pub state: RunState,
    /// Its record; `None` when the store could not be written.
    pub run: Option<Run>,
    /// What the baseline has of the selected tests; with none, the last result of each of these tests.
    pub earlier: Option<RunReport>,
    /// Against a ref, the base's commit in each kind of checkout.
    pub base: BTreeMap<String, String>,
    /// What a second run of the regressed tests showed, against a ref.
    pub reruns: Reruns,
    /// Why the run did not get the name that was asked for.
    pub not_saved: Option<Error>,
    /// Whether a test failed on lavapipe, which has gaps of its own.
    pub failed_on_lavapipe: bool,
}

impl TestRequest {
    /// Every test of one offload suite, such as `clang-vk`.
    pub fn suite(name: &str) -> Self {
        Self {
            tests: Tests::InSuites(vec![name.into()], Vec::new()),
            ..Self::default()
        }
    }
}

impl TestOutcome {
    /// Whether the verdict is a pass, and the run has the name that was asked for.
    pub fn passed(&self) -> bool {
        matches!(self.verdict, Verdict::Passed) && self.not_saved.is_none()
    }

    /// What is known of the set-up of [`Self::earlier`], also if a base had nothing to run.
    pub fn earlier_setup(&self) -> Setup {
        let mut setup = self
            .earlier
            .as_ref()
            .and_then(RunReport::setup)
            .cloned()
            .unwrap_or_default();
        for (kind, commit) in &self.base {
            setup.checkouts.entry(kind.clone()).or_default().commit = Some(commit.clone());
        }
        setup
    }

    /// What has changed since [`Self::earlier`].
    pub fn changes(&self) -> Option<Diff<'_>> {
        Some(Diff::between(&self.earlier.as_ref()?.report, &self.report))
    }

    /// The tests that fail now, and did not then.
    pub fn regressions(&self) -> Vec<&TestResult> {
        let Some(diff) = self.changes() else {
            return Vec::new();
        };
        diff.regressed().filter_map(|it| it.after()).collect()
    }
}

impl Engine {
    /// Builds what the tests need, runs them, and records the run. The choices
    /// are pinned. Tests that fail are an outcome, not an error.
    pub fn plan_test(&self, request: &TestRequest) -> Result<Plan<TestOutcome>> {
        let (mut request, ctx) = (
            request.clone(),
            check::flags(self, &request.flags, &request.target)?,
        );
        if request.against.is_some() && (request.baseline.is_some() || request.no_build) {
            return Err(Error::AgainstWithOtherBaseline);
        }
        let (resolver, target) = check::target(&ctx, &request.target)?;
        let profile = request.target.profile.as_deref();
        let (mut project, selected) =
            check::read_tests(&ctx, (&resolver, &target), profile, &request.tests)?;
        if profile.is_none() {
            project.pin(resolver.pin_flags(&project.target)?);
        }
        let (options, mut driver) = check::lit(&ctx, &selected, &request.lit_args, None)?;
        request.save.as_deref().map(Store::check_name).transpose()?;
        // Now, while a worktree's latest run is not yet this one.
        let baseline = request
            .baseline
            .as_deref()
            .map(|word| baseline(&ctx, word, &project.target));
        let baseline = baseline.transpose()?;
        check::selection(&ctx, &project, &selected)?;
        check::project(&ctx, &project)?;
        let is_rerun = matches!(request.tests, Tests::Failed(_));
        if is_rerun && !request.validate && needs_validation(&ctx, &project, &selected)? {
            ctx.note("some of these failed only under --validate, so that is on again");
            request.validate = true;
        }
        if request.validate {
            driver.validate_everything(&ctx, &project)?;
        }
        let need = match request.no_build {
            true => Need::Present,
            false => Need::UpToDate,
        };
        let job = TestJob {
            project,
            selected,
            options,
            driver,
            need,
        };
        Ok(Plan::open_ended(ctx, move |executor| {
            if !executor.is_preview() {
                return test(executor, &job, &request, baseline.clone()).map(Some);
            }
            if let Some(reference) = &request.against {
                Base::outline(executor, &job, reference)?;
            }
            job.preview(executor).map(|()| None)
        }))
    }
}

fn test(
    executor: &Executor,
    job: &TestJob,
    request: &TestRequest,
    mut baseline: Option<RunReport>,
) -> Result<TestOutcome> {
    let ctx = executor.ctx;
    // The base comes first, so that this side's results are of what is on disk at the end.
    let base = request
        .against
        .as_ref()
        .map(|it| Base::find(executor, job, it))
        .transpose()?;
    if let Some(base) = &base {
        baseline = Some(base.results()?);
    }
    let recorded = job.run_on(executor, &job.project, &job.selected, &job.options)?;
    let (report, state, run) = (recorded.lit.report, recorded.lit.state, recorded.run);
    let (mut reruns, commits) = (Reruns::default(), base.as_ref().map(Base::commits));
    if let Some(baseline) = &mut baseline {
        baseline.align_with(&report);
        if let Some(base) = base.filter(|_| recorded.lit.fault.is_none()) {
            reruns = base.settle(baseline, &report, run.as_ref().map(Run::setup))?;
        }
    }
    let held_against = baseline.as_ref().map(|baseline| Baseline {
        report: &baseline.report,
        needs_every_suite: job.selected.is_everything(),
    });
    let verdict = verdict(&report, state, recorded.lit.fault, held_against);
    if let Some(baseline) = &mut baseline {
        baseline.report = selected_part(&baseline.report, job, &report, state);
        if let (Some(run), Verdict::Passed) = (&run, &verdict) {
            let noted = runs::store(ctx.workspace()?).note_excused(run.id(), &baseline.label);
            noted.unwrap_or_else(|it| ctx.warn(format!("the verdict is not recorded: {it}")));
        }
    }
    let usable = run
        .as_ref()
        .filter(|_| state == RunState::Complete && report.executed() > 0);
    let outcome = TestOutcome {
        not_saved: save(ctx, request, usable, &verdict).err(),
        earlier: baseline.or_else(|| previous(&recorded.history?, &report)),
        failed_on_lavapipe: recorded.failed_on_lavapipe,
        verdict,
        report,
        state,
        run,
        reruns,
        base: commits.unwrap_or_default(),
    };
    runs::prune(ctx);
    Ok(outcome)
}

/// A test that was not selected, or that a typed filter left out, has not been removed.
fn selected_part(baseline: &Report, job: &TestJob, report: &Report, state: RunState) -> Report {
    let is_filtered = job.options.narrows() && state == RunState::Complete;
    let was_selected = |test: &&TestResult| {
        report.get(test.suite(), test.name()).is_some()
            || !is_filtered && job.selected.includes(test, report)
    };
    baseline
        .tests()
        .iter()
        .filter(was_selected)
        .cloned()
        .collect()
}

fn baseline(ctx: &Context, word: &str, target: &Worktree) -> Result<RunReport> {
    let baseline = RunReport::look_up_from(ctx, word, Some(target))?;
    if baseline.report.executed() == 0 {
        return Err(Error::EmptyBaseline(baseline.label));
    }
    if let Some(why) = baseline.incompleteness() {
        ctx.warn(format!(
            "{why}, so it excuses no failure in the tests that it did not reach"
        ));
    }
    Ok(baseline)
}

fn previous(history: &History, report: &Report) -> Option<RunReport> {
    let (report, sources) = history.previous_results(report);
    let (&latest, older) = sources.split_first()?;
    let more = if older.is_empty() { "" } else { " and earlier" };
    let label = format!("run {}{more}", latest.id());
    Some(RunReport::new(label, Some(latest.clone()), report))
}

/// A name may be a baseline's only protection, so a bad run does not take it.
fn save(
    ctx: &Context,
    request: &TestRequest,
    usable: Option<&Run>,
    verdict: &Verdict,
) -> Result<()> {
    let Some(name) = &request.save else {
        return Ok(());
    };
    let why_not = match usable {
        None => "it is incomplete, executed nothing or could not be recorded",
        Some(_) if !matches!(verdict, Verdict::Passed) && request.baseline == request.save => {
            "it is worse than the baseline that has the name"
        }
        Some(run) => return runs::give_name(ctx, run.owner(), name, run.id()),
    };
    Err(Error::NotSaved(name.clone(), why_not))
}

//! The machines that a run was made on, and what it showed on each.

use hlsl_triage::ci::{Job, Os};
use hlsl_triage::{Report, Run, TestResult};
use hlsl_xfail::{Machine, Observation, Status};

use crate::context::Context;
use crate::runs::{self, Named, RunReport};
use crate::{Error, Result};

/// One suite of one run.
pub(super) struct SuiteRun {
    pub machine: Machine,
    results: Vec<(String, Status)>,
}

impl SuiteRun {
    /// Each offload suite of each job of the run that `word` names.
    pub(super) fn all_of(ctx: &Context, word: &str) -> Result<Vec<Self>> {
        let mut found = Vec::new();
        match Named::find(ctx, word, ctx.find(None).ok().as_ref())? {
            Named::Recorded(run) => found = of_recorded(ctx, &run)?,
            Named::Outside(input) => {
                for (label, job) in input.into_jobs(ctx)? {
                    runs::warn_of_caveats(ctx, &label, &job);
                    found.extend(of_job(&label, &job)?);
                }
            }
        }
        match found.is_empty() {
            true => Err(Error::NoOffloadResults(word.into())),
            false => Ok(found),
        }
    }

    pub(super) fn observation(self) -> Observation {
        Observation::new(self.machine, self.results)
    }
}

/// The workspace's runs, whose features are this machine's. There may be none.
pub(super) fn recorded_runs(ctx: &Context) -> Result<Vec<Run>> {
    let listing = ctx.workspace_if_any()?.map(|it| runs::store(it).list());
    Ok(listing.transpose()?.map_or(Vec::new(), |it| it.runs))
}

fn of_recorded(ctx: &Context, run: &RunReport) -> Result<Vec<SuiteRun>> {
    let (others, setup) = (
        recorded_runs(ctx)?,
        run.setup().cloned().unwrap_or_default(),
    );
    let refused = run
        .report
        .failures()
        .filter(|it| may_pass_without_layer(it));
    if let count @ 1.. = refused.count() {
        ctx.warn(format!(
            "{} had --validate, and its failures that the layer may have caused ({count}) are left \
             out; a run without it shows whether they need an XFAIL",
            run.label
        ));
    }
    let of_suite = |suite: &str| {
        let device = setup.driver.as_deref().unwrap_or("this machine");
        let label = format!("{suite} on {device}");
        let machine = match runs::features_in(&others, &setup, suite) {
            Some(features) => Machine::exact(label, features),
            None => {
                ctx.note(format!(
                    "{} has no record of the features of {suite}; a new run of the suite has",
                    run.label
                ));
                Machine::from_suite(suite)?.with_label(label)
            }
        };
        let results = results_in(&run.report, suite, status_without_validation);
        Ok(SuiteRun { machine, results })
    };
    offload_suites(&run.report).map(of_suite).collect()
}

/// An `XFAIL` line is for ordinary runs.
fn status_without_validation(test: &TestResult) -> Option<Status> {
    match test.fails_only_validation() {
        true => Some(Status::Pass),
        false if may_pass_without_layer(test) => None,
        false => Status::from_code(test.status().as_str()),
    }
}

/// The layer makes the calls fail that it objects to.
fn may_pass_without_layer(test: &TestResult) -> bool {
    test.is_validated() && test.has_layer_objection() && !test.fails_only_validation()
}

fn of_job(label: &str, job: &Job) -> Result<Vec<SuiteRun>> {
    let of_suite = |suite: &str| {
        let machine = match job.features(suite) {
            Some(features) => Machine::exact(label, features),
            None => on_system(
                Machine::from_job(suite, job.label(), job.api_query())?,
                job.os(),
            ),
        };
        let mut results = results_in(job.report(), suite, |test| match job.is_ambiguous(test) {
            true if test.status().is_failure() => Some(Status::from_xunit_failure(test.output())),
            true => Some(Status::PassOrXFail),
            false => Status::from_code(test.status().as_str()),
        });
        for flaky in job.flaky().iter().filter(|it| it.suite == suite) {
            let statuses = flaky
                .statuses
                .iter()
                .filter_map(|it| Status::from_code(it.as_str()));
            results.extend(statuses.map(|it| (flaky.name.clone(), it)));
        }
        // Two logs of one device are of one machine, whatever their files are called.
        let place = job.device(suite).map_or(label.into(), ToString::to_string);
        let machine = machine.with_label(format!("{suite} on {place}"));
        Ok(SuiteRun { machine, results })
    };
    offload_suites(job.report()).map(of_suite).collect()
}

fn on_system(machine: Machine, os: Option<Os>) -> Machine {
    let systems = [
        (Os::Linux, "Linux"),
        (Os::MacOs, "Darwin"),
        (Os::Windows, "Windows"),
    ];
    let known = systems.into_iter().filter(|_| os.is_some());
    known.fold(machine, |machine, (it, name)| {
        machine.with_feature(name, Some(it) == os)
    })
}

fn offload_suites(report: &Report) -> impl Iterator<Item = &str> {
    let is_offload =
        |test: &&TestResult| test.full_name().starts_with("OffloadTest-") && test.suite() != "unit";
    let mut suites = Vec::from_iter(
        report
            .tests()
            .iter()
            .filter(is_offload)
            .map(TestResult::suite),
    );
    suites.dedup();
    suites.into_iter()
}

fn results_in(
    report: &Report,
    suite: &str,
    status: impl Fn(&TestResult) -> Option<Status>,
) -> Vec<(String, Status)> {
    let tests = report.tests().iter().filter(|it| it.suite() == suite);
    Vec::from_iter(tests.filter_map(|it| Some((it.name().into(), status(it)?))))
}

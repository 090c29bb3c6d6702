use std::collections::{BTreeMap, BTreeSet};

use super::machine::Machine;
use super::{Caveat, Device, Os};
use crate::{Checkout, Report, RunState, Setup, Status, TestResult};

/// What one machine ran: a CI job, or one report or log with no job in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Job {
    pub(super) label: String,
    pub(super) report: Report,
    pub(super) caveats: Vec<Caveat>,
    pub(super) flaky: Vec<Flaky>,
    pub(super) xunit_suites: BTreeSet<String>,
    pub(super) devices: BTreeMap<String, Device>,
    pub(super) features: BTreeMap<String, BTreeSet<String>>,
    pub(super) checkouts: BTreeMap<String, Checkout>,
    pub(super) api_query: Option<String>,
    pub(super) os: Option<Os>,
}

/// A test that one job ran more than once, with different results.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flaky {
    /// As [`TestResult::suite`] gives it.
    pub suite: String,
    /// As [`TestResult::name`] gives it.
    pub name: String,
    /// Each result, in the order of the log.
    pub statuses: Vec<Status>,
}

impl Job {
    /// The job's name if the log gives it, and otherwise its file's.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Each test that is named, by its worst result. As in lit's JSON report,
    /// those that were excluded or never reached are left out.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The same, by value.
    pub fn into_report(self) -> Report {
        self.report
    }

    /// How far it got. If it is not complete, a [caveat](Self::caveats) says why.
    /// A JSON report counts as complete, since it cannot show otherwise.
    pub fn state(&self) -> RunState {
        let has = |state: &RunState| self.caveats.iter().any(|it| it.state() == *state);
        let worst = [RunState::Error, RunState::Interrupted]
            .into_iter()
            .find(has);
        worst.unwrap_or(RunState::Complete)
    }

    /// What the report leaves out or cannot show, one of each kind at most.
    pub fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    /// Whether the test's status stands for several. From xunit, `PASS` is any
    /// result that lit accepts, `XFAIL` included, and `FAIL` is any other,
    /// `XPASS` included. DXC's lit also writes `UNSUPPORTED` as `PASS`.
    pub fn is_ambiguous(&self, test: &TestResult) -> bool {
        test.status().was_executed() && self.xunit_suites.contains(test.suite())
    }

    /// The tests that ran more than once with different results.
    pub fn flaky(&self) -> &[Flaky] {
        &self.flaky
    }

    /// The device that a suite of the report ran on: the one of `api-query`'s
    /// that the offload suite's configuration chooses.
    pub fn device(&self, suite: &str) -> Option<&Device> {
        self.devices.get(suite)
    }

    /// The YAML that `api-query` printed, from `Devices:` on.
    pub fn api_query(&self) -> Option<&str> {
        self.api_query.as_deref()
    }

    /// A suite's features, if the log has the output of `lit --show-suites`.
    pub fn features(&self, suite: &str) -> Option<&BTreeSet<String>> {
        self.features.get(suite)
    }

    /// The operating system, if the log shows it.
    pub fn os(&self) -> Option<Os> {
        self.os
    }

    /// The commit that was checked out of `llvm`, `dxc`, `offload` or `golden`.
    pub fn commit(&self, kind: &str) -> Option<&str> {
        self.checkouts.get(kind)?.commit.as_deref()
    }

    /// The commits and devices, to hold against another run's. A checkout's
    /// path is its repository, such as `llvm/llvm-project`.
    pub fn setup(&self) -> Setup {
        let devices: BTreeSet<_> = self.devices.values().map(Device::to_string).collect();
        Setup {
            checkouts: self.checkouts.clone(),
            device: (!devices.is_empty()).then(|| Vec::from_iter(devices).join("; ")),
            ..Setup::default()
        }
    }

    pub(super) fn new(label: String, mut tests: Vec<TestResult>, caveats: Vec<Caveat>) -> Self {
        tests.sort_by(|a, b| a.key().cmp(&b.key()));
        let repeats = tests.chunk_by(|a, b| a.key() == b.key());
        let flaky = repeats
            .filter(|runs| runs.iter().any(|run| run.status() != runs[0].status()))
            .map(|runs| Flaky {
                suite: runs[0].suite().into(),
                name: runs[0].name().into(),
                statuses: runs.iter().map(|run| run.status().clone()).collect(),
            });
        Self {
            label,
            caveats,
            flaky: flaky.collect(),
            report: tests.into_iter().collect(),
            ..Self::default()
        }
    }

    pub(super) fn ran_on(self, machine: Machine) -> Self {
        let listed = Device::list(machine.api_query.as_deref().unwrap_or_default());
        let devices = self.report.suites().into_iter().filter_map(|suite| {
            let device = Device::choose(&listed, suite, machine.gpu_name.as_deref())?;
            Some((suite.into(), device.clone()))
        });
        Self {
            devices: devices.collect(),
            features: machine.features,
            checkouts: machine.checkouts,
            api_query: machine.api_query,
            os: machine.os,
            ..self
        }
    }
}

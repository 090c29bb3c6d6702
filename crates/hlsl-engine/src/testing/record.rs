//! Runs lit, and records the run. What is slow to learn is asked on threads
//! while lit works.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::thread;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::BuiltFrom;
use hlsl_build::lit::{Suite, features_of};
use hlsl_fs::Environment;
use hlsl_triage::{Checkout, Compiler, History, Recording, Run, Setup, Store};
use hlsl_worktree::{Kind, Worktree};

use super::built::BuiltTests;
use super::driver::{RunningProbe, TestDriver};
use super::lit::LitOutcome;
use super::{Selected, join};
use crate::executor::Executor;
use crate::project::{Job, Llvm, Project};
use crate::{Result, runs};

pub(crate) struct RecordedRun {
    pub lit: LitOutcome,
    /// `None` when the store could not be written.
    pub run: Option<Run>,
    /// The target's earlier runs.
    pub history: Option<History>,
    pub failed_on_lavapipe: bool,
}

pub(crate) struct ObservedRun {
    pub lit: LitOutcome,
    pub setup: Setup,
    failed_on_lavapipe: bool,
}

impl Executor<'_> {
    /// Runs lit on `driver`, and records that.
    pub(crate) fn run_recorded(
        &self,
        tests: &BuiltTests,
        driver: &TestDriver,
        probe: RunningProbe,
    ) -> Result<RecordedRun> {
        let (ctx, target) = (self.ctx, &tests.project.target);
        let (runs, setup) = (
            runs::store(ctx.workspace()?),
            self.first_facts(tests, driver)?,
        );
        let recording = begin(&runs, target, setup.clone());
        let journal = recording.as_ref().ok().map(|(it, _)| it.journal());
        let (observed, begun) = thread::scope(|scope| {
            let begun = scope.spawn(|| {
                let (recording, identity) = recording?;
                Result::<_>::Ok((recording, runs.history(target.path(), Some(&identity))?))
            });
            let observed = self.run_observed(tests, driver, probe, &setup, journal.as_deref());
            (observed, join(begun))
        });
        let (lit, mut history) = (observed.lit, None);
        let finished = begun.and_then(|(mut recording, earlier)| {
            *recording.setup_mut() = observed.setup;
            self.find_features(tests, driver, &lit, &earlier, recording.setup_mut());
            history = Some(earlier);
            Ok(recording.finish(&lit.report, lit.state)?)
        });
        let run =
            finished.inspect_err(|error| ctx.warn(format!("this run is not recorded: {error}")));
        Ok(RecordedRun {
            lit,
            run: run.ok(),
            history,
            failed_on_lavapipe: observed.failed_on_lavapipe,
        })
    }

    /// Notes the suites' features, which `XFAIL` lines are made from. To start lit for
    /// them takes as long as a test, so that is done only if they are likely to be used.
    fn find_features(
        &self,
        tests: &BuiltTests,
        driver: &TestDriver,
        lit: &LitOutcome,
        earlier: &History,
        setup: &mut Setup,
    ) {
        setup.features = lit.features.clone();
        let suites = Vec::from_iter(
            tests
                .suites
                .iter()
                .map(Suite::name)
                .filter(|it| *it != "unit"),
        );
        for suite in &suites {
            let known = runs::features_in(earlier.runs(), setup, suite).cloned();
            setup
                .features
                .extend(known.map(|it| (suite.to_string(), it)));
        }
        let is_unknown = |suite| suites.contains(&suite) && !setup.features.contains_key(suite);
        if lit.fault.is_none() && lit.report.failures().any(|it| is_unknown(it.suite())) {
            let asked = features_of(&tests.step, &driver.env, &self.ctx.cancel);
            setup.features.extend(asked.unwrap_or_default());
        }
    }

    /// What is known of a run's set-up without asking any program.
    pub(crate) fn first_facts(&self, tests: &BuiltTests, driver: &TestDriver) -> Result<Setup> {
        let mut setup = Setup::default();
        setup.command = self.ctx.command.clone();
        setup.cmake_args = tests.project.main.tree.configured_arguments()?;
        setup.lit_args = tests.options.words().into();
        setup.record_environment(&driver.env_of(tests));
        Ok(setup)
    }

    /// Runs lit on `driver`, and meanwhile learns the rest of the set-up.
    pub(crate) fn run_observed(
        &self,
        tests: &BuiltTests,
        driver: &TestDriver,
        probe: RunningProbe,
        first_facts: &Setup,
        journal: Option<&Utf8Path>,
    ) -> ObservedRun {
        let (project, env, mut device) = (tests.project, &driver.env, None);
        let (used, programs) = (checkouts(project, tests), compilers(project, tests));
        let (mut setup, validator) = (first_facts.clone(), project.find_program("spirv-val", env));
        let (suites, tree, cancel) = (&tests.suites, project.main.tree.dir(), &self.ctx.cancel);
        let (lit, other_devices) = thread::scope(|scope| {
            let other_devices = scope.spawn(|| super::device::others(suites, tree, env, cancel));
            let look = |worktree: &&Worktree| describe(worktree, tests, env);
            let checkouts = scope.spawn(move || used.iter().map(look).collect());
            let ask =
                |(name, path): &(&str, Utf8PathBuf)| (name.to_string(), Compiler::probe(path, env));
            let compilers = scope.spawn(move || programs.iter().map(ask).collect());
            let validator = scope.spawn(|| validator.map(|it| Compiler::probe(&it, env)));
            let lit = driver.run_lit(self, tests, probe, &mut device, journal);
            (setup.checkouts, setup.compilers) = (join(checkouts), join(compilers));
            setup.record_validator(join(validator));
            (
                lit.unwrap_or_else(LitOutcome::stopped_by),
                join(other_devices),
            )
        });
        let failed_on_lavapipe = driver.failed_on_lavapipe(&lit, device.as_ref());
        setup.driver = driver.name(tests);
        let vulkan = device.map(|it| format!("{}, {}", it.name, it.driver_version));
        let devices = Vec::from_iter(vulkan.into_iter().chain(other_devices));
        setup.device = (!devices.is_empty()).then(|| devices.join("; "));
        ObservedRun {
            lit,
            setup,
            failed_on_lavapipe,
        }
    }
}

/// Also gives the worktree's identity.
fn begin(runs: &Store, target: &Worktree, setup: Setup) -> Result<(Recording, String)> {
    let identity = target.ensure_identity()?;
    Ok((runs.begin(target.path(), Some(&identity), setup)?, identity))
}

fn checkouts<'a>(project: &'a Project, tests: &BuiltTests) -> Vec<&'a Worktree> {
    let mut used = BTreeMap::from([(project.main.worktree.kind(), &project.main.worktree)]);
    if let Selected::Offload(..) = tests.selected {
        let dxc = project.dxc_job().map(|job| &job.worktree);
        let others = project.main.companions.iter().chain(&project.golden);
        used.extend(others.chain(dxc).map(|it| (it.kind(), it)));
    }
    used.into_values().collect()
}

/// Beside an outside prefix only a few of LLVM's sources are read, and looking
/// at all of them takes as long as a test. Empty means the whole checkout.
fn used_parts(project: &Project, worktree: &Worktree) -> &'static [&'static str] {
    match (&project.llvm, worktree.kind()) {
        (Some(Llvm::Outside { .. }), Kind::Llvm) => &[
            "llvm/utils/lit",
            "llvm/utils/llvm-lit",
            "third-party/unittest",
        ],
        _ => &[],
    }
}

/// A checkout that is compiled has a commit only if it still is what was built.
fn describe(worktree: &Worktree, tests: &BuiltTests, env: &Environment) -> (String, Checkout) {
    let mut checkout = Checkout::default();
    checkout.path = worktree.path().into();
    checkout.branch = worktree.branch().map(Into::into);
    let is_suite = tests.project.offload.as_ref() == Some(worktree);
    let own = tests.project.jobs().find(|job| job.worktree == *worktree);
    let builder = own.or(is_suite.then_some(&tests.project.main));
    let is_of = |job: &Job, built: &BuiltFrom| built.checkout() == job.worktree.path();
    let built = builder.and_then(|job| tests.prepared.built.iter().find(|it| is_of(job, it)));
    let read = Vec::from_iter(built.into_iter().flat_map(BuiltFrom::sources));
    let content = worktree.content(used_parts(tests.project, worktree), &read, env);
    // Asked afterwards, so that an edit cannot come between this and the look.
    let is_as_built = built.is_some_and(|it| it.changes().is_ok_and(|it| it.is_empty()));
    if let (Ok(content), true) = (content, builder.is_none() || is_as_built) {
        checkout.commit = Some(content.commit().into());
        checkout.record_changes(content.changed_files().iter().cloned());
    }
    (worktree.kind().name().into(), checkout)
}

/// `clang` stands for `clang-dxc`, which is the same program but answers
/// `--version` with an error.
fn compilers(project: &Project, tests: &BuiltTests) -> Vec<(&'static str, Utf8PathBuf)> {
    let own_bin = project.main.tree.dir().join("bin");
    let dirs = match (tests.selected, project.main.worktree.kind()) {
        (Selected::Paths(_), Kind::Dxc) => vec![("dxc", own_bin)],
        (Selected::Paths(_), _) => vec![("clang", own_bin)],
        _ => {
            let dxc = project.dxc.iter().map(|dxc| ("dxc", dxc.bin_dir.clone()));
            dxc.chain([("clang", project.llvm_bin())]).collect()
        }
    };
    let program = |(name, dir): (_, Utf8PathBuf)| (name, dir.join(format!("{name}{EXE_SUFFIX}")));
    Vec::from_iter(dirs.into_iter().map(program).filter(|it| it.1.exists()))
}

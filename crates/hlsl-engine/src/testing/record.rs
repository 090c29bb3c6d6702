//! Runs lit, and records the run. What is slow to learn is asked on threads
//! while lit works.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::thread;

use camino::Utf8PathBuf;
use hlsl_build::BuiltFrom;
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

impl Executor<'_> {
    /// Runs lit on `driver`.
    pub(crate) fn run_recorded(
        &self,
        tests: &BuiltTests,
        driver: &TestDriver,
        probe: RunningProbe,
    ) -> Result<RecordedRun> {
        let (ctx, env, mut device) = (self.ctx, &driver.env, None);
        let (project, runs) = (tests.project, runs::store(ctx.workspace()?));
        let mut setup = Setup::default();
        setup.command = ctx.command.clone();
        setup.cmake_args = project.main.tree.configured_arguments()?;
        setup.lit_args = tests.options.words().into();
        setup.record_environment(env);
        let (used, programs) = (checkouts(project, tests), compilers(project, tests));
        let validator = validator(project, tests, env);
        let (lit, begun, checkouts, compilers, validator) = thread::scope(|scope| {
            let begun = scope.spawn(|| begin(&runs, &project.target, setup));
            let look = |worktree: &&Worktree| describe(worktree, tests, env);
            let checkouts = scope.spawn(move || used.iter().map(look).collect());
            let ask =
                |(name, path): &(&str, Utf8PathBuf)| (name.to_string(), Compiler::probe(path, env));
            let compilers = scope.spawn(move || programs.iter().map(ask).collect());
            let validator = scope.spawn(|| validator.map(|it| Compiler::probe(&it, env)));
            let lit = driver.run_lit(self, tests, probe, &mut device);
            (
                lit,
                join(begun),
                join(checkouts),
                join(compilers),
                join(validator),
            )
        });
        let lit = lit.unwrap_or_else(LitOutcome::stopped_by);
        let failed_on_lavapipe = driver.failed_on_lavapipe(&lit, device.as_ref());
        let mut history = None;
        let finished = begun.and_then(|(mut recording, earlier)| {
            history = Some(earlier);
            let setup = recording.setup_mut();
            (setup.checkouts, setup.compilers) = (checkouts, compilers);
            setup.record_validator(validator);
            setup.driver = driver.name(tests);
            setup.device = device.map(|it| format!("{}, {}", it.name, it.driver_version));
            Ok(recording.finish(&lit.report, lit.state)?)
        });
        let run =
            finished.inspect_err(|error| ctx.warn(format!("this run is not recorded: {error}")));
        Ok(RecordedRun {
            lit,
            run: run.ok(),
            history,
            failed_on_lavapipe,
        })
    }
}

fn begin(runs: &Store, target: &Worktree, setup: Setup) -> Result<(Recording, History)> {
    let identity = target.ensure_identity()?;
    let recording = runs.begin(target.path(), Some(&identity), setup)?;
    Ok((recording, runs.history(target.path(), Some(&identity))?))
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

/// The `spirv-val` that Clang would find: beside DXC, which the offload suite tells
/// it of, then among LLVM's programs, then on `PATH`.
fn validator(project: &Project, tests: &BuiltTests, env: &Environment) -> Option<Utf8PathBuf> {
    let is_offload = matches!(tests.selected, Selected::Offload(..));
    let dxc = project
        .dxc
        .iter()
        .filter(|_| is_offload)
        .map(|it| it.bin_dir.clone());
    let llvm = (project.llvm.as_ref()).map_or(project.main.tree.dir(), Llvm::prefix);
    let mut files = dxc
        .chain([llvm.join("bin")])
        .map(|it| it.join(format!("spirv-val{EXE_SUFFIX}")));
    files
        .find(|it| it.is_file())
        .or_else(|| env.which("spirv-val"))
}

/// `clang` stands for `clang-dxc`, which is the same program but answers
/// `--version` with an error.
fn compilers(project: &Project, tests: &BuiltTests) -> Vec<(&'static str, Utf8PathBuf)> {
    let own_bin = project.main.tree.dir().join("bin");
    let installed = project.llvm.as_ref().map(|llvm| llvm.prefix().join("bin"));
    let dirs = match (tests.selected, project.main.worktree.kind()) {
        (Selected::Paths(_), Kind::Dxc) => vec![("dxc", own_bin)],
        (Selected::Paths(_), _) => vec![("clang", own_bin)],
        _ => {
            let dxc = project.dxc.iter().map(|dxc| ("dxc", dxc.bin_dir.clone()));
            dxc.chain([("clang", installed.unwrap_or(own_bin))])
                .collect()
        }
    };
    let program = |(name, dir): (_, Utf8PathBuf)| (name, dir.join(format!("{name}{EXE_SUFFIX}")));
    Vec::from_iter(dirs.into_iter().map(program).filter(|it| it.1.exists()))
}

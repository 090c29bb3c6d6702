//! Runs lit, and records the run. What is slow to learn is asked on threads
//! while lit works.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::thread::{self, ScopedJoinHandle};

use camino::Utf8PathBuf;
use hlsl_build::lit::Ending;
use hlsl_fs::Environment;
use hlsl_triage::{Checkout, Compiler, History, Recording, Report, Run, RunState, Setup, Store};
use hlsl_worktree::{Kind, Worktree};

use super::store;
use crate::commands::vulkan::TestDriver;
use crate::pipeline::{Llvm, Project, Ran, Ready, Session, Tests};
use crate::{Failure, Outcome};

pub struct Recorded {
    pub report: Report,
    pub state: RunState,
    /// Whether lit ran what was asked for, whatever the tests then said.
    pub completeness: Outcome,
    /// `None` when the store could not be written.
    pub run: Option<Run>,
    /// The target's earlier runs.
    pub history: Option<History>,
}

/// Runs lit on `driver`. `None` in a dry run.
pub fn run_recorded(
    session: &Session,
    project: &Project,
    ready: &Ready,
    driver: &mut TestDriver,
) -> Result<Option<Recorded>, Failure> {
    let ctx = session.ctx;

    let env = &driver.env.clone();
    if session.runner.rehearsed().is_some() {
        return driver
            .guard(ctx, ready, || session.run_lit(ready, env))
            .map(|_| None);
    }
    let runs = store(ctx.workspace()?);
    let setup = known_setup(project, ready, env)?;
    let (target, used, programs) = (
        &project.target,
        checkouts(project, ready),
        compilers(project, ready),
    );
    let (ran, begun, checkouts, compilers) = thread::scope(|scope| {
        let begun = scope.spawn(|| begin(&runs, target, setup));
        let checkouts = scope.spawn(|| {
            used.iter()
                .map(|worktree| describe(worktree, used_parts(project, worktree), env))
                .collect()
        });
        let probe =
            |(name, path): &(&str, Utf8PathBuf)| (name.to_string(), Compiler::probe(path, env));
        let compilers = scope.spawn(move || programs.iter().map(probe).collect());
        (
            driver.guard(ctx, ready, || session.run_lit(ready, env)),
            join(begun),
            join(checkouts),
            join(compilers),
        )
    });
    let (report, state, completeness) = match ran {
        Ok(Some(ran)) => match driver.after_lit(ctx, ready, &ran) {
            Ok(()) => judge(ran, ready),
            Err(failure) => (ran.report, RunState::Error, Err(failure)),
        },
        Ok(None) => return Ok(None),
        Err(failure) => (Report::default(), RunState::Error, Err(failure)),
    };
    let mut history = None;
    let finished = begun.and_then(|(mut recording, earlier)| {
        history = Some(earlier);
        let setup = recording.setup_mut();
        (setup.checkouts, setup.compilers) = (checkouts, compilers);
        (setup.driver, setup.device) = driver.description(ready);
        Ok(recording.finish(&report, state)?)
    });
    let run = finished
        .inspect_err(|failure| {
            ctx.out
                .warn(format!("this run is not recorded: {}", failure.message))
        })
        .ok();
    Ok(Some(Recorded {
        report,
        state,
        completeness,
        run,
        history,
    }))
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn begin(runs: &Store, target: &Worktree, setup: Setup) -> Result<(Recording, History), Failure> {
    let identity = target.ensure_identity()?;
    let recording = runs.begin(target.path(), Some(&identity), setup)?;
    Ok((recording, runs.history(target.path(), Some(&identity))?))
}

fn judge(ran: Ran, ready: &Ready) -> (Report, RunState, Outcome) {
    let completeness = ran.check_complete(ready);
    let state = match &completeness {
        _ if matches!(ran.ending, Ending::Interrupted | Ending::AtLimit) => RunState::Interrupted,
        Err(failure) if failure.kind != "nothing-executed" => RunState::Error,
        _ => RunState::Complete,
    };
    (ran.report, state, completeness)
}

fn known_setup(project: &Project, ready: &Ready, env: &Environment) -> Result<Setup, Failure> {
    let words = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into());
    let mut setup = Setup::default();
    setup.command = std::iter::once("hd".into()).chain(words).collect();
    setup.cmake_args = project.main.tree.configured_arguments()?;
    setup.lit_args = ready.options.words().into();
    setup.record_environment(env);
    Ok(setup)
}

fn checkouts<'a>(project: &'a Project, ready: &Ready) -> Vec<&'a Worktree> {
    let mut used = BTreeMap::from([(project.main.worktree.kind(), &project.main.worktree)]);
    if let Tests::Offload { .. } = ready.tests {
        let dxc = project
            .dxc
            .iter()
            .flat_map(|dxc| &dxc.job)
            .map(|job| &job.worktree);
        let others = project
            .main
            .companions
            .iter()
            .chain(&project.golden)
            .chain(dxc);
        used.extend(others.map(|worktree| (worktree.kind(), worktree)));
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

fn describe(worktree: &Worktree, parts: &[&str], env: &Environment) -> (String, Checkout) {
    let mut checkout = Checkout::default();
    checkout.path = worktree.path().into();
    checkout.branch = worktree.branch().map(Into::into);
    checkout.commit = worktree.head(env).ok();
    if let Ok(files) = worktree.changed_files(parts, env) {
        checkout.record_changes(files);
    }
    (worktree.kind().name().into(), checkout)
}

/// `clang` stands for `clang-dxc`, which is the same program but answers
/// `--version` with an error.
fn compilers(project: &Project, ready: &Ready) -> Vec<(&'static str, Utf8PathBuf)> {
    let own_bin = project.main.tree.dir().join("bin");
    let llvm_bin = project
        .llvm
        .as_ref()
        .map_or(own_bin.clone(), |llvm| llvm.prefix().join("bin"));
    let dirs = match (&ready.tests, project.main.worktree.kind()) {
        (Tests::Paths(_), Kind::Dxc) => vec![("dxc", own_bin)],
        (Tests::Paths(_), _) => vec![("clang", own_bin)],
        _ => {
            let dxc = project.dxc.iter().map(|dxc| ("dxc", dxc.bin_dir.clone()));
            dxc.chain([("clang", llvm_bin)]).collect()
        }
    };
    let programs = dirs
        .into_iter()
        .map(|(name, dir)| (name, dir.join(format!("{name}{EXE_SUFFIX}"))));
    programs.filter(|(_, path)| path.exists()).collect()
}

/// Call it last: until then the runs that go may still be read.
pub fn prune(session: &Session) {
    let pruned = session
        .ctx
        .workspace()
        .and_then(|workspace| Ok(store(workspace).prune()?));
    if let Err(failure) = pruned {
        session.ctx.out.warn(format!(
            "old runs are not being removed: {}",
            failure.message
        ));
    }
}

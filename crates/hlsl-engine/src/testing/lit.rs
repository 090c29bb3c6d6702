//! Builds what the tests need, runs lit, and finds out whether it ran them.

use std::cell::RefCell;

use hlsl_build::lit::{Ending, OFFLOAD_TOOLS_TARGET, Options, Suite};
use hlsl_build::{Step, Tree};
use hlsl_fs::Environment;
use hlsl_process::CancelToken;
use hlsl_triage::{Report, RunState, Status};

use super::{Selected, suites};
use crate::build::{Need, Prepared};
use crate::executor::Executor;
use crate::project::Project;
use crate::{Error, Event, Result};

/// Tests whose tools are built. Their tree is locked while this lives.
pub(crate) struct BuiltTests<'a> {
    pub selected: &'a Selected,
    pub options: &'a Options,
    /// Empty for [`Selected::Paths`].
    pub suites: Vec<Suite>,
    tree: &'a Tree,
    pub step: Step,
    _locks: Prepared,
}

/// A run of lit that has ended, in whatever way.
pub(crate) struct LitOutcome {
    pub report: Report,
    pub state: RunState,
    /// What kept lit from running the tests as asked.
    pub fault: Option<Error>,
    /// What lit itself said. The tests' output is never in it.
    pub stderr: String,
}

impl LitOutcome {
    /// A run that `fault` kept from giving any result.
    pub(super) fn stopped_by(fault: Error) -> Self {
        Self {
            report: Report::default(),
            state: RunState::Error,
            fault: Some(fault),
            stderr: String::new(),
        }
    }
}

impl Executor<'_> {
    /// Brings the tests' tools as far as `need` says, and their tree's
    /// configuration up to date.
    pub(crate) fn build_tests<'a>(
        &self,
        project: &'a Project,
        selected: &'a Selected,
        options: &'a Options,
        need: Need,
    ) -> Result<BuiltTests<'a>> {
        let (ctx, main, tree) = (self.ctx, &project.main, &project.main.tree);
        for variable in ["LIT_FILTER", "LIT_FILTER_OUT"] {
            if let Some(pattern) = ctx.env.get(variable) {
                ctx.warn(format!("{variable}={pattern} makes lit leave tests out"));
            }
        }
        let (prepared, suites, step) = match selected {
            Selected::Paths(paths) => {
                let prepared = self.prepare(project, Need::Nothing, need)?;
                if need == Need::UpToDate {
                    self.build(main, &prepared, &suites::tools_targets(tree, paths)?)?;
                }
                let step = ctx.ask_planner(tree, |it| it.lit(paths, options))?;
                (prepared, Vec::new(), step)
            }
            Selected::Offload(named, selection) => {
                let prepared = self.prepare(project, need, need)?;
                suites::choose(project, named, selection)?;
                if need == Need::UpToDate {
                    self.build(main, &prepared, &[OFFLOAD_TOOLS_TARGET.into()])?;
                }
                // Ninja may have run CMake again, and so changed the suites.
                let suites = suites::choose(project, named, selection)?;
                let left_out = suites::left_out(project, selection).join(", ");
                if named.is_empty() && !left_out.is_empty() {
                    ctx.note(format!(
                        "with no DXC, these suites are left out: {left_out}"
                    ));
                }
                let step = ctx.ask_planner(tree, |it| it.test(&suites, selection, options))?;
                (prepared, suites, step)
            }
        };
        Ok(BuiltTests {
            selected,
            options,
            suites,
            tree,
            step,
            _locks: prepared,
        })
    }

    /// Runs lit in `env`, until `stop` is cancelled.
    pub(crate) fn run_lit(
        &self,
        tests: &BuiltTests,
        env: &Environment,
        stop: &CancelToken,
    ) -> Result<LitOutcome> {
        let stderr = RefCell::default();
        let code = match self.run_until(stop, tests.step.clone(), env, &stderr) {
            Ok(()) => Some(0),
            Err(Error::Build(hlsl_build::Error::Failed { status, .. })) => status.code(),
            Err(Error::Build(hlsl_build::Error::Interrupted)) => None,
            Err(error) => return Err(error),
        };
        let file = tests.tree.lit_report();
        let report = match Report::read(&file) {
            Err(_) if code.is_none() || !file.exists() => Report::default(),
            read => read.map_err(Error::UnreadableReport)?,
        };
        if let (Some(copy), true) = (tests.options.report_copy(), file.exists()) {
            fs_err::copy(&file, copy)?;
        }
        for test in report.tests() {
            self.ctx.emit(Event::TestResult(test));
        }
        let stderr = stderr.into_inner();
        let ending = code.map_or(Ending::Interrupted, |_| Ending::of(&stderr));
        let fault = tests.check_ran(&report, code, &ending).err();
        let state = match (ending, &fault) {
            (Ending::Interrupted | Ending::AtLimit, _) => RunState::Interrupted,
            (_, Some(_)) => RunState::Error,
            (_, None) => RunState::Complete,
        };
        Ok(LitOutcome {
            report,
            state,
            fault,
            stderr,
        })
    }
}

impl BuiltTests<'_> {
    /// Whether lit ran what was asked for, whatever the tests then said.
    fn check_ran(&self, report: &Report, code: Option<i32>, ending: &Ending) -> Result<()> {
        match (ending, code) {
            (Ending::Interrupted, _) => return Err(Error::LitStopped),
            (Ending::EmptyInput(input), _) => return Err(Error::NotATest(input.clone())),
            (Ending::NothingMatched, _) => return Err(Error::NothingMatched),
            (_, Some(0)) => {}
            (_, Some(1)) if report.failures().next().is_some() => {}
            _ => return Err(Error::LitFailed),
        }
        match self.selected {
            Selected::Offload(_, selection)
                if !self.options.narrows() && !report.tests().is_empty() =>
            {
                let tests = report.tests().iter();
                let tests = tests.filter(|it| *it.status() != Status::Excluded);
                Ok(selection.check_ran(&Vec::from_iter(tests.map(|it| it.full_name().into())))?)
            }
            _ => Ok(()),
        }
    }
}

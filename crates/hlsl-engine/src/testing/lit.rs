//! Runs lit, and finds out whether it ran what was asked for.

use hlsl_build::lit::{Ending, Features, Requested};
use hlsl_fs::Environment;
use hlsl_process::CancelToken;
use hlsl_triage::{Report, RunState, Status};

use super::built::BuiltTests;
use super::inputs::TestInputs;
use super::{Selected, join};
use crate::executor::Executor;
use crate::relay::{Relay, Sieve};
use crate::{Error, Result, Shell};

/// A run of lit that has ended, in whatever way.
pub(crate) struct LitOutcome {
    pub report: Report,
    pub state: RunState,
    /// What keeps the run from showing what was asked.
    pub fault: Option<Error>,
    /// What lit itself said. The tests' output is never in it.
    pub stderr: String,
    /// Empty if lit was given only files, and so was not asked.
    pub features: Features,
}

impl Executor<'_> {
    /// Runs lit in `env`, until `stop` is cancelled. `journal` gets each result as it comes.
    pub(super) fn run_lit(
        &self,
        tests: &BuiltTests,
        env: &Environment,
        stop: &CancelToken,
        journal: Option<&camino::Utf8Path>,
    ) -> Result<LitOutcome> {
        let mut for_runner = env.clone();
        for_runner.set(
            hlsl_build::lit::JOURNAL_VARIABLE,
            journal.unwrap_or("".into()),
        );
        self.ctx
            .budget()?
            .iter()
            .for_each(|it| it.apply(&mut for_runner));
        let (inputs, step) = (TestInputs::watch(tests), &tests.step);
        let sieve = Sieve::of(step).wanting_output(tests.options.asks_for_output());
        let relay = Relay::new(self.ctx, sieve);
        let (ran, requested) = std::thread::scope(|scope| {
            let requested = scope.spawn(|| Requested::of(step, env, stop));
            (
                self.ctx.within_budget(tests.project.main.tree.dir(), || {
                    self.run_until(stop, step.clone(), &for_runner, &relay)
                }),
                join(requested),
            )
        });
        let code = match ran {
            Ok(()) => Some(0),
            Err(Error::Build(hlsl_build::Error::Failed { status, .. })) => status.code(),
            Err(Error::Build(hlsl_build::Error::Interrupted)) => None,
            Err(error) => return Err(error),
        };
        let file = tests.project.main.tree.lit_report();
        let mut report = match Report::read(&file) {
            Err(_) if code.is_none() || !file.exists() => Report::default(),
            read => read.map_err(Error::UnreadableReport)?,
        };
        // A lit that is cut off reports only as far as its first unfinished test, if at all.
        if let Some(journal) = journal.filter(|_| !matches!(code, Some(0 | 1))) {
            let finished = Report::read_journal(journal);
            report = report
                .tests()
                .iter()
                .chain(finished.tests())
                .cloned()
                .collect();
        }
        if let (Some(copy), true) = (tests.options.report_copy(), file.exists()) {
            fs_err::copy(&file, copy)?;
        }
        let mut lit = LitOutcome {
            report,
            state: RunState::Complete,
            fault: None,
            stderr: relay.into_stderr(),
            features: (requested.as_ref()).map_or(Features::new(), |it| it.features().clone()),
        };
        let checked = lit.check_ran(tests, code, requested);
        if let Err(fault) = checked.and_then(|()| inputs.check_unchanged(&lit.report)) {
            lit.state = match fault {
                Error::LitStopped | Error::TestsLeftOut { .. } => RunState::Interrupted,
                _ => RunState::Error,
            };
            lit.fault = Some(fault);
        } else if let changes = tests.prepared.changes()?
            && !changes.is_empty()
        {
            (self.ctx).warn(format!(
                "{changes} changed while the tests ran, so these results are from before that edit"
            ));
        }
        let variables = tests.options.narrowing_variables();
        if lit.state == RunState::Interrupted && lit.fault.is_none() && !variables.is_empty() {
            (self.ctx).warn(format!(
                "not every test ran; to run them all: {}",
                Shell::USERS.unset(variables)
            ));
        }
        Ok(lit)
    }
}

impl LitOutcome {
    /// A run that `fault` kept from giving any result.
    pub(super) fn stopped_by(fault: Error) -> Self {
        Self {
            report: Report::default(),
            state: RunState::Error,
            fault: Some(fault),
            stderr: String::new(),
            features: Features::new(),
        }
    }

    /// Holds the report against what was requested, whatever the tests then said.
    /// lit's own words can name a cause, or make a run worse, but never better.
    fn check_ran(
        &mut self,
        tests: &BuiltTests,
        code: Option<i32>,
        requested: hlsl_build::Result<Requested>,
    ) -> Result<()> {
        let (ending, has_failures) = (
            Ending::of(&self.stderr),
            self.report.failures().next().is_some(),
        );
        match (&ending, code) {
            (Ending::Interrupted, _) | (_, None) => return Err(Error::LitStopped),
            (Ending::EmptyInput(input), _) => return Err(Error::NotATest(input.clone())),
            (Ending::NothingMatched, _) => return Err(Error::NothingMatched),
            (_, Some(0)) => {}
            (_, Some(1)) if has_failures => {}
            _ => return Err(Error::LitFailed),
        }
        let requested = requested?;
        if let Some(input) = requested.empty_input() {
            return Err(Error::NotATest(input.to_string()));
        }
        let results = self.report.tests().iter();
        let reached =
            results.filter(|it| !matches!(it.status(), Status::Skipped | Status::Excluded));
        let ran = Vec::from_iter(reached.map(|it| it.full_name()));
        let (missing, variables) = (requested.missing(&ran), tests.options.narrowing_variables());
        let may_lack = !requested.is_exact()
            && (ending == Ending::AtLimit
                || !variables.is_empty()
                || requested.is_narrowed_by_tree());
        if missing.is_empty() && !may_lack {
            // lit is content when one of several selectors matches.
            return match tests.selected {
                Selected::Offload(_, selection) if !tests.options.narrows() && !ran.is_empty() => {
                    Ok(selection.check_ran(&Vec::from_iter(ran.into_iter().map(Into::into)))?)
                }
                _ => Ok(()),
            };
        }
        // Red tests and a limit that the user set explain themselves.
        if has_failures || (variables.is_empty() && (ending == Ending::AtLimit || ran.is_empty())) {
            self.state = RunState::Interrupted;
            return Ok(());
        }
        Err(Error::TestsLeftOut { missing, variables })
    }
}

//! Gets a tree ready for lit, runs it, and judges what came of it.

use hlsl_build::lit::{Ending, OFFLOAD_TOOLS_TARGET, Options, Suite};
use hlsl_build::{Error, Step, Tree};
use hlsl_fs::Environment;
use hlsl_triage::{Report, Status};

use crate::pipeline::session::Prepared;
use crate::pipeline::{Need, Project, Session, Tests, suites};
use crate::{Failure, Outcome};

/// Tests whose tools are built. Their tree is locked while this lives.
pub struct Ready {
    pub tests: Tests,
    /// Empty for [`Tests::Paths`].
    pub suites: Vec<Suite>,
    pub options: Options,
    _locks: Prepared,
    pub step: Step,
    pub tree: Tree,
}

/// A lit run that has ended, in whatever way.
pub struct Ran {
    pub report: Report,
    /// lit's exit code; `None` after a signal.
    pub code: Option<i32>,
    pub output: String,
    pub ending: Ending,
}

impl Session<'_> {
    /// Brings everything that the tests need up to date; with `build` off, only
    /// the tree's configuration.
    pub fn get_ready(
        &self,
        project: &Project,
        tests: Tests,
        options: Options,
        build: bool,
    ) -> Result<Ready, Failure> {
        let (main, tree) = (&project.main, &project.main.tree);
        for variable in ["LIT_FILTER", "LIT_FILTER_OUT"] {
            if let Some(pattern) = self.env.get(variable) {
                self.ctx
                    .out
                    .warn(format!("{variable}={pattern} makes lit leave tests out"));
            }
        }
        let need = if build { Need::UpToDate } else { Need::Present };
        let (prepared, suites, step) = match &tests {
            Tests::Paths(paths) => {
                let targets = || {
                    paths
                        .iter()
                        .map(|path| tree.tools_target(path))
                        .collect::<Result<std::collections::BTreeSet<_>, _>>()
                };
                if tree.staleness(&main.configuration(self.ctx)?)?.is_none()
                    || hlsl_build::State::of(tree.dir()) == hlsl_build::State::Unconfigured
                {
                    targets()?;
                }
                let prepared = self.prepare(project, Need::Nothing, need)?;
                if build {
                    self.build(main, &prepared, &Vec::from_iter(targets()?))?;
                }
                (
                    prepared,
                    Vec::new(),
                    self.plan(tree, |planner| planner.lit(paths, &options))?,
                )
            }
            Tests::Offload {
                suites: named,
                selection,
            } => {
                suites::check_early(self.ctx, project, named, selection)?;
                let prepared = self.prepare(project, need, need)?;
                suites::choose(project, named, selection)?;
                if build {
                    self.build(main, &prepared, &[OFFLOAD_TOOLS_TARGET.into()])?;
                }
                // Ninja may have run CMake again, and so changed the suites.
                let suites = suites::choose(project, named, selection)?;
                let left_out = suites::left_out(project, selection);
                if named.is_empty() && !left_out.is_empty() {
                    self.ctx.out.note(format!(
                        "with no DXC, these suites are left out: {}",
                        left_out.join(", ")
                    ));
                }
                let step = self.plan(tree, |planner| planner.test(&suites, selection, &options))?;
                (prepared, suites, step)
            }
        };
        Ok(Ready {
            tests,
            suites,
            options,
            _locks: prepared,
            step,
            tree: tree.clone(),
        })
    }

    /// Runs lit in `env`. `None` in a dry run.
    pub fn run_lit(&self, ready: &Ready, env: &Environment) -> Result<Option<Ran>, Failure> {
        let (code, output, interrupted) = match self.runner.run(ready.step.clone(), env) {
            Ok(_) if self.runner.rehearsed().is_some() => return Ok(None),
            Ok(output) => (Some(0), output, false),
            Err(Error::Failed { status, output, .. }) => {
                (status.code(), output, status.code().is_none())
            }
            Err(Error::Interrupted) => (None, String::new(), true),
            Err(error) => return Err(error.into()),
        };
        let report_file = ready.tree.lit_report();
        let report = match Report::read(&report_file) {
            Ok(report) => report,
            Err(_) if interrupted || !report_file.exists() => Report::default(),
            Err(error) => return Err(Failure::failed("lit", error)),
        };
        if let (Some(copy), true) = (ready.options.report_copy(), report_file.exists()) {
            fs_err::copy(&report_file, copy)?;
        }
        let ending = if interrupted {
            Ending::Interrupted
        } else {
            Ending::of(&output)
        };
        Ok(Some(Ran {
            report,
            code,
            output,
            ending,
        }))
    }
}

impl Ran {
    /// Whether lit ran what was asked for, whatever the tests then said.
    pub fn check_complete(&self, ready: &Ready) -> Outcome {
        match &self.ending {
            Ending::Interrupted => {
                return Err(Failure::failed(
                    "interrupted",
                    "lit was stopped before it had run every test",
                ));
            }
            Ending::EmptyInput(input) => {
                return Err(Failure::refused(
                    "selector",
                    format!("{input} is not a test, and holds none"),
                ));
            }
            Ending::NothingMatched => {
                return Err(Failure::refused(
                    "selector",
                    "no test matches the selectors and lit's filters",
                ));
            }
            _ => {}
        }
        let clean_exit = self.code == Some(0)
            || (self.code == Some(1) && self.report.failures().next().is_some());
        if !clean_exit {
            let failure = Failure::failed(
                "lit",
                "lit could not run the tests; its own message is above",
            );
            return Err(failure.suggest("check this machine", "hd doctor"));
        }
        if let (Tests::Offload { selection, .. }, false) = (
            &ready.tests,
            ready.options.narrows() || self.report.tests().is_empty(),
        ) {
            let names: Vec<_> = self
                .report
                .tests()
                .iter()
                .filter(|test| *test.status() != Status::Excluded)
                .map(|test| test.full_name().to_string())
                .collect();
            selection.check_ran(&names)?;
        }
        if self.report.executed() == 0 {
            let message = format!(
                "no test was executed; {} skipped or unsupported here",
                self.report.tests().len()
            );
            return Err(Failure::failed("nothing-executed", message));
        }
        Ok(())
    }
}

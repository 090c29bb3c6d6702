//! Gets a tree ready for lit, runs it, and judges what came of it.

use camino::Utf8PathBuf;
use hlsl_build::lit::{OFFLOAD_TOOLS_TARGET, Options, Selection, Suite};
use hlsl_build::{Error, Step};
use hlsl_fs::Environment;
use hlsl_resolve::Resolver;
use hlsl_triage::Report;
use hlsl_worktree::{Kind, Worktree};

use crate::pipeline::session::Prepared;
use crate::pipeline::{Need, Project, Session, suites};
use crate::{Context, Failure, Outcome};

/// Which tests to run.
#[derive(Clone)]
pub enum Tests {
    /// Of the offload suites. With no suite named, those of the umbrella.
    Offload {
        suites: Vec<String>,
        selection: Selection,
    },
    /// Of LLVM or DXC, by source path.
    Paths(Vec<Utf8PathBuf>),
}

/// Tests whose tools are built. Their tree is locked while this lives.
pub struct Ready {
    pub tests: Tests,
    /// Empty for [`Tests::Paths`].
    pub suites: Vec<Suite>,
    pub options: Options,
    pub prepared: Prepared,
    pub step: Step,
    report_file: Utf8PathBuf,
}

/// A lit run that has ended, in whatever way.
pub struct Ran {
    pub report: Report,
    /// lit's exit code; `None` after a signal.
    pub code: Option<i32>,
    pub output: String,
    pub interrupted: bool,
}

impl Tests {
    /// Reads `[SUITE] [SELECTOR…]`.
    pub fn of_words(ctx: &Context, project: &Project, words: &[String]) -> Result<Self, Failure> {
        let Some((first, rest)) = words.split_first() else {
            return Self::of_suites(ctx, project, Vec::new(), &[]);
        };
        match first.strip_prefix("check-hlsl-").unwrap_or(first) {
            "all" | "check-hlsl" => Self::of_suites(ctx, project, Vec::new(), rest),
            suite if selection(ctx, project, words)?.may_begin_with_suite() => {
                Self::of_suites(ctx, project, vec![suite.into()], rest)
            }
            _ => Self::of_suites(ctx, project, Vec::new(), words),
        }
    }

    pub fn of_suites(
        ctx: &Context,
        project: &Project,
        suites: Vec<String>,
        selectors: &[String],
    ) -> Result<Self, Failure> {
        let selection = selection(ctx, project, selectors)?;
        let selection = if suites.is_empty() {
            selection
        } else {
            selection.in_any_suite()
        };
        Ok(Self::Offload { suites, selection })
    }

    /// Reads the paths of `hd lit`, which also decide the project: the
    /// target's own tests run in its own tree, and offload tests as `hd test` runs them.
    pub fn of_paths(
        ctx: &Context,
        resolver: &Resolver,
        target: &Worktree,
        profile: Option<&str>,
        words: &[String],
    ) -> Result<(Project, Self), Failure> {
        let project = Project::to_build(ctx, resolver, target, profile)?;
        let own = |word: &String| {
            let mut paths = [&ctx.cwd, target.path()]
                .into_iter()
                .map(|base| hlsl_fs::resolve_path(&base.join(word)));
            paths.find(|path| {
                path.exists()
                    && path.starts_with(target.path())
                    && !path.starts_with(project.main.tree.dir())
            })
        };
        if target.kind() != Kind::Offload
            && let Some(paths) = words.iter().map(own).collect::<Option<Vec<_>>>()
        {
            return Ok((project, Self::Paths(paths)));
        }
        let offload = Project::to_test(ctx, resolver, target, profile).and_then(|project| {
            let selection = selection(ctx, &project, words)?;
            selection.require_paths()?;
            Ok((
                project,
                Self::Offload {
                    suites: Vec::new(),
                    selection,
                },
            ))
        });
        match (offload, words.iter().find(|word| own(word).is_none())) {
            (Err(_), Some(word)) if target.kind() != Kind::Offload => {
                Err(no_such_path(ctx, target, word))
            }
            (offload, _) => offload,
        }
    }
}

fn selection(ctx: &Context, project: &Project, words: &[String]) -> Result<Selection, Failure> {
    let offload = project.offload.as_ref().unwrap_or(&project.target);
    Ok(Selection::new(
        words,
        offload.path(),
        &project.main.tree,
        &ctx.cwd,
    )?)
}

fn no_such_path(ctx: &Context, target: &Worktree, word: &str) -> Failure {
    let failure = Failure::refused(
        "selector",
        format!("no test of {} is at `{word}`", target.name()),
    );
    let typed = Utf8PathBuf::from(word);
    let dir = typed.parent().unwrap_or(&typed);
    let entries = [&ctx.cwd, target.path()]
        .into_iter()
        .flat_map(|base| base.join(dir).read_dir_utf8())
        .flatten();
    let near = hlsl_fs::near_misses(
        typed.file_name().unwrap_or(word),
        entries.flatten().map(|entry| entry.file_name().to_owned()),
    );
    match ctx.cwd.join(word).exists() {
        true => failure.hint("one command runs the tests of one checkout; name another with --in"),
        false => failure.near(
            &near
                .iter()
                .map(|name| dir.join(name).into_string())
                .collect::<Vec<_>>(),
        ),
    }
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
            prepared,
            step,
            report_file: tree.lit_report(),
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
        let report = match Report::read(&ready.report_file) {
            Ok(report) => report,
            Err(_) if interrupted || !ready.report_file.exists() => Report::default(),
            Err(error) => return Err(Failure::failed("lit", error)),
        };
        if let (Some(copy), true) = (ready.options.report_copy(), ready.report_file.exists()) {
            fs_err::copy(&ready.report_file, copy)?;
        }
        // lit exits with 0 or 1 after a Ctrl-C of its own, and says so.
        let interrupted = interrupted || output.contains("interrupted by user");
        Ok(Some(Ran {
            report,
            code,
            output,
            interrupted,
        }))
    }
}

impl Ran {
    /// Whether lit ran what was asked for, whatever the tests then said.
    pub fn check_complete(&self, ready: &Ready) -> Outcome {
        if self.interrupted {
            return Err(Failure::failed(
                "interrupted",
                "lit was stopped before it had run every test",
            ));
        }
        let empty_input = self.output.lines().find_map(|line| {
            line.split_once("warning: input '")?
                .1
                .strip_suffix("' contained no tests")
        });
        if let Some(input) = empty_input {
            return Err(Failure::refused(
                "selector",
                format!("{input} is not a test, and holds none"),
            ));
        }
        if self
            .output
            .contains("error: filter did not match any tests")
        {
            return Err(Failure::refused(
                "selector",
                "no test matches the selectors and lit's filters",
            ));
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

    /// Success only when tests were executed, and none failed.
    pub fn verdict(&self, ready: &Ready) -> Outcome {
        self.check_complete(ready)?;
        match self.report.failures().next() {
            Some(_) => Err(Failure::reported("tests")),
            None => Ok(()),
        }
    }
}

//! The one test that a request looks into, as it is on disk now.

use hlsl_build::lit::{Options, Script};
use hlsl_triage::{Setup, TestResult};
use hlsl_worktree::{Kind, Worktree};

use super::ShaderCompiler;
use super::search::{follow, in_named_run, search, source_of};
use crate::build::Need;
use crate::context::Context;
use crate::executor::Executor;
use crate::project::Project;
use crate::runs::Found;
use crate::testing::{BuiltTests, Selected, TestDriver};
use crate::{Error, Result, Target, Tests, check};

pub(super) struct Subject {
    pub project: Project,
    pub suite: String,
    pub name: String,
    /// Its result in the run that it was found in.
    pub recorded: Option<TestResult>,
    pub driver: TestDriver,
    selected: Selected,
    options: Options,
}

impl Subject {
    /// Reads `[RUN] [SUITE] TEST` as `show` does. The test need never have run.
    pub(super) fn find(
        ctx: &Context,
        target: &Target,
        words: &[String],
        compiler: Option<ShaderCompiler>,
    ) -> Result<Self> {
        let mut target = target.clone();
        let named = in_named_run(ctx, words)?;
        if let Some(run) = named.as_ref().and_then(|it| it.0.run.as_ref()) {
            follow(ctx, run, &mut target);
        }
        let (resolver, worktree) = check::target(ctx, &target)?;
        let own_file = (
            hlsl_fs::resolve_path(&ctx.cwd.join(words.join(" "))),
            worktree.kind(),
        );
        let subject = match (named, own_file) {
            (Some(found), _) => Self::of_found(ctx, &target, &worktree, found, compiler)?,
            (None, (file, Kind::Llvm | Kind::Dxc))
                if file.is_file() && file.starts_with(worktree.path()) =>
            {
                let name = file.strip_prefix(worktree.path()).unwrap_or(&file);
                Self::of(
                    ctx,
                    &target,
                    Tests::Paths(vec![file.to_string()]),
                    "",
                    name.as_str(),
                )?
            }
            (None, _) => {
                let project =
                    Project::to_test(ctx, &resolver, &worktree, target.profile.as_deref());
                let found = search(ctx, &worktree, project, &words.join(" "))?;
                Self::of_found(ctx, &target, &worktree, found, compiler)?
            }
        };
        // A path fits by its end, which another checkout's copy of the test has too.
        let typed = words
            .last()
            .map(|it| hlsl_fs::resolve_path(&ctx.cwd.join(it)));
        let holder = typed.filter(|it| it.is_file());
        let holder = holder.and_then(|it| ctx.workspace().ok()?.containing(&it));
        let own = match subject.selected {
            Selected::Offload(..) => subject.project.offload_or_target(),
            Selected::Paths(_) => &worktree,
        };
        match holder.is_some_and(|it| it.kind() == own.kind() && it != own) {
            true => Err(Error::TestOfOtherCheckout(
                own.name().into(),
                words.join(" "),
            )),
            false => Ok(subject),
        }
    }

    /// The same offload test, with this compiler, as `target` has it.
    pub(super) fn moved(&self, ctx: &Context, target: &Target, to: ShaderCompiler) -> Result<Self> {
        Self::offload(ctx, target, &to.suite_like(&self.suite), &self.name)
    }

    pub(super) fn is_offload(&self) -> bool {
        matches!(self.selected, Selected::Offload(..))
    }

    /// As `hd show` takes it.
    pub(super) fn title(&self) -> String {
        format!("{} {}", self.suite, self.name).trim_start().into()
    }

    /// A failure that only `--validate` has shown needs that again.
    pub(super) fn validate_as_recorded(&mut self, ctx: &Context) -> Result<()> {
        if self.recorded.as_ref().is_some_and(TestResult::is_validated) {
            ctx.note("the test last ran under --validate, and does so again");
            self.driver.validate_everything(ctx, &self.project)?;
        }
        Ok(())
    }

    /// Brings its tools up to date. They stay so, and its files are this command's
    /// own, while the result lives.
    pub(super) fn build<'a>(&'a self, executor: &Executor) -> Result<BuiltTests<'a>> {
        executor.build_tests(&self.project, &self.selected, &self.options, Need::UpToDate)
    }

    pub(super) fn script(&self, ctx: &Context, built: &BuiltTests) -> Result<Script> {
        Ok(Script::of(&built.step, &self.driver.env, &ctx.cancel)?)
    }

    /// Has lit run `lines` in place of the test's own.
    pub(super) fn run_lines(
        &self,
        ctx: &Context,
        built: &BuiltTests,
        lines: &[String],
    ) -> Result<()> {
        Ok(Script::run_instead(
            &built.step,
            lines,
            &self.driver.env,
            &ctx.cancel,
        )?)
    }

    /// Runs it, and records nothing, so that the worktree's latest run stays.
    pub(super) fn run(
        &self,
        executor: &Executor,
        built: &BuiltTests,
    ) -> Result<(TestResult, Setup)> {
        let (driver, probe) = (&self.driver, self.driver.start_probe(executor));
        let facts = executor.first_facts(built, driver)?;
        let observed = executor.run_observed(built, driver, probe, &facts, None);
        match (observed.lit.fault, observed.lit.report.tests()) {
            (Some(fault), _) => Err(fault),
            (None, [result]) => Ok((result.clone(), observed.setup)),
            (None, _) => Err(Error::NotATest(self.title())),
        }
    }

    fn of_found(
        ctx: &Context,
        target: &Target,
        worktree: &Worktree,
        (run, tests): Found,
        compiler: Option<ShaderCompiler>,
    ) -> Result<Self> {
        let usual = compiler.unwrap_or(ShaderCompiler::usual_in(worktree));
        let rank = |test: &&TestResult| {
            let is_other = ShaderCompiler::of_suite(test.suite()) != usual;
            (
                is_other && compiler.is_some(),
                !test.status().is_failure(),
                is_other,
            )
        };
        let test = tests
            .iter()
            .min_by_key(rank)
            .expect("a search finds a test or fails");
        let (mut suite, name) = (test.suite().to_owned(), test.name());
        let mut subject = if suite == "unit" || suite.ends_with("-Unit") {
            return Err(Error::UnitTest(format!("{suite} {name}")));
        } else if test.full_name().starts_with("OffloadTest-") {
            suite = compiler.map_or(suite.clone(), |it| it.suite_like(&suite));
            Self::offload(ctx, target, &suite, name)?
        } else {
            let file = source_of(worktree.path(), &suite, name);
            let file = file.ok_or(Error::NoTestAt(
                worktree.name().into(),
                name.into(),
                Vec::new(),
            ));
            Self::of(ctx, target, Tests::Paths(vec![file?.into()]), &suite, name)?
        };
        if tests.len() > 1 && compiler.is_none() {
            ctx.note(format!(
                "taking it from {suite}; name another suite before the test"
            ));
        }
        if let Some(setup) = run.setup().filter(|_| suite == test.suite()) {
            subject.recorded = Some(test.clone());
            let drivers = setup.driver.as_deref().zip(subject.driver.chosen_name());
            if let Some((then, now)) = drivers.filter(|(then, now)| then != now) {
                let label = &run.label;
                ctx.note(format!(
                    "{label} was on the driver {then}, and this is on {now}"
                ));
            }
        }
        Ok(subject)
    }

    fn offload(ctx: &Context, target: &Target, suite: &str, name: &str) -> Result<Self> {
        let selector = format!("OffloadTest-{suite} :: {name}");
        Self::of(
            ctx,
            target,
            Tests::InSuites(vec![suite.into()], vec![selector]),
            suite,
            name,
        )
    }

    fn of(ctx: &Context, target: &Target, tests: Tests, suite: &str, name: &str) -> Result<Self> {
        let (resolver, worktree) = check::target(ctx, target)?;
        let profile = target.profile.as_deref();
        let (project, selected) = check::read_tests(ctx, (&resolver, &worktree), profile, &tests)?;
        let (options, driver) = check::lit(ctx, &selected, &[], None)?;
        check::selection(ctx, &project, &selected)?;
        check::project(ctx, &project)?;
        Ok(Self {
            project,
            suite: suite.into(),
            name: name.into(),
            recorded: None,
            driver,
            selected,
            options,
        })
    }
}

//! The one place where a request to build or test is checked, before any work.

use hlsl_build::State;
use hlsl_build::lit::Options;
use hlsl_resolve::{Distribution, Key, Resolver};
use hlsl_worktree::{Kind, Worktree};

use crate::build::suite_needs;
use crate::context::Context;
use crate::project::{Llvm, Project, SuiteUse};
use crate::testing::{Selected, TestDriver, last_failures, suites};
use crate::visual_studio::{self, Entry, Work};
use crate::{BuildFlags, BuildRequest, Engine, Error, Result, Target, Tests, sparse, vulkan};

/// The context of a request that runs `target`'s tests or tools.
pub(crate) fn flags(engine: &Engine, flags: &BuildFlags, target: &Target) -> Result<Context> {
    context(engine, flags, target, Work::Test)
}

/// The context of a request to build, with `extra` CMake arguments.
pub(crate) fn build_flags(
    engine: &Engine,
    request: &BuildRequest,
    extra: &[String],
) -> Result<Context> {
    let is_fresh = request.fresh;
    context(
        engine,
        &request.flags,
        &request.target,
        Work::Build { extra, is_fresh },
    )
}

/// A driver that the flags name must exist, even where nothing will load it.
fn context(engine: &Engine, flags: &BuildFlags, target: &Target, work: Work) -> Result<Context> {
    let mut ctx = Context::of(engine);
    (ctx.flags, ctx.runs_tools) = (flags.clone(), true);
    if let Some(fault) = ctx.tools_fault.take() {
        return Err(fault.into());
    }
    if let Some(name) = &flags.vk_driver {
        vulkan::select(&ctx, Some(name))?;
    }
    visual_studio::enter(&mut ctx, target, work)?;
    if let Entry::Entered(found, _) = &ctx.visual_studio {
        ctx.note(format!("entered {found}"));
    }
    Ok(ctx)
}

/// The worktree, and a resolver with the choices, each of which has an effect on it.
pub(crate) fn target<'a>(ctx: &'a Context, target: &Target) -> Result<(Resolver<'a>, Worktree)> {
    let worktree = ctx.find(target.spec.as_deref())?;
    let resolver = ctx.resolver()?.with_flags(target.choices.clone());
    resolver.check_flags(&worktree)?;
    if target.choices.contains_key(&Key::DistPrefix)
        && worktree.kind() == Kind::Llvm
        && let Some(Distribution::Outside(_)) = resolver.distribution(&worktree)?.map(|it| it.value)
    {
        ctx.warn("an outside prefix has no effect on LLVM; name it in the offload worktree");
    }
    Ok((resolver, worktree))
}

/// Refuses whatever the main tree would, before hours of prerequisites.
pub(crate) fn project(ctx: &Context, project: &Project) -> Result<()> {
    sparse::check(ctx, project)?;
    let main = &project.main;
    let configuration = main.configuration(ctx)?;
    ctx.ask_planner(&main.tree, |it| it.configure(&configuration, main.refresh))?;
    suite_needs::check(ctx, project)?;
    if let Some(dxc) = project
        .dxc
        .as_ref()
        .filter(|_| project.suite_use == SuiteUse::Test)
        && let Some(library) = dxc.borrowed_library(&ctx.env)
    {
        ctx.warn(format!(
            "{} has no dxcompiler.dll, so its dxc.exe may run another compiler, {library}; put \
             its own beside it, with its dxil.dll if it has one",
            dxc.bin_dir
        ));
    }
    outside_prefix(project)
}

/// Refuses a prefix that nothing is installed in, and that nobody will build.
pub(crate) fn outside_prefix(project: &Project) -> Result<()> {
    match &project.llvm {
        Some(llvm @ Llvm::Outside { made_by: None, .. }) => llvm.check_installed(),
        _ => Ok(()),
    }
}

/// A `check` target runs lit with no report to judge by, so nothing that is
/// inherited may leave tests out of it.
pub(crate) fn targets(ctx: &Context, targets: &[String]) -> Result<()> {
    let is_check = |target: &&String| target.split('-').next() == Some("check");
    let Some(target) = targets.iter().find(is_check) else {
        return Ok(());
    };
    if targets
        .iter()
        .any(|it| it == "check-hlsl" || it.starts_with("check-hlsl-") && it.contains("-vk"))
    {
        vulkan::warn_if_elevated(ctx);
    }
    let variables = Options::new(&[], &ctx.env, &ctx.cwd)?.narrowing_variables();
    match variables.is_empty() {
        true => Ok(()),
        false => Err(Error::NarrowedTarget(target.clone(), variables)),
    }
}

/// Which tests are meant, and the project that runs them.
pub(crate) fn read_tests(
    ctx: &Context,
    (resolver, target): (&Resolver, &Worktree),
    profile: Option<&str>,
    tests: &Tests,
) -> Result<(Project, Selected)> {
    if let Tests::Paths(paths) = tests {
        return Selected::of_paths(ctx, resolver, target, profile, paths);
    }
    let project = Project::to_test(ctx, resolver, target, profile)?;
    let of_words = |words| Selected::of_words(ctx, &project, words);
    let selected = match tests {
        Tests::Words(words) | Tests::Paths(words) => of_words(words)?,
        Tests::InSuites(suites, selectors) => {
            Selected::of_suites(ctx, &project, suites.clone(), selectors)?.in_any_suite()
        }
        Tests::Failed(suite) => last_failures(ctx, &project, &of_words(suite.as_slice())?)?,
    };
    Ok((project, selected))
}

/// Refuses a suite or a selector that names no test of the project.
pub(crate) fn selection(ctx: &Context, project: &Project, selected: &Selected) -> Result<()> {
    let (main, tree) = (&project.main, &project.main.tree);
    match selected {
        Selected::Offload(suites, selection) => {
            suites::check_early(ctx, project, suites, selection)
        }
        // The next configure of a stale tree may bring a suite that it lacks.
        Selected::Paths(_)
            if State::of(tree.dir()) != State::Unconfigured && main.staleness(ctx)?.is_some() =>
        {
            Ok(())
        }
        Selected::Paths(paths) => Ok(paths.iter().try_for_each(|it| tree.check_test_path(it))?),
    }
}

/// Refuses arguments that lit must not get, and a missing driver that the tests
/// need. `driver` stands in for the one that the request's flags name.
pub(crate) fn lit(
    ctx: &Context,
    selected: &Selected,
    lit_args: &[String],
    driver: Option<&str>,
) -> Result<(Options, TestDriver)> {
    let mut options = Options::new(lit_args, &ctx.env, &ctx.cwd)?;
    if !ctx.terminal.lit_on_stdout {
        options = options.with_each_result();
    }
    let driver = driver.or(ctx.flags.vk_driver.as_deref());
    Ok((options, TestDriver::choose(ctx, driver, selected)?))
}

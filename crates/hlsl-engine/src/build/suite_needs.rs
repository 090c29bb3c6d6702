//! Holds the offload suite's needs against this machine before LLVM is built, and
//! not an hour later.

use camino::Utf8Path;
use hlsl_build::tools::{SuiteNeeds, Unmet};
use hlsl_build::{State, TemplateName};

use crate::context::Context;
use crate::doctor::{NEWEST_CMAKE, Package, python_packages_command};
use crate::project::{Job, Llvm, Project, SuiteUse};
use crate::{Error, Result};

/// Refuses a project whose LLVM would be built for a suite that cannot use it.
/// Once both trees have been built, a fault shows as soon by itself.
pub(crate) fn check(ctx: &Context, project: &Project) -> Result<()> {
    let main = &project.main;
    let llvm = match &project.llvm {
        Some(Llvm::Own(own)) => own.job(),
        None if main.template == TemplateName::Llvm => main,
        _ => return Ok(()),
    };
    let is_ready = |job: &Job| State::of(job.tree.dir()) == State::Built;
    let (Some(suite), false) = (main.suite(), project.suite_use == SuiteUse::None) else {
        return Ok(());
    };
    let is_held = || Ok::<_, Error>(main.tree.offload_checkout()?.as_deref() == Some(suite));
    if is_ready(llvm) && is_ready(main) && (project.llvm.is_some() || is_held()?) {
        return Ok(());
    }
    let needs = match project.suite_use {
        SuiteUse::Test => SuiteNeeds::to_test(suite, llvm.worktree.path()),
        _ => SuiteNeeds::to_build(suite),
    };
    let unmet = needs.unmet(&main.configuration(ctx)?, &ctx.env);
    unmet.map_or(Ok(()), |unmet| Err(refusal(ctx, suite, unmet)))
}

/// The job of an LLVM tree that is not wanted for its suite. It is without the
/// suite if that would stop the whole configure.
pub(super) fn leave_out_if_unmet(ctx: &Context, job: &Job) -> Result<Job> {
    if let Some(suite) = job.suite()
        && job.staleness(ctx)?.is_some()
        && let Some(unmet) = SuiteNeeds::to_build(suite).unmet(&job.configuration(ctx)?, &ctx.env)
    {
        let (why, dir) = (refusal(ctx, suite, unmet), job.tree.dir());
        ctx.note(format!("{why}; so it is left out of {dir}"));
        return Ok(job.without_suite());
    }
    Ok(job.clone())
}

fn refusal(ctx: &Context, suite: &Utf8Path, unmet: Unmet) -> Error {
    let fix = match &unmet {
        Unmet::Cmake { .. } => Some(NEWEST_CMAKE.into()),
        Unmet::GpuApi => Some(Package::VULKAN_HEADERS.command(&ctx.env)),
        Unmet::Packages {
            packages, python, ..
        } => Some(python_packages_command(python, packages, &ctx.env)),
        _ => None,
    };
    let (suite, unmet) = (suite.into(), unmet.into());
    Error::SuiteNeeds { suite, unmet, fix }
}

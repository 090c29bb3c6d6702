//! Holds the offload suite's needs against this machine before LLVM is built, and
//! not an hour later.

use camino::Utf8Path;
use hlsl_build::tools::{SuiteNeeds, Unmet};
use hlsl_build::{Configuration, State, TemplateName};

use crate::context::Context;
use crate::doctor::{BOOTSTRAP, python_fix};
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
    let configuration = main.configuration(ctx)?;
    let unmet = needs.unmet(&configuration, &ctx.env);
    unmet.map_or(Ok(()), |it| Err(refusal(ctx, &configuration, suite, it)))
}

/// The job of an LLVM tree that is not wanted for its suite. It is without the
/// suite if that would stop the whole configure.
pub(super) fn leave_out_if_unmet(ctx: &Context, job: &Job) -> Result<Job> {
    if let Some(suite) = job.suite()
        && job.staleness(ctx)?.is_some()
        && let configuration = job.configuration(ctx)?
        && let Some(unmet) = SuiteNeeds::to_build(suite).unmet(&configuration, &ctx.env)
    {
        let (why, dir) = (refusal(ctx, &configuration, suite, unmet), job.tree.dir());
        ctx.note(format!("{why}; so it is left out of {dir}"));
        return Ok(job.without_suite());
    }
    Ok(job.clone())
}

fn refusal(ctx: &Context, configuration: &Configuration, suite: &Utf8Path, unmet: Unmet) -> Error {
    let fix = match &unmet {
        Unmet::Cmake { .. } | Unmet::GpuApi => Some(BOOTSTRAP.into()),
        Unmet::Packages {
            packages, python, ..
        } => Some(python_fix(
            ctx,
            &configuration.arguments().words(),
            python,
            packages,
        )),
        _ => None,
    };
    let (suite, unmet) = (suite.into(), unmet.into());
    Error::SuiteNeeds { suite, unmet, fix }
}

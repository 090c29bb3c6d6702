//! Where a test is looked for: a named run, the worktree's runs, the suite's files.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::lit::Selection;
use hlsl_triage::Error::NoResults;
use hlsl_triage::{Run, Status, TestResult};
use hlsl_worktree::Worktree;

use crate::context::Context;
use crate::project::Project;
use crate::runs::{self, Found, RunReport};
use crate::testing::suites;
use crate::{Error, Result, Target};

/// The test, if the first of several words names a run.
pub(super) fn in_named_run(ctx: &Context, words: &[String]) -> Result<Option<Found>> {
    let Some((first, rest)) = words.split_first().filter(|(_, rest)| !rest.is_empty()) else {
        return Ok(None);
    };
    match RunReport::look_up(ctx, first) {
        Ok(run) => run.with_test(&rest.join(" ")).map(Some),
        // A directory may have a suite's name.
        Err(Error::NoSuchRun { .. } | Error::Triage(NoResults { .. })) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Whoever names a run, and no worktree, means the worktree of that run.
pub(super) fn follow(ctx: &Context, run: &Run, target: &mut Target) {
    let is_named = target.spec.is_some() || ctx.env.get("HLSL_WT").is_some();
    if !is_named && !ctx.find(None).is_ok_and(|it| it.path() == run.worktree()) {
        ctx.note(format!(
            "working in {}, where run {} was made",
            run.worktree(),
            run.id()
        ));
        target.spec = Some(run.worktree().to_string());
    }
}

/// Looks among the worktree's runs, and then among the suite's files.
pub(super) fn search(
    ctx: &Context,
    worktree: &Worktree,
    project: Result<Project>,
    typed: &str,
) -> Result<Found> {
    let files = project.and_then(|it| unrun_tests(ctx, &it));
    let history = runs::history(ctx, worktree)?;
    let found = runs::newest_with_test(ctx, history.runs(), files.as_ref().ok().cloned(), typed)?;
    found.map_or(files, Ok)?.with_test(typed)
}

/// Each file of the offload checkout, in each suite that could run it.
fn unrun_tests(ctx: &Context, project: &Project) -> Result<RunReport> {
    let checkout = project.offload_or_target();
    let everything = Selection::new(&[], checkout.path(), &project.main.tree, &ctx.cwd)?;
    let files = everything.source_files();
    let mut names = Vec::from_iter(
        suites::choose(project, &[], &everything)?
            .iter()
            .map(|it| it.name().to_owned()),
    );
    names.extend(suites::left_out(project, &everything));
    names.retain(|it| it != "unit");
    let tests = names.iter().flat_map(|suite| {
        let full_names = files
            .iter()
            .map(move |it| format!("OffloadTest-{suite} :: {it}"));
        full_names.filter_map(|it| TestResult::new(&it, Status::Skipped, String::new()))
    });
    Ok(RunReport::new(
        checkout.name().into(),
        None,
        tests.collect(),
    ))
}

/// Where LLVM and DXC keep the tests of a suite such as `Clang`.
pub(super) fn source_of(checkout: &Utf8Path, suite: &str, name: &str) -> Option<Utf8PathBuf> {
    let project = suite.to_lowercase();
    let tops = [project.clone(), format!("tools/{project}"), String::new()];
    let mut files = tops
        .iter()
        .map(|it| checkout.join(it).join("test").join(name));
    files.find(|it| it.is_file())
}

//! Which of a test's programs to debug.

use camino::Utf8Path;
use hlsl_build::lit::{Invocation, Script};
use hlsl_triage::{Stage, TestResult};

use super::subject::Subject;
use crate::context::Context;
use crate::{Error, Result};

pub(super) fn named_step<'a>(
    test: &Subject,
    steps: &'a [Invocation],
    word: &str,
) -> Result<&'a Invocation> {
    let is_named = |step: &&Invocation| {
        step.name().eq_ignore_ascii_case(word) || Stage::of_program(step.name()).to_string() == word
    };
    let found = match word.parse::<usize>() {
        Ok(number) => number.checked_sub(1).and_then(|it| steps.get(it)),
        Err(_) => steps.iter().find(is_named),
    };
    found.ok_or_else(|| {
        let numbered = (1..)
            .zip(steps)
            .map(|(number, it)| format!("{number}  {}", brief(it)));
        Error::NoSuchStep(test.title(), word.into(), numbered.collect())
    })
}

/// The step that is to blame. A checker only reports what an earlier step made.
pub(super) fn failing_step<'a>(
    ctx: &Context,
    test: &Subject,
    script: &Script,
    steps: &'a [Invocation],
    result: &TestResult,
) -> Result<&'a Invocation> {
    let Some(failure) = result.failure() else {
        let step = named_step(test, steps, "compile")?;
        let (status, name) = (result.status(), step.name());
        ctx.note(format!(
            "the test is {status}, so this is on {name}; --step chooses another"
        ));
        return Ok(step);
    };
    let commands = result.commands();
    let last_line = script
        .lines
        .iter()
        .rposition(|it| Some(&it.text.as_str()) == commands.last());
    let reached = || {
        steps
            .iter()
            .filter(|it| last_line.is_none_or(|last| it.line <= last))
    };
    let stage = |step: &&Invocation| Stage::of_program(step.name());
    let culprit_name = failure.program().unwrap_or_default().to_lowercase();
    let is_culprit = |it: &&Invocation| culprit_name.starts_with(&it.name().to_lowercase());
    let makes_module = |step: &&Invocation| {
        let module = result.invalid_module().map_or("", |it| &it.module);
        stage(step) == Stage::Compile && step.argv.iter().any(|it| it.ends_with(module))
    };
    let culprit = reached()
        .rfind(is_culprit)
        .filter(|it| stage(it) != Stage::Compare);
    let step = match failure.stage() {
        Stage::Validate => reached().rfind(makes_module),
        _ => culprit
            .or_else(|| reached().rfind(|it| matches!(stage(it), Stage::Compile | Stage::Run))),
    };
    let step = step.map_or_else(|| named_step(test, steps, "1"), Ok)?;
    ctx.note(format!(
        "it fails at {}: {}\nso this is on {}; --step chooses another",
        failure.stage(),
        failure.message(),
        brief(step)
    ));
    Ok(step)
}

/// The program and its last argument, with no directories.
fn brief(step: &Invocation) -> String {
    let last = step.argv[1..]
        .last()
        .and_then(|it| Utf8Path::new(it).file_name());
    Vec::from_iter([step.name()].into_iter().chain(last)).join(" … ")
}

//! `hd show`.

use hlsl_engine::RunReport;
use hlsl_triage::{Checkout, Run, RunState, Setup, TestResult};
use serde_json::{Value, json};

use super::summary::{self, Limits};
use super::wording::{self, test_json, test_name};
use crate::args::Target;
use crate::output::{BOLD, DIM, Shell, columns, shell_line, shell_words};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// [default: this worktree's latest, or the latest that has TEST]
    #[arg(value_name = "RUN")]
    run: Option<String>,
    /// A test's name or a part of it, after its suite if need be
    #[arg(value_name = "TEST")]
    test: Vec<String>,
    #[command(flatten)]
    target: Target,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let words = Vec::from_iter(args.run.iter().chain(&args.test).cloned());
    match ctx.engine.show(&words, args.target.spec.as_deref())? {
        (run, tests) if tests.is_empty() => show_run(ctx, &run),
        (run, tests) => show_tests(ctx, &run, &tests),
    }
}

fn show_run(ctx: &Context, shown: &RunReport) -> Outcome {
    let json = ctx.out.is_json().then(|| {
        let mut json = shown.run.as_ref().map_or_else(
            || json!({ "counts": shown.report.counts(), "state": shown.state() }),
            wording::run_json,
        );
        json["run"] = json!(shown.run.as_ref().map(Run::id));
        json["caveats"] = wording::caveats_json(shown);
        json["setup"] = json!(shown.setup());
        json["tests"] = shown.report.tests().iter().map(test_json).collect();
        json
    });
    ctx.out.result(json, || {
        let rows = shown.setup().map(|it| setup_rows(it, shown.run.as_ref()));
        let setup = rows.map_or(String::new(), |rows| ctx.out.shorten(columns(&rows)) + "\n");
        let failures = summary::failures(&shown.report, Limits::NONE);
        let (label, counts) = (&shown.label, wording::counts(&shown.report.counts()));
        let gap = if shown.state() == RunState::Complete {
            ""
        } else {
            "; the run is incomplete"
        };
        format!("{BOLD}{label}{BOLD:#}\n{setup}{failures}{counts}{gap}")
    })
}

fn setup_rows(setup: &Setup, run: Option<&Run>) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    let mut add = |label: &str, lines: Vec<String>| {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        rows.extend((labels.zip(lines)).map(|(label, line)| vec![format!("  {label}"), line]));
    };
    if let Some(run) = run {
        let took =
            (run.elapsed()).map_or(String::new(), |it| format!(", {:.1} s", it.as_secs_f64()));
        let started = wording::started(run, "%Y-%m-%d %H:%M:%S %Z");
        add("command", vec![shell_line(&setup.command)]);
        add("worktree", vec![run.worktree().to_string()]);
        add("started", vec![format!("{started}{took}, {}", run.state())]);
    }
    for (kind, checkout) in &setup.checkouts {
        let of_log = || {
            vec![format!(
                "{} {}",
                checkout.path,
                checkout.commit.as_deref().unwrap_or_default()
            )]
        };
        add(kind, run.map_or_else(of_log, |_| checkout_lines(checkout)));
    }
    for (name, compiler) in &setup.compilers {
        let lines = (compiler.version.iter().cloned()).chain([compiler.path.to_string()]);
        add(&format!("{name} program"), lines.collect());
    }
    add("validator", Vec::from_iter(setup.validator.clone()));
    add("driver", Vec::from_iter(setup.driver.clone()));
    add("device", Vec::from_iter(setup.device.clone()));
    let variables = (setup.environment.iter()).map(|(name, value)| format!("{name}={value}"));
    add("variables", variables.collect());
    let lit = (!setup.lit_args.is_empty()).then(|| shell_words(&setup.lit_args));
    add("lit", Vec::from_iter(lit));
    let cmake = setup.cmake_args.iter().map(|word| shell_words([word]));
    add("cmake", cmake.collect());
    rows
}

fn checkout_lines(checkout: &Checkout) -> Vec<String> {
    let commit = checkout.commit.as_deref().unwrap_or("unknown commit");
    let branch = checkout.branch.as_deref().unwrap_or("detached");
    let mut lines = vec![format!("{} ({branch})", checkout.path), commit.into()];
    match &checkout.changes {
        Some(changes) => lines.extend(changes.keys().map(|file| format!("uncommitted: {file}"))),
        None => lines.push("uncommitted changes unknown".into()),
    }
    lines
}

/// One name may be in several suites; each is shown.
fn show_tests(ctx: &Context, shown: &RunReport, tests: &[TestResult]) -> Outcome {
    let entry = |test: &TestResult| {
        let mut json = test_json(test);
        json["commands"] = json!(test.commands());
        json["output"] = json!(test.output());
        json
    };
    let json = json!({ "run": shown.run.as_ref().map(Run::id), "tests": tests.iter().map(entry).collect::<Value>() });
    let texts = tests.iter().map(|test| describe(shown, test));
    ctx.out.result(json, || Vec::from_iter(texts).join("\n"))
}

fn describe(shown: &RunReport, test: &TestResult) -> String {
    let (name, status) = (test_name(test), test.status());
    let mut text = format!("{BOLD}{name}{BOLD:#}: {status} in {}\n", shown.label);
    if let Some(failure) = test.failure() {
        text += &format!("{}: {}\n", failure.stage(), failure.message());
    }
    match wording::evidence(test, usize::MAX).trim_end() {
        "" => text += &format!("{DIM}The output of a passing test is not kept.{DIM:#}\n"),
        output => text += &format!("\n{output}\n"),
    }
    let commands = test.commands();
    if !commands.is_empty() {
        let script = script(shown, &commands);
        text += &format!("\n{BOLD}# To run it again:{BOLD:#}\n{script}");
    }
    text
}

/// In a subshell, so that pasting it changes nothing in the user's own.
fn script(shown: &RunReport, commands: &[&str]) -> String {
    let variables = shown.setup().into_iter().flat_map(|it| &it.environment);
    let needed = variables.filter(|(name, _)| name.starts_with("VK_"));
    let mut lines: Vec<_> = needed
        .map(|(name, value)| Shell::USERS.export(name, value))
        .collect();
    // lit finds `not` and the like on its PATH, beside the compiler.
    let clang = shown.setup().and_then(|setup| setup.compilers.get("clang"));
    if let Some(tools) = clang.and_then(|clang| clang.path.parent()) {
        lines.push(Shell::USERS.put_on_path(tools.as_str()));
    }
    lines.extend(commands.iter().map(|it| Shell::USERS.lit_line(it)));
    Shell::USERS.subshell(&lines) + "\n"
}

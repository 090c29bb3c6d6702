//! `hd show`.

use hlsl_triage::{Checkout, Run, TestResult};
use serde_json::{Value, json};

use super::lookup::Found;
use super::summary::{self, Limits};
use super::wording::{self, test_json, test_name};
use crate::args::Target;
use crate::output::{BOLD, DIM, columns, shell_line};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// [default: this worktree's latest]
    #[arg(value_name = "RUN")]
    run: Option<String>,
    /// A test's name or a part of it, after its suite if need be
    #[arg(value_name = "TEST")]
    test: Vec<String>,
    #[command(flatten)]
    target: Target,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let Some(first) = &args.run else {
        return show_run(ctx, &Found::latest(ctx, &args.target)?);
    };
    // A test's source file is no report, though it is a file.
    let not_a_run = match Found::lookup(ctx, first) {
        Ok(_) if args.target.spec.is_some() => {
            return Err(Failure::refused(
                "usage",
                format!("both `{first}` and --in name a run; give one"),
            ));
        }
        Ok(found) if args.test.is_empty() => return show_run(ctx, &found),
        Ok(found) => return show_tests(ctx, &found, &args.test.join(" ")),
        Err(failure) if first.parse::<u64>().is_ok() => return Err(failure),
        Err(failure) => failure,
    };
    let typed = format!("{first} {}", args.test.join(" "));
    match Found::latest(ctx, &args.target) {
        Ok(found) if !found.report.search(&typed).is_empty() => show_tests(ctx, &found, &typed),
        Ok(found) if not_a_run.kind == "run" => {
            Err(not_a_run.hint(format!("nor is it a test of {}", found.label)))
        }
        _ => Err(not_a_run),
    }
}

fn show_run(ctx: &Context, found: &Found) -> Outcome {
    let json = ctx.out.is_json().then(|| {
        let mut json = found.run.as_ref().map_or_else(
            || json!({ "counts": found.report.counts() }),
            wording::run_json,
        );
        json["run"] = json!(found.run.as_ref().map(Run::id));
        json["setup"] = json!(found.setup());
        json["tests"] = found.report.tests().iter().map(test_json).collect();
        json
    });
    ctx.out.result(json, || {
        let setup = found
            .run
            .as_ref()
            .map(|run| ctx.out.shorten(columns(&setup_rows(run))) + "\n");
        let failures = summary::failures(&found.report, Limits::NONE);
        let counts = wording::counts(&found.report.counts());
        format!(
            "{BOLD}{}{BOLD:#}\n{}{failures}{counts}",
            found.label,
            setup.unwrap_or_default()
        )
    })
}

fn setup_rows(run: &Run) -> Vec<Vec<String>> {
    let setup = run.setup();
    let mut rows = Vec::new();
    let mut add = |label: &str, lines: Vec<String>| {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        rows.extend(
            labels
                .zip(lines)
                .map(|(label, line)| vec![format!("  {label}"), line]),
        );
    };
    let took = run
        .elapsed()
        .map(|time| format!(", {:.1} s", time.as_secs_f64()));
    let started = wording::started(run, "%Y-%m-%d %H:%M:%S %Z");
    add("command", vec![shell_line(&setup.command)]);
    add("worktree", vec![run.worktree().to_string()]);
    add(
        "started",
        vec![format!(
            "{started}{}, {}",
            took.unwrap_or_default(),
            run.state()
        )],
    );
    for (kind, checkout) in &setup.checkouts {
        add(kind, checkout_lines(checkout));
    }
    for (name, compiler) in &setup.compilers {
        let lines = compiler
            .version
            .iter()
            .cloned()
            .chain([compiler.path.to_string()]);
        add(&format!("{name} program"), lines.collect());
    }
    add("driver", Vec::from_iter(setup.driver.clone()));
    add("device", Vec::from_iter(setup.device.clone()));
    add(
        "variables",
        setup
            .environment
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect(),
    );
    add(
        "lit",
        Vec::from_iter((!setup.lit_args.is_empty()).then(|| shell_line(&setup.lit_args))),
    );
    add(
        "cmake",
        setup
            .cmake_args
            .iter()
            .map(|word| shell_line([word]))
            .collect(),
    );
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
fn show_tests(ctx: &Context, found: &Found, typed: &str) -> Outcome {
    let tests = found.report.search(typed);
    let Some(first) = tests.first() else {
        let names = found.report.tests().iter().flat_map(|test| {
            [
                test.name(),
                test.name().rsplit('/').next().unwrap_or_default(),
            ]
        });
        let failure =
            Failure::refused("selector", format!("{} has no test `{typed}`", found.label));
        return Err(failure.near(&hlsl_fs::near_misses(typed, names)));
    };
    if tests.iter().any(|test| test.name() != first.name()) {
        let names = summary::limited(tests.iter().map(|test| test_name(test) + "\n"), "", 10);
        let message = format!(
            "`{}` fits {} of {}:\n{}",
            typed.trim(),
            wording::tests(tests.len()),
            found.label,
            names.trim_end()
        );
        return Err(Failure::refused("selector", message));
    }
    let entry = |test: &&TestResult| {
        let mut json = test_json(test);
        json["commands"] = json!(test.commands());
        json["output"] = json!(test.output());
        json
    };
    let json = json!({ "run": found.run.as_ref().map(Run::id), "tests": tests.iter().map(entry).collect::<Value>() });
    ctx.out.result(json, || {
        tests
            .iter()
            .map(|test| describe(found, test))
            .collect::<Vec<_>>()
            .join("\n")
    })
}

fn describe(found: &Found, test: &TestResult) -> String {
    let mut text = format!(
        "{BOLD}{}{BOLD:#}: {} in {}\n",
        test_name(test),
        test.status(),
        found.label
    );
    if let Some(failure) = test.failure() {
        text += &format!("{}: {}\n", failure.stage(), failure.message());
    }
    match test.output().trim_end() {
        "" => text += &format!("{DIM}The output of a passing test is not kept.{DIM:#}\n"),
        output => text += &format!("\n{output}\n"),
    }
    let commands = test.commands();
    if !commands.is_empty() {
        text += &format!(
            "\n{BOLD}# To run it again:{BOLD:#}\n{}",
            script(found, &commands)
        );
    }
    text
}

/// In a subshell, so that pasting it changes nothing in the user's own.
fn script(found: &Found, commands: &[&str]) -> String {
    let variables = found
        .setup()
        .into_iter()
        .flat_map(|setup| &setup.environment);
    let needed = variables.filter(|(name, _)| name.starts_with("VK_"));
    let mut lines: Vec<_> = needed
        .map(|(name, value)| format!("export {name}={}", shell_line([value])))
        .collect();
    // lit finds `not` and the like on its PATH, beside the compiler.
    let clang = found.setup().and_then(|setup| setup.compilers.get("clang"));
    if let Some(tools) = clang.and_then(|clang| clang.path.parent()) {
        lines.push(format!("export PATH={}:\"$PATH\"", shell_line([tools])));
    }
    lines.extend(commands.iter().map(ToString::to_string));
    format!("(\n{}\n)\n", lines.join("\n"))
}

//! `hd bisect`.

use std::fmt::Write as _;

use clap::Parser;
use hlsl_engine::{BisectCheck, BisectOutcome, BisectRequest};
use hlsl_triage::bisect::Verdict;
use hlsl_worktree::Kind;
use serde_json::json;

use crate::args::BuildOptions;
use crate::explain::because;
use crate::output::BOLD;
use crate::{Context, Failure, Outcome};

/// Of many deciding tests, so many are named.
const TESTS_SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(override_usage = "\
hd bisect [OPTIONS] <KIND> --good <REV> -- test [SUITE] [SELECTOR]...
       hd bisect [OPTIONS] <KIND> --good <REV> -- lit <PATH>...
       hd bisect [OPTIONS] <KIND> --good <REV> -- build [TARGET]...
       hd bisect [KIND] --reset")]
pub struct Args {
    /// The repository to search: llvm, dxc, offload or golden
    #[arg(value_name = "KIND", required_unless_present = "reset")]
    kind: Option<String>,
    /// A commit at which the check passes
    #[arg(long, value_name = "REV", required_unless_present = "reset")]
    good: Option<String>,
    /// A commit at which it fails [default: that worktree's HEAD]
    #[arg(long, value_name = "REV")]
    bad: Option<String>,
    /// Give up interrupted bisections, and remove their scratch trees
    #[arg(long, conflicts_with_all = ["good", "bad", "check", "Choose", "spec", "profile"])]
    reset: bool,
    /// What judges a commit: test, lit or build, with its arguments
    #[arg(last = true, value_name = "CHECK", required_unless_present = "reset")]
    check: Vec<String>,
    #[command(flatten)]
    build: BuildOptions,
}

#[derive(Parser)]
#[command(
    name = "hd bisect ... --",
    no_binary_name = true,
    disable_help_subcommand = true
)]
enum CheckArgs {
    Test {
        words: Vec<String>,
        #[arg(long, allow_hyphen_values = true)]
        lit_args: Vec<String>,
    },
    Lit {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<String>,
        #[arg(long, allow_hyphen_values = true)]
        lit_args: Vec<String>,
    },
    Build {
        targets: Vec<String>,
    },
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let kind = args.kind.as_deref().map(str::parse::<Kind>).transpose();
    let kind = kind.map_err(|error| Failure::from(&error))?;
    let Some((kind, good)) = kind.zip(args.good.as_ref()) else {
        let plan = ctx.engine.plan_bisect_reset(kind)?;
        return ctx.carry_out(plan, args.build.run.dry, |removed| {
            let text = removed.first().map_or("no bisection is unfinished", |_| "");
            (ctx.out).result(json!({ "removed": removed }), || text.into())
        });
    };
    let (check, lit_args) = match CheckArgs::try_parse_from(&args.check).map_err(|it| usage(&it))? {
        CheckArgs::Test { words, lit_args } => (BisectCheck::Test(words), lit_args),
        CheckArgs::Lit { paths, lit_args } => (BisectCheck::Lit(paths), lit_args),
        CheckArgs::Build { targets } => (BisectCheck::Build(targets), Vec::new()),
    };
    let mut request = BisectRequest::new(kind, good, check);
    (request.bad, request.lit_args) = (args.bad.clone(), lit_args);
    (request.target, request.flags) = args.build.parts();
    let plan = ctx.engine.plan_bisect(&request)?;
    ctx.carry_out(plan, args.build.run.dry, |it| show(ctx, &it))
}

fn show(ctx: &Context, outcome: &BisectOutcome) -> Outcome {
    let (trials, count) = (outcome.bisection.trials(), outcome.candidates.len());
    let mut text = match outcome.first_bad {
        Some(_) => format!("The first bad commit of {} is\n", outcome.worktree.name()),
        None => format!("Skipped commits leave {count} candidates for the first bad commit:\n"),
    };
    for (commit, subject) in &outcome.candidates {
        let _ = writeln!(text, "  {BOLD}{commit}{BOLD:#}\n    {subject}");
        let trial = trials.iter().find(|trial| trial.commit == *commit);
        if let Some(trial) = trial.filter(|trial| trial.verdict == Verdict::Skipped) {
            let _ = writeln!(text, "    skipped{}", because(trial));
        }
    }
    let tests: Vec<_> = outcome.bisection.deciding_tests().collect();
    text += if tests.is_empty() { "" } else { "Judged by\n" };
    for (suite, name) in tests.iter().take(TESTS_SHOWN) {
        let _ = writeln!(text, "  {suite} :: {name}");
    }
    if tests.len() > TESTS_SHOWN {
        let _ = writeln!(text, "  and {} more", tests.len() - TESTS_SHOWN);
    }
    let result = json!({
        "first_bad": outcome.first_bad,
        "candidates": Vec::from_iter(outcome.candidates.iter().map(|(commit, _)| commit)),
        "worktree": outcome.worktree.path(),
        "trials": trials,
        "tests": Vec::from_iter(tests.iter().map(|(suite, name)| json!({ "suite": suite, "name": name }))),
    });
    ctx.out.result(result, || text)?;
    (outcome.first_bad.as_ref().map(drop)).ok_or(Failure::reported("ambiguous"))
}

fn usage(error: &clap::Error) -> Failure {
    let message = error.to_string();
    let message = message.trim_start_matches("error: ");
    let first_paragraph = message.split("\n\n").next().unwrap_or("");
    Failure::refused("usage", format!("after `--`: {first_paragraph}"))
        .hint("the check is `test [SUITE] [SELECTOR…]`, `lit PATH…` or `build [TARGET…]`; every option but --lit-args goes before `--`")
}

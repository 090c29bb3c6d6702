//! Tests a worktree as `hd test` does, and prints what has regressed since each
//! test last ran.
//!
//! `cargo run --example test-worktree [DIRECTORY [SUITE]]`

use std::process::ExitCode;

use camino::{Utf8Path, Utf8PathBuf};
use hd_examples::Result;
use hd_testkit::{Repo, Sample};
use hlsl_engine::{Engine, Environment, TestRequest, Verdict};

fn test(dir: &Utf8Path, env: &Environment) -> Result {
    let suite = std::env::args().nth(2).unwrap_or("clang-vk".into());
    let engine = Engine::new(dir, env.clone()).with_command(["test-worktree"]);
    let outcome = engine.plan_test(&TestRequest::suite(&suite))?.run()?;

    for test in outcome.report.tests() {
        println!("{} {}", test.status(), test.name());
    }
    for test in outcome.regressions() {
        println!("regressed: {}", test.name());
    }
    match outcome.verdict {
        Verdict::Passed => Ok(()),
        Verdict::Inconclusive(why) => Err(why),
        _ => Err("tests failed".into()),
    }
}

/// Records a good run, then breaks the sample's Clang.
fn break_clang(sample: &Sample) -> Utf8PathBuf {
    let offload = sample.checkout(Repo::Offload);
    let engine = Engine::new(&offload, sample.env().clone());
    let plan = engine.plan_test(&TestRequest::suite("clang-vk"));
    assert!(plan.and_then(|plan| plan.run()).unwrap().passed());
    sample.plant_regression(sample.checkout(Repo::Llvm));
    offload
}

fn main() -> ExitCode {
    hd_examples::run(test, break_clang)
}

//! `hd bisect`.

mod check;
mod held;
mod report;
mod scratch_project;
mod search;

use hlsl_build::{Runner, Tree};
use hlsl_worktree::{Kind, Scratch};
use serde_json::json;

use crate::args::{Choose, ProfileName, Run};
use crate::{Context, Failure, Outcome};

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
    choose: Choose,
    #[command(flatten)]
    profile: ProfileName,
    #[command(flatten)]
    run: Run,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let kind = args.kind.as_deref().map(str::parse::<Kind>).transpose()?;
    match (kind, &args.good) {
        (Some(kind), Some(good)) => search::run(ctx, args, kind, good),
        _ => reset(ctx, &ctx.runner(args.run.dry), kind),
    }
}

fn reset(ctx: &Context, runner: &Runner, kind: Option<Kind>) -> Outcome {
    let mut removed = Vec::new();
    for scratch in ctx.workspace()?.scratches() {
        if kind.is_none_or(|kind| scratch.kind() == Some(kind)) {
            runner.run_own(format!("remove {}", scratch.path()), || {
                let _claim = claim(ctx, &scratch)?;
                remove(ctx, runner, &scratch)
            })?;
            removed.push(scratch.path().to_owned());
        }
    }
    let text = if removed.is_empty() {
        "no bisection is unfinished"
    } else {
        ""
    };
    ctx.out
        .finish(runner, json!({ "removed": removed }), || text.into())
}

/// A bisection takes hours, so a second one is refused, not kept waiting.
fn claim(ctx: &Context, scratch: &Scratch) -> Result<hlsl_fs::Lock, Failure> {
    let lock_file = ctx.workspace()?.lock_file(scratch.path());
    scratch.try_lock(&ctx.holder())?.ok_or_else(|| {
        let holders = hlsl_fs::Lock::holders(&lock_file).join(" and ");
        Failure::refused(
            "busy",
            format!("a bisection is running in {}: {holders}", scratch.path()),
        )
        .hint("let it finish, or stop it first")
    })
}

/// Waits for what a killed bisection left running in its build trees, then
/// removes everything.
fn remove(ctx: &Context, runner: &Runner, scratch: &Scratch) -> Outcome {
    for checkout in Kind::ALL.map(|kind| scratch.path_of(kind)) {
        for entry in checkout.read_dir_utf8().into_iter().flatten().flatten() {
            let lock_file = ctx.workspace()?.lock_file(entry.path());
            if lock_file.exists() {
                drop(runner.lock(&Tree::new(entry.path(), &checkout, lock_file))?);
            }
        }
    }
    Ok(scratch.remove()?)
}

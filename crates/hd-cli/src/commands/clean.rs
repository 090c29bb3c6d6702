//! `hd clean`.

use std::io::{IsTerminal, Write, stderr, stdin};

use hlsl_engine::{BuildDir, CleanRequest, Sweep, SweepRequest};
use hlsl_resolve::Key;
use serde_json::json;

use crate::args::{Choose, DryRun, ProfileName};
use crate::output::{aligned_size, columns, counted, size};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Remove an LLVM worktree's distribution, and keep its own tree; with --all, remove both
    #[arg(long)]
    dist: bool,
    /// Remove every build tree of every worktree, or of the one that --in names
    #[arg(long, conflicts_with_all = ["profile", "build_dir"])]
    all: bool,
    /// With --all: only trees not configured or built for this many days
    #[arg(long, value_name = "DAYS", requires = "all")]
    older_than: Option<u32>,
    /// With --all: do not ask
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    choose: Choose,
    #[command(flatten)]
    profile: ProfileName,
    #[command(flatten)]
    dry: DryRun,
}

impl Args {
    pub fn will_ask(&self) -> bool {
        self.all && !self.yes && !self.dry.dry_run
    }
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let target = args.choose.target(&args.profile);
    for key in target.choices.keys().filter(|&&key| key != Key::BuildDir) {
        (ctx.out).warn(format!("--{key} has no effect on what is removed"));
    }
    if args.all {
        return sweep(ctx, args);
    }
    let mut request = CleanRequest::default();
    (request.target, request.distribution) = (target, args.dist);
    let worktree = ctx.engine.worktree(request.target.spec.as_deref())?;
    ctx.carry_out(ctx.engine.plan_clean(&request)?, args.dry, |it| {
        let text =
            (it.removed.is_empty()).then(|| format!("{} has nothing to remove", worktree.name()));
        (ctx.out).result(json!({ "removed": it.removed }), || {
            text.unwrap_or_default()
        })
    })
}

fn sweep(ctx: &Context, args: &Args) -> Outcome {
    let mut request = SweepRequest::default();
    (request.spec, request.distributions) = (args.choose.target.spec.clone(), args.dist);
    request.older_than_days = args.older_than.unwrap_or(0).into();
    let sweep = ctx.engine.sweep(&request)?;
    if sweep.trees().len() > 0 {
        list(ctx, &sweep);
        if args.will_ask() {
            confirm(sweep.trees().len())?;
        }
    }
    ctx.carry_out(ctx.engine.plan_sweep(sweep), args.dry, |it| {
        let json = json!({ "removed": it.removed, "freed": it.freed });
        ctx.out.result(json, || match it.removed.len() {
            0 => "nothing to remove".into(),
            count => format!("removed {}", summary(count, it.freed)),
        })
    })
}

fn confirm(count: usize) -> Outcome {
    let refusal = Failure::refused("unconfirmed", "nothing was removed");
    if !stdin().is_terminal() || !stderr().is_terminal() {
        return Err(refusal.hint("there is no terminal to ask on; add --yes"));
    }
    let those = if count == 1 { "it" } else { "them" };
    write!(stderr(), "Remove {those}? [y/N] ")?;
    let mut answer = String::new();
    stdin().read_line(&mut answer)?;
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(refusal),
    }
}

fn list(ctx: &Context, sweep: &Sweep) {
    let row = |build: &BuildDir| {
        let idle = match build.idle_days {
            0 => "used today".into(),
            days => format!("idle for {}", counted(days, "day")),
        };
        let path = format!("  {}", ctx.out.shorten(&build.path));
        vec![path, aligned_size(build.size), idle]
    };
    let all = summary(sweep.trees().len(), sweep.trees().map(|it| it.size).sum());
    ctx.out.step(format!("to remove: {all}"));
    let _ = stderr().write_all(columns(&Vec::from_iter(sweep.trees().map(row))).as_bytes());
}

fn summary(trees: usize, bytes: u64) -> String {
    format!("{}, {}", counted(trees, "build tree"), size(bytes))
}

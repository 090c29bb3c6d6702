//! `hd clean`.

mod sweep;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::Profile;
use hlsl_resolve::{Key, Mode, distribution_dir};
use hlsl_worktree::{Kind, Worktree};
use serde_json::json;

use self::sweep::Sweep;
use crate::args::{Choose, DryRun, ProfileName, Run};
use crate::output::shell_line;
use crate::pipeline::Session;
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Remove an LLVM worktree's own distribution too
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

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    for key in args
        .choose
        .flags()
        .into_keys()
        .filter(|&key| key != Key::BuildDir)
    {
        ctx.out
            .warn(format!("--{key} has no effect on what is removed"));
    }
    let run = Run {
        dry: args.dry,
        ..Run::default()
    };
    let session = Session::new(ctx, &run)?;
    if args.all {
        let target = &args.choose.target;
        let named = target.spec.is_some().then(|| target.find(ctx));
        let sweep = Sweep {
            only: named.transpose()?,
            distributions: args.dist,
            older_than_days: args.older_than,
            confirmed: args.yes || args.dry.dry_run,
        };
        return sweep.run(&session);
    }
    let target = args.choose.target.find(ctx)?;
    let resolver = ctx.resolver()?.with_flags(args.choose.flags());
    let mut dirs = vec![match &args.profile.profile {
        Some(name) => profile_dir(ctx, &target, name)?,
        None => resolver.build_dir(&target)?.value,
    }];
    match target.kind() {
        Kind::Llvm if args.dist => dirs.insert(0, distribution_dir(&target)),
        _ if args.dist => ctx.out.note(format!("{} has no distribution of its own; `hd clean --dist` in an LLVM worktree removes that one's", target.name())),
        Kind::Offload if resolver.mode(&target)?.value == Mode::Integrated => {
            ctx.out.note("the integrated tree is the LLVM worktree's, and stays; `hd clean` there removes it");
        }
        _ => {}
    }
    // A refusal of either leaves both.
    for dir in &dirs {
        session.plan(&ctx.tree(&target, dir)?, |planner| planner.remove())?;
    }
    let mut removed = Vec::new();
    for dir in dirs {
        if remove(&session, &target, &dir)? {
            removed.push(dir);
        }
    }
    let text = || {
        if removed.is_empty() {
            format!("{} has nothing to remove", target.name())
        } else {
            String::new()
        }
    };
    ctx.out
        .finish(&session.runner, json!({ "removed": removed }), text)
}

/// Removes a build tree of `worktree`, in its turn, if it can be shown to be
/// one. Says whether there was any.
pub fn remove(session: &Session, worktree: &Worktree, dir: &Utf8Path) -> Result<bool, Failure> {
    let tree = session.ctx.tree(worktree, dir)?;
    let _turn = session.lock(worktree, &tree)?;
    let mut plan = session.plan(&tree, |planner| planner.remove())?;
    let (found, forgotten) = (!plan.is_empty(), tree.remembered()?);
    plan.extend(session.plan(&tree, |planner| {
        Ok(planner.unlink_database(worktree.path()))
    })?);
    session.runner.run_all(plan, &session.env)?;
    if !forgotten.is_empty() {
        session.ctx.out.note(format!(
            "its extra CMake arguments go with it: {}",
            shell_line(forgotten)
        ));
    }
    Ok(found)
}

/// A profile's tree can be removed after the profile itself has been.
fn profile_dir(ctx: &Context, target: &Worktree, name: &str) -> Result<Utf8PathBuf, Failure> {
    let dir = hlsl_fs::resolve_path(&target.path().join(Profile::directory(name)?));
    if !dir.exists() {
        ctx.settings()?.profile(name)?;
    }
    Ok(dir)
}

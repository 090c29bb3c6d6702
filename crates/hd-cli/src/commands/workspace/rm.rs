//! `hd rm`.

use camino::Utf8PathBuf;
use hlsl_fs::Lock;
use hlsl_resolve::{Pins, distribution_dir};
use hlsl_worktree::{Kind, Plan, RemoveOptions, Spec, Workspace, Worktree};

use super::Change;
use crate::args::{DryRun, Run};
use crate::commands::clean;
use crate::pipeline::Session;
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// A suffix or a branch, for every repository; a path or a directory, for one
    spec: String,
    /// Discard edits, files and commits, and wait for a running build
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    dry: DryRun,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let change = Change::new(ctx, ctx.workspace()?, args.dry);
    let session = Session::new(
        ctx,
        &Run {
            dry: args.dry,
            ..Run::default()
        },
    )?;
    if args.dry.dry_run {
        let plan = plan(ctx, ctx.workspace()?, args)?;
        let trees = removable_outside(&session, &plan)?.into_iter();
        let own: Vec<_> = trees.map(|(_, dir)| format!("remove {dir}")).collect();
        return change.show(&plan, &own);
    }
    let turn = change.take_turn()?;
    let mut removal = plan(ctx, turn.workspace(), args)?;
    let doomed = removal.affected().to_vec();
    let mut may_have_waited = false;
    for worktree in &doomed {
        may_have_waited |= wait_for_orphans(&session, worktree)?;
    }
    for (worktree, dir) in removable_outside(&session, &removal)? {
        clean::remove(&session, worktree, &dir)?;
        may_have_waited = true;
    }
    // The user may have gone on editing meanwhile.
    if may_have_waited {
        removal = plan(ctx, turn.workspace(), args)?;
    }
    let workspace = turn.run(removal)?;
    for worktree in &doomed {
        Pins::delete(&workspace, worktree)?;
        if ctx.cwd.starts_with(worktree.path()) {
            ctx.out.note(format!(
                "the current directory is gone; go to {}",
                workspace.root()
            ));
        }
    }
    change.finish()
}

fn plan(ctx: &Context, workspace: &Workspace, args: &Args) -> Result<Plan, Failure> {
    let worktrees = workspace.find_each(&Spec::new(&args.spec), &ctx.cwd)?;
    let mut options = RemoveOptions::default();
    options.force = args.force;
    for worktree in worktrees.iter().filter(|it| it.breakage().is_none()) {
        if !args.force {
            options.generated.extend(hlsl_codegraph::generated_files(
                workspace, worktree, &ctx.env,
            ));
        }
        let mut users = build_dirs(ctx, worktree);
        // An LLVM tree builds and tests the offload worktree that it holds.
        let llvms = workspace.worktrees_of(Kind::Llvm).iter();
        for llvm in llvms.filter(|_| worktree.kind() == Kind::Offload) {
            for dir in build_dirs(ctx, llvm) {
                let held = ctx.tree(llvm, &dir)?.offload_checkout().ok().flatten();
                users.extend(held.filter(|held| held == worktree.path()).map(|_| dir));
            }
        }
        let path = worktree.path();
        options
            .users
            .extend(users.into_iter().map(|dir| (path.into(), dir)));
    }
    Ok(workspace.plan_remove(&worktrees, &options)?)
}

/// Damaged pins must not keep a worktree from being removed.
fn build_dirs(ctx: &Context, worktree: &Worktree) -> Vec<Utf8PathBuf> {
    let chosen = ctx
        .resolver()
        .ok()
        .and_then(|it| it.build_dir(worktree).ok());
    let distribution = (worktree.kind() == Kind::Llvm).then(|| distribution_dir(worktree));
    chosen
        .map(|dir| dir.value)
        .into_iter()
        .chain(distribution)
        .collect()
}

/// The doomed worktrees' build trees that lie outside them, and that `hd clean`
/// would remove.
fn removable_outside<'a>(
    session: &Session,
    plan: &'a Plan,
) -> Result<Vec<(&'a Worktree, Utf8PathBuf)>, Failure> {
    let mut trees = Vec::new();
    for worktree in plan.affected().iter().filter(|it| it.breakage().is_none()) {
        let dirs = build_dirs(session.ctx, worktree).into_iter();
        for dir in dirs.filter(|dir| !dir.starts_with(worktree.path()) && dir.exists()) {
            match session.plan(&session.ctx.tree(worktree, &dir)?, |planner| {
                planner.remove()
            }) {
                Ok(_) => trees.push((worktree, dir)),
                Err(refusal) => session
                    .ctx
                    .out
                    .note(format!("{dir} stays: {}", refusal.message)),
            }
        }
    }
    Ok(trees)
}

/// A killed build frees its lock, while its Ninja goes on. Says whether there was one.
fn wait_for_orphans(session: &Session, worktree: &Worktree) -> Result<bool, Failure> {
    let mut found = false;
    for dir in build_dirs(session.ctx, worktree) {
        let tree = session.ctx.tree(worktree, &dir)?;
        if !Lock::holders(tree.lock_file()).is_empty() {
            drop(session.runner.lock(&tree)?);
            found = true;
        }
    }
    Ok(found)
}

//! `hd configure`, `hd build` and `hd dist`.

use hlsl_build::Refresh;
use hlsl_resolve::{Key, Source};
use hlsl_worktree::Kind;
use serde_json::json;

use crate::args::{Choose, ProfileName, Run};
use crate::pipeline::{Llvm, Need, Project, Session};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args, Clone)]
pub struct Fresh {
    /// Remove the build tree first
    #[arg(long)]
    fresh: bool,
}

impl Fresh {
    fn or(&self, otherwise: Refresh) -> Refresh {
        if self.fresh {
            Refresh::Fresh
        } else {
            otherwise
        }
    }
}

#[derive(clap::Args)]
pub struct ConfigureArgs {
    /// More arguments for CMake, remembered for this tree; -U NAME forgets one
    #[arg(last = true, value_name = "CMAKE_ARGS")]
    extra: Vec<String>,
    #[command(flatten)]
    fresh: Fresh,
    #[command(flatten)]
    choose: Choose,
    #[command(flatten)]
    profile: ProfileName,
    #[command(flatten)]
    run: Run,
}

#[derive(clap::Args)]
pub struct BuildArgs {
    /// Ninja's targets [default: all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    fresh: Fresh,
    #[command(flatten)]
    choose: Choose,
    #[command(flatten)]
    profile: ProfileName,
    #[command(flatten)]
    run: Run,
}

#[derive(clap::Args)]
pub struct DistArgs {
    #[command(flatten)]
    fresh: Fresh,
    #[command(flatten)]
    choose: Choose,
    #[command(flatten)]
    run: Run,
}

pub fn configure(ctx: &Context, args: &ConfigureArgs) -> Outcome {
    let (resolver, target) = args.choose.resolve(ctx)?;
    let profile = args.profile.profile.as_deref();
    let mut project = Project::to_build(ctx, &resolver, &target, profile)?;
    if profile.is_none() {
        project.pin(resolver.pin_flags_and_variables(&target)?);
    }
    project.main.refresh = args.fresh.or(Refresh::Always);
    project.main.extra = args.extra.clone();
    let session = Session::new(ctx, &args.run)?;
    session.prepare(&project, Need::Nothing, Need::UpToDate)?;
    finish(&session, &project)
}

pub fn build(ctx: &Context, args: &BuildArgs) -> Outcome {
    let (resolver, target) = args.choose.resolve(ctx)?;
    let profile = args.profile.profile.as_deref();
    let mut project = Project::to_build(ctx, &resolver, &target, profile)?;
    if profile.is_none() {
        project.pin(resolver.pin_flags(&target)?);
    }
    project.main.refresh = args.fresh.or(Refresh::IfStale);
    let session = Session::new(ctx, &args.run)?;
    let prepared = session.prepare(&project, dxc_need(&args.targets), Need::UpToDate)?;
    session.build(&project.main, &prepared, &args.targets)?;
    finish(&session, &project)
}

/// Only tests run DXC, so `hd build FileCheck` does not wait for one.
pub fn dxc_need(targets: &[String]) -> Need {
    let tests = |target: &String| {
        target.starts_with("check-hlsl")
            || ["check-all", "hlsl-test-depends"].contains(&target.as_str())
    };
    match targets {
        [] => Need::Present,
        _ if targets.iter().any(tests) => Need::UpToDate,
        _ => Need::Nothing,
    }
}

fn finish(session: &Session, project: &Project) -> Outcome {
    let result = json!({ "build_dir": project.main.tree.dir() });
    session.ctx.out.finish(&session.runner, result, String::new)
}

pub fn dist(ctx: &Context, args: &DistArgs) -> Outcome {
    let (resolver, target) = args.choose.resolve(ctx)?;
    let shapers: &[Key] = match target.kind() {
        Kind::Llvm => &[Key::Offload, Key::BuildType, Key::DistPrefix],
        Kind::Offload => &[Key::Llvm, Key::BuildType, Key::DistPrefix],
        _ => {
            let failure = Failure::refused(
                "target",
                format!("{} has no LLVM distribution", target.name()),
            );
            return Err(failure.hint("name an llvm or offload worktree with --in"));
        }
    };
    // Resolved though not pinned, so that a mistyped spec is still refused.
    resolver.pin_flags(&target)?;
    for key in args
        .choose
        .flags()
        .keys()
        .filter(|key| !shapers.contains(key))
    {
        ctx.out
            .warn(format!("--{key} has no effect on a distribution"));
    }
    let mut llvm = Llvm::resolve(ctx, &resolver, &target)?;
    match &mut llvm {
        Llvm::Own { job, .. } => {
            job.refresh = args.fresh.or(Refresh::IfStale);
            let typed = resolver
                .build_type(&target)?
                .filter(|chosen| matches!(chosen.source, Source::Flag | Source::Env));
            job.chosen_build_type = typed.or(job.chosen_build_type.take());
        }
        Llvm::Outside { prefix, .. } => {
            let failure = Failure::refused(
                "prefix",
                format!("{prefix} is an outside prefix, which hd only reads"),
            );
            return Err(failure.suggest("to build a worktree's own distribution, name it with --llvm, or forget a pinned prefix", "hd unlink dist-prefix"));
        }
        Llvm::System(_) if args.fresh.fresh || args.choose.build_type.is_some() => {
            return Err(Failure::refused(
                "usage",
                "an installed LLVM is not built, so --fresh and --build-type have no effect",
            ));
        }
        Llvm::System(_) => {}
    }
    let session = Session::new(ctx, &args.run)?;
    session.provide_llvm(&llvm, Need::UpToDate, false)?;
    let prefix = llvm.prefix();
    ctx.out
        .finish(&session.runner, json!({ "prefix": prefix }), || {
            format!("the distribution in {prefix} is up to date")
        })
}

//! `hd configure`, `hd build` and `hd dist`.

use hlsl_engine::{BuildFlags, BuildRequest, Target};
use serde_json::json;

use crate::args::{BuildOptions, Choose, ProfileName, RunFlags};
use crate::{Context, Outcome};

#[derive(clap::Args, Clone)]
pub struct Fresh {
    /// Remove the build tree first; for a distribution, only build-dist
    #[arg(long)]
    fresh: bool,
}

impl Fresh {
    fn request(&self, parts: (Target, BuildFlags)) -> BuildRequest {
        let mut request = BuildRequest::default();
        (request.target, request.flags) = parts;
        request.fresh = self.fresh;
        request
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
    build: BuildOptions,
}

#[derive(clap::Args)]
pub struct BuildArgs {
    /// Ninja's targets [default: all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    fresh: Fresh,
    #[command(flatten)]
    build: BuildOptions,
}

#[derive(clap::Args)]
pub struct DistArgs {
    /// Compile it in a tree of its own, and not in the worktree's
    #[arg(long)]
    separate: bool,
    #[command(flatten)]
    fresh: Fresh,
    #[command(flatten)]
    choose: Choose,
    #[command(flatten)]
    run: RunFlags,
}

pub fn configure(ctx: &Context, args: &ConfigureArgs) -> Outcome {
    let request = args.fresh.request(args.build.parts());
    let plan = ctx.engine.plan_configure(&request, &args.extra)?;
    ctx.carry_out(plan, args.build.run.dry, |dir| {
        ctx.out.result(json!({ "build_dir": dir }), String::new)
    })
}

pub fn build(ctx: &Context, args: &BuildArgs) -> Outcome {
    let request = args.fresh.request(args.build.parts());
    let plan = ctx.engine.plan_build(&request, &args.targets)?;
    ctx.carry_out(plan, args.build.run.dry, |dir| {
        ctx.out.result(json!({ "build_dir": dir }), String::new)
    })
}

pub fn dist(ctx: &Context, args: &DistArgs) -> Outcome {
    let target = args.choose.target(&ProfileName::default());
    let mut request = args.fresh.request((target, args.run.flags()));
    request.separate = args.separate;
    ctx.carry_out(ctx.engine.plan_dist(&request)?, args.run.dry, |prefix| {
        let text = format!("the distribution in {prefix} is up to date");
        ctx.out.result(json!({ "prefix": prefix }), || text)
    })
}

//! `hd test` and `hd lit`.

use hlsl_build::lit::Options;
use hlsl_resolve::Resolver;

use crate::args::{Choose, ProfileName, Run};
use crate::commands::runs::{self, Judge, JudgeArgs};
use crate::commands::vulkan::TestDriver;
use crate::pipeline::{Project, Session, Tests};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct TestArgs {
    /// A suite such as clang-vk, vk or unit [default: all]
    #[arg(value_name = "SUITE")]
    suite: Option<String>,
    /// A test or directory, a name from lit's output, or a --filter pattern
    #[arg(value_name = "SELECTOR")]
    selectors: Vec<String>,
    /// Run the tests that failed when they last ran in this worktree
    #[arg(long, conflicts_with = "selectors")]
    failed: bool,
    #[command(flatten)]
    shared: SharedArgs,
}

#[derive(clap::Args)]
pub struct LitArgs {
    /// Tests or directories, by their source paths
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<String>,
    /// Run the tools as they are
    #[arg(long)]
    no_build: bool,
    #[command(flatten)]
    shared: SharedArgs,
}

#[derive(clap::Args)]
struct SharedArgs {
    /// More arguments for lit, split as a shell would
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    lit_args: Vec<String>,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    choose: Choose,
    #[command(flatten)]
    profile: ProfileName,
    #[command(flatten)]
    run: Run,
}

pub fn test(ctx: &Context, args: &TestArgs) -> Outcome {
    let (resolver, target) = args.shared.choose.resolve(ctx)?;
    let project = Project::to_test(
        ctx,
        &resolver,
        &target,
        args.shared.profile.profile.as_deref(),
    )?;
    let words: Vec<_> = args.suite.iter().chain(&args.selectors).cloned().collect();
    let mut tests = Tests::of_words(ctx, &project, &words)?;
    if args.failed {
        tests = runs::last_failures(ctx, &project, &tests)?;
    }
    run(ctx, &args.shared, &resolver, project, tests, true)
}

pub fn lit(ctx: &Context, args: &LitArgs) -> Outcome {
    let (resolver, target) = args.shared.choose.resolve(ctx)?;
    let (project, tests) = Tests::of_paths(
        ctx,
        &resolver,
        &target,
        args.shared.profile.profile.as_deref(),
        &args.paths,
    )?;
    run(ctx, &args.shared, &resolver, project, tests, !args.no_build)
}

fn run(
    ctx: &Context,
    args: &SharedArgs,
    resolver: &Resolver,
    mut project: Project,
    tests: Tests,
    build: bool,
) -> Outcome {
    if args.profile.profile.is_none() {
        project.pin(resolver.pin_flags(&project.target)?);
    }
    let options = Options::new(&args.lit_args, &ctx.env, &ctx.cwd)?;
    let is_umbrella = matches!(&tests, Tests::Offload { suites, selection } if suites.is_empty() && selection.is_everything());
    let judge = Judge::new(ctx, &args.judge, is_umbrella)?;
    let mut driver = TestDriver::start(ctx, args.run.vk_driver.as_deref(), &tests, args.run.dry)?;
    let session = Session::new(ctx, &args.run)?;
    let ready = session.get_ready(&project, tests, options, build)?;
    let Some(recorded) = runs::run_recorded(&session, &project, &ready, &mut driver)? else {
        return ctx.out.finish(&session.runner, (), String::new);
    };
    drop(ready);
    let outcome = judge.conclude(ctx, recorded);
    driver.remind(ctx);
    runs::prune(&session);
    outcome
}

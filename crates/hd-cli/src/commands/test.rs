//! `hd test` and `hd lit`.

use hlsl_engine::{TestRequest, Tests};

use crate::args::BuildOptions;
use crate::commands::runs::{self, Format};
use crate::{Context, Outcome};

const RECORDED: &str = "Recorded runs";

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
    /// Run spirv-val on passing tests too, under Vulkan's validation layer
    #[arg(long)]
    validate: bool,
    /// Name this run, which keeps it
    #[arg(long, value_name = "NAME", help_heading = RECORDED)]
    save: Option<String>,
    /// Succeed unless a test fails that did not fail in RUN
    #[arg(long, value_name = "RUN", help_heading = RECORDED, group = "earlier")]
    baseline: Option<String>,
    /// The same, against a run of each checkout's merge base with REF
    #[arg(long, value_name = "REF", help_heading = RECORDED, group = "earlier")]
    against: Option<String>,
    /// With either, markdown gives a comment for a pull request
    #[arg(long, value_name = "FORMAT", help_heading = RECORDED, requires = "earlier")]
    format: Option<Format>,
    #[command(flatten)]
    build: BuildOptions,
}

pub fn test(ctx: &Context, args: &TestArgs) -> Outcome {
    let mut request = TestRequest::default();
    request.tests = match args.failed {
        true => Tests::Failed(args.suite.clone()),
        false => Tests::Words(args.suite.iter().chain(&args.selectors).cloned().collect()),
    };
    run(ctx, &args.shared, request)
}

pub fn lit(ctx: &Context, args: &LitArgs) -> Outcome {
    let mut request = TestRequest::default();
    (request.tests, request.no_build) = (Tests::Paths(args.paths.clone()), args.no_build);
    run(ctx, &args.shared, request)
}

fn run(ctx: &Context, args: &SharedArgs, mut request: TestRequest) -> Outcome {
    (request.target, request.flags) = args.build.parts();
    (request.save, request.baseline) = (args.save.clone(), args.baseline.clone());
    request.against = args.against.clone();
    (request.lit_args, request.validate) = (args.lit_args.clone(), args.validate);
    ctx.carry_out(
        ctx.engine.plan_test(&request)?,
        args.build.run.dry,
        |outcome| runs::conclude(ctx, &request, &outcome, args.format.unwrap_or(Format::Text)),
    )
}

//! `hd compare`.

use hlsl_engine::{CompareOutcome, CompareRequest};

use super::{Format, conclusion, table, wording};
use crate::args::BuildOptions;
use crate::{Context, Outcome};

/// The options that mean nothing when no test is run.
const FOR_RUNNING: &str = "suites drivers lit_args spec llvm dxc offload golden dist_prefix mode \
                           build_type build_dir jobs no_auto vk_driver dry_run profile";

#[derive(clap::Args)]
pub struct Args {
    /// A test or directory, a name from lit's output, or a pattern
    #[arg(value_name = "SELECTOR")]
    selectors: Vec<String>,
    /// The suites to run, such as vk,clang-vk [default: all]
    #[arg(long, value_name = "SUITES", value_delimiter = ',')]
    suites: Vec<String>,
    /// The Vulkan drivers to run them on, such as lavapipe,radeon
    #[arg(long, value_name = "DRIVERS", value_delimiter = ',')]
    #[arg(conflicts_with = "vk_driver")]
    drivers: Vec<String>,
    /// Run nothing, and join these instead
    #[arg(long, value_name = "RUNS", value_delimiter = ',')]
    #[arg(conflicts_with_all = FOR_RUNNING.split(' '))]
    runs: Vec<String>,
    /// Show the rows that agree too
    #[arg(long)]
    all: bool,
    /// How to write the table
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// More arguments for lit, split as a shell would
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    lit_args: Vec<String>,
    #[command(flatten)]
    build: BuildOptions,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    if !args.runs.is_empty() {
        let outcome = ctx.engine.compare_runs(&args.runs, &args.selectors)?;
        return show(ctx, args, &outcome);
    }
    let mut request = CompareRequest::default();
    (request.target, request.flags) = args.build.parts();
    (request.suites, request.drivers) = (args.suites.clone(), args.drivers.clone());
    (request.selectors, request.lit_args) = (args.selectors.clone(), args.lit_args.clone());
    let plan = ctx.engine.plan_compare(&request)?;
    ctx.carry_out(plan, args.build.run.dry, |outcome| {
        show(ctx, args, &outcome)
    })
}

fn show(ctx: &Context, args: &Args, outcome: &CompareOutcome) -> Outcome {
    conclusion::remind_of_lavapipe(ctx, outcome.failed_on_lavapipe);
    let comparison = outcome.table();
    let mut rows = Vec::from_iter(comparison.rows());
    rows.retain(|row| args.all || row.disagrees());
    let markdown = (args.format == Format::Markdown).then(|| comparison.to_markdown(&rows));
    let json = ctx.out.is_json().then(|| {
        let mut json = table::json(&comparison, &rows);
        json["runs"] = outcome.runs.iter().map(wording::label_json).collect();
        json["markdown"] = markdown.clone().into();
        json
    });
    ctx.out.result(json, || {
        markdown.unwrap_or_else(|| table::text(&comparison, &rows))
    })?;
    conclusion::status(&outcome.verdict)
}

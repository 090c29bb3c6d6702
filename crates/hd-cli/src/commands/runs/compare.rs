//! `hd compare`: gets the runs, by making them or looking them up.

use hlsl_build::lit::Options;
use hlsl_triage::Comparison;

use super::lookup::Found;
use super::record::{prune, run_recorded};
use super::table;
use crate::args::{Choose, Run};
use crate::commands::vulkan::TestDriver;
use crate::pipeline::{Project, Session, Tests};
use crate::{Context, Failure, Outcome, signals};

/// The options that mean nothing when no test is run.
const FOR_RUNNING: [&str; 17] = [
    "suites",
    "drivers",
    "lit_args",
    "spec",
    "llvm",
    "dxc",
    "offload",
    "golden",
    "dist_prefix",
    "mode",
    "build_type",
    "build_dir",
    "jobs",
    "no_auto",
    "vk_driver",
    "dry_run",
    "profile",
];

#[derive(clap::Args)]
pub struct Args {
    /// A test or directory, a name from lit's output, or a pattern
    #[arg(value_name = "SELECTOR")]
    selectors: Vec<String>,
    /// The suites to run, such as vk,clang-vk [default: all]
    #[arg(long, value_name = "SUITES", value_delimiter = ',')]
    suites: Vec<String>,
    /// The Vulkan drivers to run them on, such as lavapipe,radeon
    #[arg(
        long,
        value_name = "DRIVERS",
        value_delimiter = ',',
        conflicts_with = "vk_driver"
    )]
    drivers: Vec<String>,
    /// Run nothing, and join these instead
    #[arg(long, value_name = "RUNS", value_delimiter = ',', conflicts_with_all = FOR_RUNNING)]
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
    choose: Choose,
    #[command(flatten)]
    profile: crate::args::ProfileName,
    #[command(flatten)]
    run: Run,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    if !args.runs.is_empty() {
        return show(ctx, args, &look_up(ctx, args)?);
    }
    let session = Session::new(ctx, &args.run)?;
    let runs = make(&session, args)?;
    if session.runner.rehearsed().is_some() {
        return ctx.out.finish(&session.runner, (), String::new);
    }
    prune(&session);
    show(ctx, args, &runs)
}

fn look_up(ctx: &Context, args: &Args) -> Result<Vec<Found>, Failure> {
    let runs = args.runs.iter().map(|word| Found::lookup(ctx, word));
    let mut runs = runs.collect::<Result<Vec<_>, _>>()?;
    if args.selectors.is_empty() {
        return Ok(runs);
    }
    let mut names = std::collections::HashSet::new();
    for selector in &args.selectors {
        let mut tests = runs
            .iter()
            .flat_map(|found| found.report.search(selector))
            .peekable();
        if tests.peek().is_none() {
            return Err(Failure::refused(
                "selector",
                format!("none of the runs has a test `{selector}`"),
            ));
        }
        names.extend(tests.map(|test| test.name().to_owned()));
    }
    for found in &mut runs {
        let selected = found
            .report
            .tests()
            .iter()
            .filter(|test| names.contains(test.name()));
        found.report = selected.cloned().collect();
    }
    Ok(runs)
}

/// One run for each driver, of all the suites. Nothing is pinned.
fn make(session: &Session, args: &Args) -> Result<Vec<Found>, Failure> {
    let ctx = session.ctx;
    let drivers: Vec<_> = match &args.drivers[..] {
        [] => vec![args.run.vk_driver.as_deref()],
        named => named.iter().map(|name| Some(name.as_str())).collect(),
    };
    if args.suites.len() == 1 && drivers.len() == 1 {
        return Err(too_few_columns());
    }
    let (resolver, target) = args.choose.resolve(ctx)?;
    let project = Project::to_test(ctx, &resolver, &target, args.profile.profile.as_deref())?;
    let tests = match Tests::of_suites(ctx, &project, args.suites.clone(), &args.selectors)? {
        Tests::Offload { suites, selection } => Tests::Offload {
            suites,
            selection: selection.in_any_suite(),
        },
        paths => paths,
    };
    let options = Options::new(&args.lit_args, &ctx.env, &ctx.cwd)?;
    let start = |flag| Ok((flag, TestDriver::start(ctx, flag, &tests, args.run.dry)?));
    let drivers: Vec<_> = drivers
        .into_iter()
        .map(start)
        .collect::<Result<_, Failure>>()?;
    let ready = session.get_ready(&project, tests, options, true)?;
    let mut runs = Vec::new();
    for (flag, mut driver) in drivers {
        let Some(recorded) = run_recorded(session, &project, &ready, &mut driver)? else {
            continue;
        };
        driver.remind(ctx);
        match recorded.completeness {
            Err(failure) if failure.kind == "selector" || signals::received().is_some() => {
                return Err(failure);
            }
            // One broken driver should not cost the others their columns.
            Err(failure) => ctx.out.warn(failure.message),
            Ok(()) => {}
        }
        let driver = recorded
            .run
            .as_ref()
            .and_then(|run| run.setup().driver.as_deref())
            .or(flag);
        let id = recorded.run.as_ref().map(|run| format!("run {}", run.id()));
        let label = driver
            .into_iter()
            .chain(id.as_deref())
            .collect::<Vec<_>>()
            .join(", ");
        runs.push(Found {
            label,
            run: recorded.run,
            report: recorded.report,
        });
    }
    Ok(runs)
}

fn show(ctx: &Context, args: &Args, runs: &[Found]) -> Outcome {
    let comparison = Comparison::of(
        runs.iter()
            .map(|found| (found.label.as_str(), &found.report, found.setup())),
    );
    let gap = runs.iter().find_map(|found| {
        let is_empty = found.report.executed() == 0;
        found
            .incompleteness()
            .or(is_empty.then(|| format!("{} executed no test", found.label)))
    });
    if gap.is_none() && comparison.columns().len() < 2 {
        return Err(too_few_columns());
    }
    let rows: Vec<_> = comparison
        .rows()
        .iter()
        .filter(|row| args.all || row.disagrees())
        .collect();
    let markdown = (args.format == Format::Markdown).then(|| comparison.to_markdown(&rows));
    let json = ctx.out.is_json().then(|| {
        let mut json = table::json(&comparison, &rows);
        json["runs"] = runs.iter().map(Found::json).collect();
        json["markdown"] = markdown.clone().into();
        json
    });
    ctx.out.result(json, || {
        markdown.unwrap_or_else(|| table::text(&comparison, &rows))
    })?;
    match gap {
        Some(why) => Err(Failure::failed(
            "inconclusive",
            format!("the table has gaps: {why}"),
        )),
        None if runs
            .iter()
            .any(|found| found.report.failures().next().is_some()) =>
        {
            Err(Failure::reported("tests"))
        }
        None => Ok(()),
    }
}

fn too_few_columns() -> Failure {
    let failure = Failure::refused("usage", "one suite on one driver leaves nothing to compare");
    failure.hint("name two or more --suites, --drivers or --runs")
}

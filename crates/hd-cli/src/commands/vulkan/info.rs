//! `hd vk-info`.

use std::collections::BTreeMap;

use hlsl_vk::{Device, Probe, ProbeStatus, Selection, Source};
use serde::Serialize;
use serde_json::json;

use super::choice::{Chosen, applied, select};
use super::{explain, probing};
use crate::output::{BAD, BOLD, DIM, columns, shell_line};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Print the variables for a POSIX shell or .envrc, and load no driver
    #[arg(long)]
    export: bool,
    /// Show this driver instead of the chosen one
    #[arg(long, value_name = "DRIVER")]
    vk_driver: Option<String>,
}

#[derive(Serialize)]
struct Info<'a> {
    #[serde(flatten)]
    chosen: Chosen<'a>,
    probe: ProbeStatus,
    loader_version: Option<&'a str>,
    /// The one that the suite takes.
    device: Option<&'a Device>,
    devices: &'a [Device],
    problem: Option<&'a str>,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let selection = select(ctx, args.vk_driver.as_deref())?;
    if *selection.source() == Source::DefaultMissing {
        ctx.out.note(explain::NO_LAVAPIPE);
    }
    if args.export {
        return export(ctx, &selection);
    }
    let prober = probing::prober(ctx)?;
    let probe = prober.probe(&applied(ctx, &selection))?;
    let device = probe.suite_device(&ctx.env);
    let failure = match (probe.status(), device) {
        (_, Some(_)) => None,
        (ProbeStatus::Ok, None) => Some(no_device_matches()),
        _ => Some(explain::diagnose(ctx, &prober, &selection, &probe)),
    };
    let info = Info {
        chosen: Chosen::from(&selection),
        probe: probe.status(),
        loader_version: probe.loader_version(),
        device,
        devices: probe.devices(),
        problem: failure.as_ref().map(|failure| failure.message.as_str()),
    };
    ctx.out.result(info, || text(ctx, &selection, &probe))?;
    failure.map_or(Ok(()), Err)
}

pub fn no_device_matches() -> Failure {
    Failure::failed(
        "vulkan",
        "no Vulkan device's name matches OFFLOADTEST_GPU_NAME",
    )
    .suggest(
        "let the suite take the first device",
        "unset OFFLOADTEST_GPU_NAME",
    )
}

fn export(ctx: &Context, selection: &Selection) -> Outcome {
    let variables = selection.exports();
    let result = json!({ "variables": BTreeMap::from_iter(variables.clone()) });
    ctx.out.result(result, || {
        let line = |(name, value): (&str, Option<&str>)| match value {
            Some(value) => format!("export {name}={}\n", shell_line([value])),
            None => format!("unset {name}\n"),
        };
        variables.into_iter().map(line).collect()
    })
}

fn text(ctx: &Context, selection: &Selection, probe: &Probe) -> String {
    let mut rows = Vec::new();
    let mut row = |label: &str, value: String| rows.push(vec![label.into(), value]);
    row("choice", format!("{BOLD}{}{BOLD:#}", selection.name()));
    row("from", ctx.out.shorten(explain::origin(selection.source())));
    if let Some(driver) = selection.driver() {
        row("manifest", driver.manifest().to_string());
    }
    if let Some(version) = probe.loader_version() {
        row("loader", version.into());
    }
    if probe.devices().is_empty() {
        row("probe", format!("{BAD}{}{BAD:#}", probe.status()));
    }
    let taken = probe
        .suite_device(&ctx.env)
        .filter(|_| probe.devices().len() > 1);
    for device in probe.devices() {
        let mark = match taken.is_some_and(|taken| std::ptr::eq(taken, device)) {
            true => format!("  {DIM}the suite takes this one{DIM:#}"),
            false => String::new(),
        };
        row("device", format!("{}{mark}", device.name));
        row(
            "  driver",
            format!("{}, {}", device.driver, device.driver_version),
        );
        row("  API", device.api_version.clone());
    }
    columns(&rows)
}

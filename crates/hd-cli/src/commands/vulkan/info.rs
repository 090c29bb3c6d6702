//! `hd vk-info`.

use std::collections::BTreeMap;

use hlsl_engine::describe_source;
use hlsl_vk::{Driver, Probe, Selection, Source};
use serde_json::{Value, json};

use crate::output::{BAD, BOLD, DIM, Shell, columns};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Print the variables for a POSIX shell or .envrc, and show no device
    #[arg(long)]
    export: bool,
    /// Show this driver instead of the chosen one
    #[arg(long, value_name = "DRIVER")]
    vk_driver: Option<String>,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let selection = ctx.engine.driver(args.vk_driver.as_deref())?;
    if args.export {
        return export(ctx, &selection);
    }
    let (probe, fault) = ctx.engine.probe_driver(&selection)?;
    let mut json = selection_json(&selection);
    json["probe"] = json!(probe.status());
    json["loader_version"] = json!(probe.loader_version());
    json["device"] = json!(probe.suite_device(&ctx.env));
    json["devices"] = json!(probe.devices());
    let passed_over = selection.passed_over().iter().map(|driver| {
        let problem = driver.problem().map(ToString::to_string);
        json!({ "manifest": driver.manifest(), "problem": problem })
    });
    json["passed_over"] = passed_over.collect();
    json["problem"] = json!(fault.as_ref().map(ToString::to_string));
    ctx.out.result(json, || text(ctx, &selection, &probe))?;
    Ok(fault.map_or(Ok(()), Err)?)
}

pub fn selection_json(selection: &Selection) -> Value {
    let source = match selection.source() {
        Source::Flag => "flag",
        Source::Env(name) => name,
        Source::File(_) => ".env",
        Source::DefaultMissing => "fallback",
        _ => "default",
    };
    let manifest = selection.driver().map(Driver::manifest);
    json!({ "name": selection.name(), "manifest": manifest, "source": source })
}

fn export(ctx: &Context, selection: &Selection) -> Outcome {
    let variables = selection.exports();
    let result = json!({ "variables": BTreeMap::from_iter(variables.clone()) });
    ctx.out.result(result, || {
        let line = |(name, value): (&str, Option<&str>)| match value {
            Some(value) => Shell::Posix.export(name, value) + "\n",
            None => Shell::Posix.unset([name]) + "\n",
        };
        variables.into_iter().map(line).collect()
    })
}

fn text(ctx: &Context, selection: &Selection, probe: &Probe) -> String {
    let mut rows = Vec::new();
    let mut row = |label: &str, value: String| rows.push(vec![label.into(), value]);
    row("choice", format!("{BOLD}{}{BOLD:#}", selection.name()));
    row("from", ctx.out.shorten(describe_source(selection.source())));
    if let Some(driver) = selection.driver() {
        row("manifest", driver.manifest().to_string());
    }
    if let Some(version) = probe.loader_version() {
        row("loader", version.into());
    }
    if probe.devices().is_empty() {
        row("probe", format!("{BAD}{}{BAD:#}", probe.status()));
    }
    let taken = (probe.suite_device(&ctx.env)).filter(|_| probe.devices().len() > 1);
    for device in probe.devices() {
        let mark = match taken.is_some_and(|taken| std::ptr::eq(taken, device)) {
            true => format!("  {DIM}the suite takes this one{DIM:#}"),
            false => String::new(),
        };
        row("device", format!("{}{mark}", device.name));
        let driver = format!("{}, {}", device.driver, device.driver_version);
        row("  driver", driver);
        row("  API", device.api_version.clone());
    }
    columns(&rows)
}

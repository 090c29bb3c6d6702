//! `hd vk-list`.

use hlsl_engine::DriverStatus;
use hlsl_vk::{ProbeStatus, Selection};
use serde_json::{Value, json};

use super::info::selection_json;
use crate::output::{BAD, DIM, GOOD, WARN, columns, paragraph};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Load each driver alone in a child process, and say how that went
    #[arg(long)]
    probe: bool,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let list = match args.probe {
        true => ctx.engine.probe_drivers()?,
        false => ctx.engine.drivers(),
    };
    let (selection, drivers) = (list.selection.as_ref(), list.drivers.iter());
    let is_selected = |it: &DriverStatus| selection.and_then(Selection::driver) == Some(&it.driver);
    let entries = Value::from_iter(drivers.clone().map(|it| entry(it, is_selected(it))));
    let json = json!({ "drivers": entries, "selected": selection.map(selection_json) });
    ctx.out.result(json, || {
        let everything = match list.drivers.is_empty() {
            true => "whatever the loader finds; hd finds no driver",
            false => "every driver that the loader finds",
        };
        let system = marked("system", selection.is_some_and(|it| it.name() == "system"));
        let mut rows = Vec::from_iter(drivers.clone().map(|it| row(it, is_selected(it))));
        rows.push(vec![system, format!("{DIM}{everything}{DIM:#}")]);
        let mut remarks = drivers.map(|it| remarks(it, is_selected(it)));
        let with_remarks = |line| format!("{line}\n{}", remarks.next().unwrap_or_default());
        columns(&rows).lines().map(with_remarks).collect()
    })
}

fn entry(status: &DriverStatus, is_selected: bool) -> Value {
    let mut json = json!({
        "name": status.driver.name(),
        "manifest": status.driver.manifest(),
        "library": status.driver.library(),
        "problem": status.driver.problem().map(ToString::to_string),
        "selected": is_selected,
        "shadowed": status.is_shadowed,
    });
    if let Some(probe) = &status.probe {
        (json["probe"], json["detail"]) = (json!(probe.status()), json!(probe.detail()));
        json["devices"] = json!(probe.devices());
    }
    json
}

fn row(DriverStatus { driver, probe, .. }: &DriverStatus, is_selected: bool) -> Vec<String> {
    let mut row = vec![marked(driver.name(), is_selected)];
    row.extend(probe.as_ref().map(|probe| match probe.status() {
        it @ ProbeStatus::Ok => format!("{GOOD}{it}{GOOD:#}"),
        it @ ProbeStatus::NoDevice => format!("{DIM}{it}{DIM:#}"),
        it => format!("{BAD}{it}{BAD:#}"),
    }));
    row.push(driver.manifest().to_string());
    row
}

fn remarks(status: &DriverStatus, is_selected: bool) -> String {
    if let Some(problem) = status.driver.problem() {
        return paragraph(WARN, "    !", &problem.to_string());
    }
    let mut text = String::new();
    if let Some(probe) = &status.probe {
        text.extend(probe.detail().map(|detail| paragraph(BAD, "    !", detail)));
        for device in probe.devices() {
            text += &format!("      {}, Vulkan {}\n", device.name, device.api_version);
        }
    }
    if status.is_shadowed && !is_selected {
        text += &format!("      {DIM}another has this name; choose it by its path{DIM:#}\n");
    }
    text
}

fn marked(name: &str, is_selected: bool) -> String {
    match is_selected {
        true => format!("{GOOD}* {name}{GOOD:#}"),
        false => format!("  {name}"),
    }
}

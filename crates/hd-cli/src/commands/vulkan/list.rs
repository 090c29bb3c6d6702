//! `hd vk-list`.

use camino::Utf8Path;
use hlsl_vk::{Device, Driver, Drivers, Probe, ProbeStatus, Selection, Source};
use serde::Serialize;
use serde_json::json;

use super::choice::{Chosen, select};
use super::{explain, probing};
use crate::output::{BAD, DIM, GOOD, WARN, columns, paragraph};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Load each driver alone in a child process, and say how that went
    #[arg(long)]
    probe: bool,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    manifest: &'a Utf8Path,
    library: Option<&'a Utf8Path>,
    problem: Option<String>,
    selected: bool,
    /// An earlier manifest has its name, so only its path chooses it.
    shadowed: bool,
    #[serde(flatten)]
    probed: Option<Probed<'a>>,
}

#[derive(Serialize)]
struct Probed<'a> {
    probe: ProbeStatus,
    detail: Option<&'a str>,
    devices: &'a [Device],
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    // This is where a broken choice sends people, so it must not stop the list.
    let selection = select(ctx, None);
    let selection = (selection.inspect_err(|failure| ctx.out.warn(&failure.message))).ok();
    if selection.as_ref().map(Selection::source) == Some(&Source::DefaultMissing) {
        ctx.out.note(explain::NO_LAVAPIPE);
    }
    let chosen = selection.as_ref().and_then(Selection::driver);
    let found = Drivers::discover(&ctx.env);
    let mut drivers = found.all().to_vec();
    drivers.extend(chosen.filter(|chosen| !drivers.contains(chosen)).cloned());
    let probes = match args.probe {
        true => probing::prober(ctx)?.probe_each(&drivers, &ctx.env)?,
        false => Vec::new(),
    };
    let entry = |(index, driver)| Entry::new(driver, probes.get(index), chosen, &found);
    let entries = Vec::from_iter(drivers.iter().enumerate().map(entry));
    let result = json!({ "drivers": entries, "selected": selection.as_ref().map(Chosen::from) });
    ctx.out.result(result, || {
        let is_system = selection.as_ref().is_some_and(|it| it.name() == "system");
        text(&entries, is_system)
    })
}

impl<'a> Entry<'a> {
    fn new(
        driver: &'a Driver,
        probe: Option<&'a Probe>,
        chosen: Option<&Driver>,
        found: &Drivers,
    ) -> Self {
        Self {
            name: driver.name(),
            manifest: driver.manifest(),
            library: driver.library(),
            problem: driver.problem().map(ToString::to_string),
            selected: chosen == Some(driver),
            shadowed: found
                .find(driver.name())
                .is_some_and(|first| first != driver),
            probed: probe.map(|probe| Probed {
                probe: probe.status(),
                detail: probe.detail(),
                devices: probe.devices(),
            }),
        }
    }

    fn row(&self) -> Vec<String> {
        let status = self.probed.as_ref().map(|Probed { probe, .. }| {
            let style = match probe {
                ProbeStatus::Ok => GOOD,
                ProbeStatus::NoDevice => DIM,
                _ => BAD,
            };
            format!("{style}{probe}{style:#}")
        });
        let cells = [
            Some(marked(self.name, self.selected)),
            status,
            Some(self.manifest.to_string()),
        ];
        cells.into_iter().flatten().collect()
    }

    fn remarks(&self) -> String {
        if let Some(problem) = &self.problem {
            return paragraph(WARN, "    !", problem);
        }
        let mut text = String::new();
        if let Some(probed) = &self.probed {
            text.extend(probed.detail.map(|detail| paragraph(BAD, "    !", detail)));
            text.extend(
                probed.devices.iter().map(|device| {
                    format!("      {}, Vulkan {}\n", device.name, device.api_version)
                }),
            );
        }
        if self.shadowed && !self.selected {
            text += &format!("      {DIM}another has this name; choose it by its path{DIM:#}\n");
        }
        text
    }
}

fn text(entries: &[Entry], is_system: bool) -> String {
    let mut rows = Vec::from_iter(entries.iter().map(Entry::row));
    let everything = match entries {
        [] => "whatever the loader finds; hd finds no driver",
        _ => "every driver that the loader finds",
    };
    rows.push(vec![
        marked("system", is_system),
        format!("{DIM}{everything}{DIM:#}"),
    ]);
    let mut remarks = entries.iter().map(Entry::remarks);
    let lines = columns(&rows);
    let with_remarks = |line| format!("{line}\n{}", remarks.next().unwrap_or_default());
    lines.lines().map(with_remarks).collect()
}

fn marked(name: &str, is_selected: bool) -> String {
    match is_selected {
        true => format!("{GOOD}* {name}{GOOD:#}"),
        false => format!("  {name}"),
    }
}

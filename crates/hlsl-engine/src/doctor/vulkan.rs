//! The loader, the chosen driver, and the others.

use hlsl_vk::{Driver, Drivers, Probe, ProbeStatus, Problem, Selection, Source};

use super::check::{Check, CheckStatus};
use super::install::Package;
use crate::context::Context;
use crate::vulkan::{NO_LAVAPIPE, applied, describe_probe, diagnose, prober, select};
use crate::{Result, Shell};

/// Windows and macOS have another API for the suite to test with.
pub(crate) const WITHOUT_VULKAN: CheckStatus = match cfg!(any(windows, target_os = "macos")) {
    true => CheckStatus::Warning,
    false => CheckStatus::Error,
};

const LOADER: &str = "vk-loader";
const CHOSEN: &str = "vk-driver";
const OTHERS: &str = "vk-others";

pub(crate) fn checks(ctx: &Context, flag: Option<&str>) -> Vec<Check> {
    probe_all(ctx, flag).unwrap_or_else(|error| vec![Check::of_error(CHOSEN, error)])
}

fn probe_all(ctx: &Context, flag: Option<&str>) -> Result<Vec<Check>> {
    let (env, prober) = (&ctx.env, prober(ctx)?);
    let selection = select(ctx, flag);
    let drivers = Drivers::discover(env);
    let probes = prober.probe_each(drivers.all(), env)?;
    let probe = match &selection {
        Ok(selection) => Some(prober.probe(&applied(ctx, selection))?),
        Err(_) => None,
    };

    let mut checks = Vec::new();
    let all_probes = || probe.iter().chain(&probes);
    if let Some(probe) = all_probes().find(|probe| probe.lacks_loader()) {
        let message = format!("not installed: {}", probe.detail().unwrap_or_default());
        let check = Check::new(WITHOUT_VULKAN, LOADER, message);
        return Ok(vec![check.fix(Package::VULKAN_LOADER.command(env))]);
    }
    let version = all_probes().find_map(Probe::loader_version);
    checks.extend(version.map(|version| Check::ok(LOADER, format!("Vulkan {version}"))));

    let chosen = selection.as_ref().ok().and_then(Selection::driver).cloned();
    checks.extend(match selection {
        Ok(selection) => probe.map(|probe| chosen_driver(ctx, &selection, &probe)),
        Err(error) => Some(Check::of_error(CHOSEN, error)),
    });
    let others = drivers.all().iter().zip(&probes);
    let others = others.filter(|(driver, _)| Some(*driver) != chosen.as_ref());
    checks.extend(others.filter_map(|(driver, probe)| other_driver(driver, probe)));
    Ok(checks)
}

fn chosen_driver(ctx: &Context, selection: &Selection, probe: &Probe) -> Check {
    let is_fallback = *selection.source() == Source::DefaultMissing;
    let install = Package::LAVAPIPE.command(&ctx.env);
    match (probe.suite_device(&ctx.env), probe.status()) {
        (Some(device), _) if is_fallback => {
            Check::warning(CHOSEN, format!("{}: {}", NO_LAVAPIPE, device.name)).fix(install)
        }
        (Some(device), _) => {
            let (driver, name, version) = (selection.name(), &device.name, &device.api_version);
            Check::ok(CHOSEN, format!("{driver}: {name}, Vulkan {version}"))
        }
        (None, status) if is_fallback && status != ProbeStatus::Ok && !status.is_fatal() => {
            let message = format!("{}, and no device answers", NO_LAVAPIPE);
            Check::new(WITHOUT_VULKAN, CHOSEN, message).fix(install)
        }
        _ => Check::of_error(CHOSEN, diagnose(ctx, selection, probe)),
    }
}

/// Distributions install drivers for absent hardware and for other
/// architectures as a matter of course, so those are no finding.
fn other_driver(driver: &Driver, probe: &Probe) -> Option<Check> {
    let manifest = driver.manifest();
    let what = match (driver.problem(), probe.status()) {
        (Some(Problem::OtherArchitecture(_)), _) | (_, ProbeStatus::Ok | ProbeStatus::NoDevice) => {
            return None;
        }
        (Some(problem), _) => format!("cannot be used: {problem}"),
        (None, status) if status.is_fatal() => {
            format!("{}, and so breaks `system`", describe_probe(probe))
        }
        (None, _) => describe_probe(probe),
    };
    let set_aside = Shell::USERS.rename(manifest.as_str(), &format!("{manifest}.off"));
    Some(Check::warning(OTHERS, format!("`{}` {what}", driver.name())).fix(set_aside))
}

//! The loader, the chosen driver, and the others.

use hlsl_bootstrap::Tool;
use hlsl_vk::{Device, Driver, Drivers, Probe, ProbeStatus, Problem, Selection, Source};

use super::check::{Check, CheckStatus};
use super::install::Package;
use crate::context::Context;
use crate::vulkan::{NO_LAVAPIPE, applied, chosen_word, describe_probe, diagnose, prober, select};
use crate::{Result, Shell};

/// Windows and macOS have another API for the suite to test with.
pub(crate) const WITHOUT_VULKAN: CheckStatus = match cfg!(any(windows, target_os = "macos")) {
    true => CheckStatus::Warning,
    false => CheckStatus::Error,
};

const LOADER: &str = "vk-loader";
const CHOSEN: &str = "vk-driver";
const OTHERS: &str = "vk-others";

/// The lavapipes of 22.3 and 25.0 fail the suite's `log2.32.test`, and those of 26.1 and 26.2 pass.
const OLDEST_MESA: u32 = 26;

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
        let check = check.fix(Package::VULKAN_LOADER.command(env));
        let lacks_driver = selection.is_ok_and(|it| *it.source() == Source::DefaultMissing);
        let driver = lacks_driver.then(|| no_lavapipe(ctx, Check::warning(CHOSEN, NO_LAVAPIPE)));
        return Ok([check.or_bootstrap(Tool::Vulkan)]
            .into_iter()
            .chain(driver)
            .collect());
    }
    let version = all_probes().find_map(Probe::loader_version);
    checks.extend(version.map(|version| Check {
        path: ctx.tools.get(Tool::Vulkan).map(|it| it.prefix().into()),
        ..Check::ok(LOADER, format!("Vulkan {version}"))
    }));

    let chosen = selection.as_ref().ok().and_then(Selection::driver).cloned();
    match (selection, probe) {
        (Ok(selection), Some(probe)) => {
            checks.push(chosen_driver(ctx, &selection, &probe));
            // A driver that was named by its path is the user's to choose.
            let is_by_name = *selection.source() == Source::Default || is_chosen_by_name(ctx, flag);
            let device = probe.suite_device(env).filter(|_| is_by_name);
            checks.extend(device.and_then(old_lavapipe));
        }
        (Err(error), _) => {
            let remedy = is_chosen_by_name(ctx, flag).then_some(Tool::Lavapipe);
            checks.push(Check::of_error(CHOSEN, error).or_bootstrap(remedy));
        }
        _ => {}
    }
    let others = drivers.all().iter().zip(&probes);
    let others = others.filter(|(driver, _)| Some(*driver) != chosen.as_ref());
    checks.extend(others.filter_map(|(driver, probe)| other_driver(driver, probe)));
    Ok(checks)
}

fn chosen_driver(ctx: &Context, selection: &Selection, probe: &Probe) -> Check {
    let is_fallback = *selection.source() == Source::DefaultMissing;
    match (probe.suite_device(&ctx.env), probe.status()) {
        (Some(device), _) if is_fallback => no_lavapipe(
            ctx,
            Check::warning(CHOSEN, format!("{}: {}", NO_LAVAPIPE, device.name)),
        ),
        (Some(device), _) => {
            let (driver, name, version) = (selection.name(), &device.name, &device.api_version);
            Check {
                path: selection.driver().map(|it| it.manifest().into()),
                ..Check::ok(CHOSEN, format!("{driver}: {name}, Vulkan {version}"))
            }
        }
        (None, status) if is_fallback && status != ProbeStatus::Ok && !status.is_fatal() => {
            let message = format!("{}, and no device answers", NO_LAVAPIPE);
            no_lavapipe(ctx, Check::new(WITHOUT_VULKAN, CHOSEN, message))
        }
        _ => Check::of_error(CHOSEN, diagnose(ctx, selection, probe)),
    }
}

fn no_lavapipe(ctx: &Context, check: Check) -> Check {
    let install = Package::LAVAPIPE.command(&ctx.env);
    check.fix(install).or_bootstrap(Tool::Lavapipe)
}

/// Whether the choice is the word `lavapipe`, which a bootstrapped one would answer to.
fn is_chosen_by_name(ctx: &Context, flag: Option<&str>) -> bool {
    let word = chosen_word(ctx, flag).unwrap_or_default().to_lowercase();
    word == "lavapipe" || word == "lvp"
}

fn old_lavapipe(device: &Device) -> Option<Check> {
    let version = device.driver_version.strip_prefix("Mesa ")?;
    let version = version.split(' ').next()?;
    let major: u32 = version.split('.').next()?.parse().ok()?;
    let message = format!("the lavapipe of Mesa {version} fails tests that a newer one passes");
    (major < OLDEST_MESA).then(|| Check::warning("lavapipe", message).or_bootstrap(Tool::Lavapipe))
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

//! Words for what goes wrong with a driver, and the way round it.

use hlsl_vk::{Culprit, Drivers, Error, Probe, ProbeStatus, Prober, Selection, Source};

use super::{choice, probing};
use crate::output::shell_line;
use crate::{Context, Failure};

pub const NO_LAVAPIPE: &str =
    "lavapipe, the default Vulkan driver, is not installed, so `system` is used";

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let refusal = |chosen_by: &Source| match chosen_by {
            Source::Flag => Self::refused("driver", &error),
            other => Self::refused("driver", format!("{}: {error}", origin(other))),
        };
        let (failure, chosen_by) = match &error {
            Error::NoSuchDriver {
                chosen_by,
                near,
                available,
                ..
            } => {
                let choices = format!("the choices are {}", available.join(", "));
                (refusal(chosen_by).near(near).hint(choices), chosen_by)
            }
            Error::Unusable { chosen_by, .. } => (refusal(chosen_by), chosen_by),
            Error::Unrecordable { .. } => {
                return Self::refused("driver", error).hint("move the manifest to a plainer path");
            }
            _ => {
                return match error {
                    Error::Fs(error) => error.into(),
                    other => Self::failed("vulkan", other),
                };
            }
        };
        match chosen_by {
            Source::Env(name) => failure.suggest("forget that choice", format!("unset {name}")),
            Source::File(_) => failure.suggest("choose another", "hd vk-use NAME"),
            _ => failure.suggest("list the drivers", "hd vk-list"),
        }
    }
}

/// Where a choice came from.
pub fn origin(source: &Source) -> String {
    match source {
        Source::Flag => "--vk-driver".into(),
        Source::Env(name) => (*name).into(),
        Source::File(path) => path.to_string(),
        Source::DefaultMissing => "the fallback, as lavapipe is not installed".into(),
        _ => "the default".into(),
    }
}

/// How a probe ended, to follow the name of a driver or layer.
pub fn outcome(probe: &Probe) -> String {
    let what = match probe.status() {
        ProbeStatus::Ok => "works",
        ProbeStatus::NoDevice => "has no device on this machine",
        ProbeStatus::Crashed => "crashes while devices are listed",
        ProbeStatus::Hung => "hangs while devices are listed",
        _ => "fails to load",
    };
    probe
        .detail()
        .map_or(what.into(), |detail| format!("{what} ({detail})"))
}

/// Says why no device answered `probe`, which was made under `selection`.
pub fn diagnose(ctx: &Context, prober: &Prober, selection: &Selection, probe: &Probe) -> Failure {
    if probe.lacks_loader() {
        let cause = probe.detail().unwrap_or_default();
        return Failure::failed("vulkan", format!("the Vulkan loader is missing: {cause}"))
            .suggest("see how to install it", "hd doctor");
    }
    let culprits = match prober.find_culprits(&choice::applied(ctx, selection)) {
        Ok(culprits) => culprits,
        Err(error) => return error.into(),
    };
    blame(ctx, selection, &culprits).unwrap_or_else(|| {
        let from = match selection.source() {
            Source::Flag => "the command line".into(),
            other => origin(other),
        };
        let name = selection.name();
        let what = match selection.driver().and_then(|driver| driver.problem()) {
            Some(problem) => format!("cannot be used: {problem}"),
            None => outcome(probe),
        };
        Failure::failed(
            "vulkan",
            format!("the Vulkan driver `{name}`, from {from}, {what}"),
        )
        .suggest("see which drivers work", "hd vk-list --probe")
    })
}

/// Names each culprit, with the command that avoids it.
pub fn blame(ctx: &Context, selection: &Selection, culprits: &[Culprit]) -> Option<Failure> {
    let mut failure = Failure::failed("vulkan", "");
    let (mut lines, mut broken_drivers, mut any_hung) = (Vec::new(), Vec::new(), false);
    for culprit in culprits {
        let (what, manifest, probe) = match culprit {
            Culprit::Driver(driver, probe) => {
                broken_drivers.push(driver);
                (
                    format!("driver `{}`", driver.name()),
                    driver.manifest(),
                    probe,
                )
            }
            Culprit::Layer(layer, probe) => {
                let (manifest, variable) = (layer.manifest(), layer.disable_variable());
                failure = failure.suggest(
                    format!("lit hides {variable} from the tests, so set the layer aside (as root, if it is the system's)"),
                    shell_line(["mv", manifest.as_str(), &format!("{manifest}.off")]),
                );
                (format!("implicit layer {}", layer.name()), manifest, probe)
            }
            _ => continue,
        };
        any_hung |= probe.status() == ProbeStatus::Hung;
        lines.push(format!(
            "the Vulkan {what} {}\n  {manifest}",
            outcome(probe)
        ));
    }
    if !broken_drivers.is_empty() {
        let drivers = Drivers::discover(&ctx.env);
        let lavapipe = drivers.find("lavapipe");
        failure = match lavapipe.filter(|it| it.problem().is_none() && !broken_drivers.contains(it))
        {
            Some(_) => choose_lavapipe(ctx, selection, failure),
            None => failure.suggest(
                "find a driver that works, for `hd vk-use`",
                "hd vk-list --probe",
            ),
        };
    }
    if any_hung {
        failure = failure.hint(format!("if it is only slow, raise {}", probing::TIME_LIMIT));
    }
    failure.message = lines.join("\n");
    (!lines.is_empty()).then_some(failure)
}

fn choose_lavapipe(ctx: &Context, selection: &Selection, failure: Failure) -> Failure {
    let mut command = match ctx.workspace_if_any() {
        Ok(Some(_)) => "hd vk-use lavapipe".to_owned(),
        _ => "export HLSL_VK_DRIVER=lavapipe".to_owned(),
    };
    let overriding = Selection::overriding_variables(&ctx.env);
    if !overriding.is_empty() {
        command = format!("unset {}; {command}", overriding.join(" "));
    }
    let text = match selection.source() {
        Source::Flag => "leave out --vk-driver, and load lavapipe alone",
        _ => "load lavapipe alone",
    };
    failure.suggest(text, command)
}

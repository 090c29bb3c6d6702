//! Why no device answers.

use std::fmt;

use hlsl_vk::{Culprit, Probe, ProbeStatus, Selection, Source};

use super::choice::{applied, discover, prober};
use crate::Error;
use crate::context::Context;

/// The drivers and layers that crash or hang, and what a way round them needs.
#[derive(Debug)]
#[non_exhaustive]
pub struct Blame {
    /// Each with the probe that shows it.
    pub culprits: Vec<Culprit>,
    /// Whether lavapipe is installed, and is none of them.
    pub lavapipe_works: bool,
    /// Whether there is a workspace to record another choice in.
    pub in_workspace: bool,
    /// The variables that would override that choice.
    pub overriding: Vec<&'static str>,
    /// Where the present choice came from.
    pub chosen_by: Source,
}

impl fmt::Display for Blame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |culprit: &Culprit| {
            let (what, manifest, probe) = match culprit {
                Culprit::Driver(it, probe) => {
                    (format!("driver `{}`", it.name()), it.manifest(), probe)
                }
                Culprit::Layer(it, probe) => (
                    format!("implicit layer {}", it.name()),
                    it.manifest(),
                    probe,
                ),
                _ => return None,
            };
            let how = describe_probe(probe);
            Some(format!("the Vulkan {what} {how}\n  {manifest}"))
        };
        formatter.write_str(&Vec::from_iter(self.culprits.iter().filter_map(line)).join("\n"))
    }
}

/// Where a choice of driver came from, in words.
pub fn describe_source(source: &Source) -> String {
    match source {
        Source::Flag => "--vk-driver".into(),
        Source::Env(name) => (*name).into(),
        Source::File(path) => path.to_string(),
        Source::DefaultMissing => "the fallback, as lavapipe is not installed".into(),
        _ => "the default".into(),
    }
}

/// How a probe ended, to follow the name of a driver or layer.
pub(crate) fn describe_probe(probe: &Probe) -> String {
    let what = match probe.status() {
        ProbeStatus::Ok => "works",
        ProbeStatus::NoDevice => "has no device on this machine",
        ProbeStatus::Crashed => "crashes while devices are listed",
        ProbeStatus::Hung => "hangs while devices are listed",
        _ => "fails to load",
    };
    (probe.detail()).map_or(what.into(), |detail| format!("{what} ({detail})"))
}

/// Says why the suite would get no device, given a `probe` made under `selection`.
pub(crate) fn diagnose(ctx: &Context, selection: &Selection, probe: &Probe) -> Error {
    if probe.status() == ProbeStatus::Ok {
        return Error::NoDeviceMatches;
    } else if probe.lacks_loader() {
        return Error::NoLoader(probe.detail().unwrap_or_default().into());
    }
    let culprits = match prober(ctx).and_then(|it| Ok(it.find_culprits(&applied(ctx, selection))?))
    {
        Ok(culprits) => culprits,
        Err(error) => return error,
    };
    blame(ctx, selection, culprits).unwrap_or_else(|| {
        let from = match selection.source() {
            Source::Flag => "the command line".into(),
            other => describe_source(other),
        };
        let what = match selection.driver().and_then(|driver| driver.problem()) {
            Some(problem) => format!("cannot be used: {problem}"),
            None => describe_probe(probe),
        };
        Error::DriverFails(selection.name().into(), from, what)
    })
}

/// `None` when there is no culprit.
pub(crate) fn blame(ctx: &Context, selection: &Selection, culprits: Vec<Culprit>) -> Option<Error> {
    let lavapipe_works = discover(ctx).find("lavapipe").is_some_and(|lavapipe| {
        let is_it = |culprit: &Culprit| matches!(culprit, Culprit::Driver(it, _) if it == lavapipe);
        lavapipe.problem().is_none() && !culprits.iter().any(is_it)
    });
    (!culprits.is_empty()).then(|| {
        Error::Culprits(Blame {
            culprits,
            lavapipe_works,
            in_workspace: ctx.workspace().is_ok(),
            overriding: Selection::overriding_variables(&ctx.env),
            chosen_by: selection.source().clone(),
        })
    })
}

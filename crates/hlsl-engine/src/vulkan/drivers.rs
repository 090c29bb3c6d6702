//! Listing, trying and choosing drivers.

use camino::Utf8PathBuf;
use hlsl_vk::{Driver, Probe, Selection};

use super::choice::{applied, discover, env_file, explain, prober, select, select_by};
use super::fault::diagnose;
use crate::context::Context;
use crate::{Engine, Error, Plan, Result};

/// The Vulkan drivers that can be chosen.
#[derive(Debug)]
#[non_exhaustive]
pub struct DriverList {
    /// The present choice; `None` when it does not resolve.
    pub selection: Option<Selection>,
    /// Each driver, in the loader's order.
    pub drivers: Vec<DriverStatus>,
}

/// One of a [`DriverList`].
#[derive(Debug)]
#[non_exhaustive]
pub struct DriverStatus {
    /// The driver.
    pub driver: Driver,
    /// Whether an earlier manifest has its name, so that only its path chooses it.
    pub is_shadowed: bool,
    /// What came of loading it alone, after [`Engine::probe_drivers`].
    pub probe: Option<Probe>,
}

/// A workspace's new choice of driver.
#[derive(Debug)]
#[non_exhaustive]
pub struct DriverChange {
    /// The choice.
    pub selection: Selection,
    /// Where it is recorded.
    pub env_file: Utf8PathBuf,
    /// Whether the file had another.
    pub changed: bool,
    /// The variable that makes this environment use another all the same.
    pub overridden_by: Option<&'static str>,
}

impl Engine {
    /// The driver with this name, or with none the chosen one.
    pub fn driver(&self, name: Option<&str>) -> Result<Selection> {
        let ctx = Context::of(self);
        let selection = select(&ctx, name)?;
        explain(&ctx, &selection);
        Ok(selection)
    }

    /// Loads a driver in a child. Also says why, if the suite would get no device.
    pub fn probe_driver(&self, selection: &Selection) -> Result<(Probe, Option<Error>)> {
        let ctx = Context::of(self);
        let probe = prober(&ctx)?.probe(&applied(&ctx, selection))?;
        let lacks_device = probe.suite_device(&ctx.env).is_none();
        let fault = lacks_device.then(|| diagnose(&ctx, selection, &probe));
        Ok((probe, fault))
    }

    /// Lists the drivers, loading only those that decide what a name means. A broken
    /// choice is only a warning, since this is where it sends people.
    pub fn drivers(&self) -> DriverList {
        let selection = self.driver(None).inspect_err(|error| self.warn(error)).ok();
        let found = discover(&Context::of(self));
        let passed_over = selection.as_ref().map_or(&[][..], Selection::passed_over);
        let chosen = selection.as_ref().and_then(Selection::driver);
        let unlisted = chosen.filter(|chosen| !found.all().contains(chosen));
        let status = |driver: &Driver| DriverStatus {
            driver: (passed_over
                .iter()
                .find(|it| it.manifest() == driver.manifest()))
            .unwrap_or(driver)
            .clone(),
            is_shadowed: found.find(driver.name()).is_some_and(|it| it != driver),
            probe: None,
        };
        let drivers = found.all().iter().chain(unlisted).map(status).collect();
        DriverList { selection, drivers }
    }

    /// The same, with each driver loaded alone in a child.
    pub fn probe_drivers(&self) -> Result<DriverList> {
        let mut list = self.drivers();
        let drivers = Vec::from_iter(list.drivers.iter().map(|it| it.driver.clone()));
        let ctx = Context::of(self);
        let probes = prober(&ctx)?.probe_each(&drivers, &ctx.env)?;
        for (status, probe) in list.drivers.iter_mut().zip(probes) {
            status.probe = Some(probe);
        }
        Ok(list)
    }

    /// Chooses the workspace's driver: a name, `system`, or a manifest's path.
    pub fn plan_use_driver(&self, name: &str) -> Result<Plan<DriverChange>> {
        let ctx = Context::of(self);
        let file = env_file(ctx.workspace()?);
        let selection = select_by(&ctx, Some(name), None)?;
        explain(&ctx, &selection);
        // A name goes on working when an upgrade moves its manifest.
        let value = match selection.driver() {
            Some(driver) if Selection::is_path(name) => driver.manifest().to_string(),
            _ => name.into(),
        };
        Ok(Plan::new(ctx, move |executor| {
            let (workspace, path) = (executor.ctx.workspace()?, file.path());
            let changed = file.would_change(&value)?;
            if changed {
                executor.step(format!("record HLSL_VK_DRIVER={value} in {path}"), || {
                    // This also keeps `.env` out of the superproject's `git status`.
                    workspace.create_state_dir()?;
                    Ok(file.record(&value, &workspace.lock_file(path))?)
                })?;
            }
            Ok(DriverChange {
                overridden_by: warn_if_overridden(executor.ctx, &selection),
                selection: selection.clone(),
                env_file: path.into(),
                changed,
            })
        }))
    }
}

fn warn_if_overridden(ctx: &Context, recorded: &Selection) -> Option<&'static str> {
    let variables = Selection::overriding_variables(&ctx.env);
    let &first = variables.first()?;
    let in_force = select_by(ctx, None, None);
    if in_force.is_ok_and(|it| (it.name(), it.driver()) == (recorded.name(), recorded.driver())) {
        return None;
    }
    let direnv = match (first, ctx.env.get("DIRENV_DIR")) {
        ("HLSL_VK_DRIVER", Some(_)) => ", unless direnv reloads it from .env at the next prompt",
        _ => "",
    };
    ctx.warn(format!(
        "{first}={} overrides that in this shell{direnv}; to end it: {}",
        ctx.env.get(first)?,
        crate::Shell::USERS.unset(&variables)
    ));
    Some(first)
}

use hlsl_fs::Environment;

use crate::layer::without_layers;
use crate::prober::side_by_side;
use crate::{Driver, Drivers, Layer, Probe, ProbeStatus, Prober, Result};

/// Something that stops device enumeration for the whole process.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Culprit {
    /// A driver that crashes or hangs on its own, with that probe.
    Driver(Driver, Probe),
    /// An implicit layer that breaks drivers which are sound without it, with
    /// the probe that has it as the only layer.
    Layer(Layer, Probe),
}

impl Prober {
    /// Tries alone each driver and implicit layer that the loader would load
    /// under `env`. Empty when none fails alone.
    ///
    /// A layer is tried even if its variable turns it off in `env`, because lit
    /// hides that variable from the tests.
    pub fn find_culprits(&self, env: &Environment) -> Result<Vec<Culprit>> {
        let drivers: Vec<Driver> = Drivers::loaded(env).usable().cloned().collect();
        let probes = self.probe_each(&drivers, env)?;
        let (broken, sound): (Vec<_>, Vec<_>) =
            (drivers.into_iter().zip(probes)).partition(|(_, probe)| probe.status.is_fatal());
        let mut culprits = Vec::from_iter(
            broken
                .into_iter()
                .map(|(driver, probe)| Culprit::Driver(driver, probe)),
        );

        let answers = |probe: &Probe| probe.status == ProbeStatus::Ok;
        let Some((driver, baseline)) = sound.iter().min_by_key(|(_, probe)| !answers(probe)) else {
            return Ok(culprits);
        };
        let layers = Layer::discover(env);
        let mut bare = without_layers(env, &layers);
        driver.pin(&mut bare);
        let probes = side_by_side(&layers, |layer| {
            let mut env = bare.clone();
            env.remove(layer.disable_variable());
            self.probe(&env)
        })?;
        for (layer, probe) in layers.into_iter().zip(probes) {
            if probe.status.is_fatal() || (answers(baseline) && !answers(&probe)) {
                culprits.push(Culprit::Layer(layer, probe));
            }
        }
        Ok(culprits)
    }
}

use std::collections::BTreeSet;

use hlsl_fs::Environment;

use crate::driver::usual_name;
use crate::search::{self, Manifests};
use crate::{DRIVER_FILES, Driver, ICD_DIR, ICD_FILENAMES, ProbeStatus, Prober, Result};

/// Driver manifests, in the order of the search.
#[derive(Clone, Debug)]
pub struct Drivers {
    all: Vec<Driver>,
}

/// What a name means when the loader can load none of its manifests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LastResort {
    /// The last one, which then fails with the loader's words when it is used.
    LastManifest,
    /// Nothing, because the caller has another choice to fall back on.
    Nothing,
}

impl Drivers {
    /// Every manifest in `HLSL_VK_ICD_DIR`, then those that the loader finds
    /// when nothing is pinned. A faulty one is listed, and hides no other.
    pub fn discover(env: &Environment) -> Self {
        let directories = search::path_list(env, ICD_DIR);
        Self::read(directories.into_iter().chain(unpinned_places(env)))
    }

    /// The same, but where usable manifests share a name, the real loader tries them
    /// in turn, and those before the first that loads get a problem.
    pub fn discover_with(prober: &Prober, env: &Environment) -> Result<Self> {
        let mut drivers = Self::discover(env);
        for name in BTreeSet::from_iter(drivers.usable().map(|it| it.name().to_owned())) {
            drivers.try_in_turn(&name, LastResort::LastManifest, prober, env)?;
        }
        Ok(drivers)
    }

    /// Marks the manifests of `name` that the loader refuses, up to the first that it
    /// does not. Only the loader knows what a bare name finds, and what that needs in
    /// turn. A probe takes time, so none is made that could not change the choice.
    pub(crate) fn try_in_turn(
        &mut self,
        name: &str,
        last_resort: LastResort,
        prober: &Prober,
        env: &Environment,
    ) -> Result<()> {
        let name = usual_name(name);
        let is_candidate = |it: &&mut Driver| it.name() == name && it.problem().is_none();
        let mut candidates = self.all.iter_mut().filter(is_candidate).peekable();
        while let Some(driver) = candidates.next() {
            let may_fall_back = last_resort == LastResort::Nothing && driver.is_searched_for();
            if candidates.peek().is_none() && !may_fall_back {
                break;
            }
            let probe = (prober.probe_each(std::slice::from_ref(driver), env)?).remove(0);
            // One that crashes is installed, and is to be named, not quietly avoided.
            if probe.status() != ProbeStatus::Failed || probe.lacks_loader() {
                break;
            }
            // The loader's own words follow the call's error code.
            let detail = probe.detail().unwrap_or_default();
            driver.refuse(detail.split_once("; ").map_or(detail, |(_, words)| words));
        }
        Ok(())
    }

    /// The faulty manifests of `name` that come before any usable one.
    pub(crate) fn passed_over(&self, name: &str) -> Vec<Driver> {
        let name = usual_name(name);
        let named = self.all.iter().filter(|driver| driver.name() == name);
        Vec::from_iter(named.take_while(|it| it.problem().is_some()).cloned())
    }

    /// What the loader loads under `env`, pinned or not.
    pub(crate) fn loaded(env: &Environment) -> Self {
        let mut pins = [DRIVER_FILES, ICD_FILENAMES].into_iter();
        match pins.find(|pin| env.get_os(pin).is_some()) {
            Some(pin) => Self::listed_in(env, pin),
            None => Self::read(unpinned_places(env)),
        }
    }

    /// The manifests that a variable names, singly or by their directory.
    pub(crate) fn listed_in(env: &Environment, variable: &str) -> Self {
        Self::read(search::path_list(env, variable))
    }

    /// All of them, faulty ones included.
    pub fn all(&self) -> &[Driver] {
        &self.all
    }

    /// The driver that a short name means: the first usable one, else the first
    /// with a problem. `lvp` is `lavapipe`, and letter case does not matter.
    pub fn find(&self, name: &str) -> Option<&Driver> {
        let name = usual_name(name);
        let named = self.all.iter().filter(|driver| driver.name() == name);
        named.min_by_key(|driver| driver.problem().is_some())
    }

    pub(crate) fn usable(&self) -> impl Iterator<Item = &Driver> {
        self.all.iter().filter(|driver| driver.problem().is_none())
    }

    fn read(places: impl IntoIterator<Item = camino::Utf8PathBuf>) -> Self {
        let manifests = search::manifests_in(places).into_iter();
        Self {
            all: manifests.map(Driver::read).collect(),
        }
    }
}

fn unpinned_places(env: &Environment) -> Vec<camino::Utf8PathBuf> {
    let mut places = search::path_list(env, "VK_ADD_DRIVER_FILES");
    places.extend(search::standard_places(env, Manifests::Drivers));
    places
}

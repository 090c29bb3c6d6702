use hlsl_fs::Environment;

use crate::driver::usual_name;
use crate::search::{self, Manifests};
use crate::{DRIVER_FILES, Driver, ICD_DIR, ICD_FILENAMES};

/// Driver manifests, in the order of the search.
#[derive(Clone, Debug)]
pub struct Drivers {
    all: Vec<Driver>,
}

impl Drivers {
    /// Every manifest in `HLSL_VK_ICD_DIR`, then those that the loader finds
    /// when nothing is pinned. A faulty one is listed, and hides no other.
    pub fn discover(env: &Environment) -> Self {
        let directories = search::path_list(env, ICD_DIR);
        Self::read(directories.into_iter().chain(unpinned_places(env)))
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

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::driver::read_json;
use crate::search::{self, Manifests};

/// An implicit layer: one that the loader puts into every Vulkan program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    name: String,
    manifest: Utf8PathBuf,
    disable_variable: String,
}

#[derive(Deserialize)]
struct Manifest {
    layer: Option<Entry>,
    #[serde(default)]
    layers: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    #[serde(default)]
    disable_environment: BTreeMap<String, IgnoredAny>,
}

impl Layer {
    /// Those that the loader finds, enabled or not. It skips a layer that has
    /// no variable to disable it, and so does this.
    pub(crate) fn discover(env: &Environment) -> Vec<Self> {
        // Older loaders ignore the variables, so they only add to the search.
        let places = [
            search::path_list(env, "VK_IMPLICIT_LAYER_PATH"),
            search::path_list(env, "VK_ADD_IMPLICIT_LAYER_PATH"),
            search::standard_places(env, Manifests::ImplicitLayers),
        ];
        let mut found = Vec::new();
        for manifest in search::manifests_in(places.concat()) {
            let Ok(Manifest { layer, layers }) = read_json(&manifest) else {
                continue;
            };
            found.extend(layer.into_iter().chain(layers).filter_map(|entry| {
                Some(Self {
                    name: entry.name,
                    manifest: manifest.clone(),
                    disable_variable: entry.disable_environment.into_keys().next()?,
                })
            }));
        }
        found
    }

    /// Its name, such as `VK_LAYER_MESA_device_select`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its manifest's path.
    pub fn manifest(&self) -> &Utf8Path {
        &self.manifest
    }

    /// The variable that keeps the layer out of a program when set.
    pub fn disable_variable(&self) -> &str {
        &self.disable_variable
    }
}

/// `env` with every layer off, those that a variable asks for too.
pub(crate) fn without_layers(env: &Environment, layers: &[Layer]) -> Environment {
    let mut env = env.clone();
    env.remove("VK_INSTANCE_LAYERS");
    env.remove("VK_LOADER_LAYERS_ENABLE");
    for layer in layers {
        env.set(&layer.disable_variable, "1");
    }
    env
}

//! Where the loader looks for manifests. A place is a manifest, or a directory
//! of them.

#[cfg_attr(windows, path = "registry.rs")]
#[cfg_attr(not(windows), path = "xdg.rs")]
mod platform;

use std::collections::HashSet;

use camino::Utf8PathBuf;
use hlsl_fs::Environment;

pub(crate) use platform::standard_places;

#[derive(Clone, Copy)]
pub(crate) enum Manifests {
    Drivers,
    ImplicitLayers,
}

/// The entries of a variable that is written like `PATH`.
pub(crate) fn path_list(env: &Environment, variable: &str) -> Vec<Utf8PathBuf> {
    split(env.get(variable).unwrap_or_default())
}

fn split(list: &str) -> Vec<Utf8PathBuf> {
    std::env::split_paths(list)
        .filter_map(|path| Utf8PathBuf::try_from(path).ok())
        .filter(|path| !path.as_str().is_empty())
        .collect()
}

/// The manifests of each place in turn, each once. The loader's order within a
/// directory is arbitrary; ours is by name.
pub(crate) fn manifests_in(places: impl IntoIterator<Item = Utf8PathBuf>) -> Vec<Utf8PathBuf> {
    let mut manifests = Vec::new();
    for place in places {
        let first = manifests.len();
        match place.read_dir_utf8() {
            Ok(entries) => manifests.extend(entries.flatten().map(|entry| entry.into_path())),
            Err(_) => manifests.push(place),
        }
        manifests[first..].sort();
    }
    let mut seen = HashSet::new();
    manifests.retain(|manifest| {
        let directory = manifest.parent().map(hlsl_fs::resolve_path);
        manifest.extension() == Some("json")
            && seen.insert((directory, manifest.file_name().map(String::from)))
    });
    manifests
}

//! The search of Linux, the BSDs and macOS.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use super::{Manifests, split};

/// The loader's `SYSCONFDIR` is fixed when it is compiled: `/etc` in Linux
/// distributions, under its prefix for the macOS SDK and Homebrew.
const SYSTEM_CONFIG: &str = if cfg!(target_os = "macos") {
    "/usr/local/etc:/opt/homebrew/etc:/etc"
} else {
    "/etc"
};

/// Searched by the loader that Nix builds.
const NIX_DRIVERS: &str = "/run/opengl-driver/share";

pub(crate) fn standard_places(env: &Environment, manifests: Manifests) -> Vec<Utf8PathBuf> {
    let list = |variable, default| split(env.get(variable).unwrap_or(default));
    let own = |variable, default| match env.get(variable) {
        Some(set) => split(set),
        None => Vec::from_iter(
            env.get("HOME")
                .map(|home| Utf8Path::new(home).join(default)),
        ),
    };
    let bases = [
        own("XDG_CONFIG_HOME", ".config"),
        list("XDG_CONFIG_DIRS", "/etc/xdg"),
        split(SYSTEM_CONFIG),
        own("XDG_DATA_HOME", ".local/share"),
        list("XDG_DATA_DIRS", "/usr/local/share:/usr/share"),
        split(NIX_DRIVERS),
    ];
    let leaf = match manifests {
        Manifests::Drivers => "vulkan/icd.d",
        Manifests::ImplicitLayers => "vulkan/implicit_layer.d",
    };
    bases.iter().flatten().map(|base| base.join(leaf)).collect()
}

//! The search of Linux, the BSDs and macOS.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use super::{Manifests, split};

/// The loader's lists are fixed when it is compiled: the default of `XDG_CONFIG_DIRS`,
/// its `SYSCONFDIR`, and the default of `XDG_DATA_DIRS`. On macOS the SDK's and
/// Homebrew's each add their own prefix.
const COMPILED_IN: [&str; 3] = if cfg!(target_os = "macos") {
    [
        "/opt/homebrew/etc/xdg:/usr/local/etc/xdg:/etc/xdg",
        "/usr/local/etc:/opt/homebrew/etc:/etc",
        "/opt/homebrew/share:/usr/local/share:/usr/share",
    ]
} else {
    ["/etc/xdg", "/etc", "/usr/local/share:/usr/share"]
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
    let [config_dirs, system_config, data_dirs] = COMPILED_IN;
    let bases = [
        own("XDG_CONFIG_HOME", ".config"),
        list("XDG_CONFIG_DIRS", config_dirs),
        split(system_config),
        own("XDG_DATA_HOME", ".local/share"),
        list("XDG_DATA_DIRS", data_dirs),
        split(NIX_DRIVERS),
    ];
    let leaf = match manifests {
        Manifests::Drivers => "vulkan/icd.d",
        Manifests::ImplicitLayers => "vulkan/implicit_layer.d",
    };
    bases.iter().flatten().map(|base| base.join(leaf)).collect()
}

//! The search of Windows, for a 64-bit program.

use camino::Utf8PathBuf;
use hlsl_fs::Environment;
use windows_registry::{CURRENT_USER, Key, LOCAL_MACHINE};

use super::Manifests;

/// Display adapters, and the software components that belong to them.
const DEVICE_CLASSES: [&str; 2] = [
    r"SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}",
    r"SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}",
];

pub(crate) fn standard_places(_env: &Environment, manifests: Manifests) -> Vec<Utf8PathBuf> {
    let (device_value, list, roots): (_, _, &[&Key]) = match manifests {
        Manifests::Drivers => ("VulkanDriverName", "Drivers", &[LOCAL_MACHINE]),
        Manifests::ImplicitLayers => (
            "VulkanImplicitLayers",
            "ImplicitLayers",
            &[LOCAL_MACHINE, CURRENT_USER],
        ),
    };
    let of_devices = DEVICE_CLASSES.map(|class| device_manifests(class, device_value));
    let listed = roots.iter().map(|root| enabled_in_list(root, list));
    let paths = of_devices.into_iter().chain(listed).flatten().flatten();
    paths.map(Utf8PathBuf::from).collect()
}

/// Each device names its manifests in one string or in a list of them.
fn device_manifests(class: &str, value: &str) -> Option<Vec<String>> {
    let class = LOCAL_MACHINE.open(class).ok()?;
    let devices = class.keys().ok()?.filter_map(|name| class.open(name).ok());
    let paths = devices.flat_map(|device| {
        let several = device.get_multi_string(value);
        several.unwrap_or_else(|_| Vec::from_iter(device.get_string(value)))
    });
    Some(paths.collect())
}

/// Each value is named for a manifest, and is 0 when that is enabled.
fn enabled_in_list(root: &Key, list: &str) -> Option<Vec<String>> {
    let key = root.open(format!(r"SOFTWARE\Khronos\Vulkan\{list}")).ok()?;
    let paths = key.values().ok()?.map(|(path, _)| path);
    let enabled = paths.filter(|path| key.get_u32(path).is_ok_and(|flag| flag == 0));
    Some(enabled.collect())
}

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
    places_under(LOCAL_MACHINE, CURRENT_USER, manifests)
}

fn places_under(machine: &Key, user: &Key, manifests: Manifests) -> Vec<Utf8PathBuf> {
    let (device_value, list, roots): (_, _, &[&Key]) = match manifests {
        Manifests::Drivers => ("VulkanDriverName", "Drivers", &[machine]),
        Manifests::ImplicitLayers => ("VulkanImplicitLayers", "ImplicitLayers", &[machine, user]),
    };
    let of_devices = DEVICE_CLASSES.map(|class| device_manifests(machine, class, device_value));
    let listed = roots.iter().map(|root| enabled_in_list(root, list));
    let paths = of_devices.into_iter().chain(listed).flatten().flatten();
    paths.map(Utf8PathBuf::from).collect()
}

/// Each device names its manifests in one string or in a list of them.
fn device_manifests(machine: &Key, class: &str, value: &str) -> Option<Vec<String>> {
    let class = machine.open(class).ok()?;
    let devices = class.keys().ok()?.filter_map(|name| class.open(name).ok());
    let paths = devices.flat_map(|device| device.get_multi_string(value).unwrap_or_default());
    // A list ends in empty strings.
    Some(paths.filter(|it| !it.is_empty()).collect())
}

/// Each value is named for a manifest, and is 0 when that is enabled.
fn enabled_in_list(root: &Key, list: &str) -> Option<Vec<String>> {
    let key = root.open(format!(r"SOFTWARE\Khronos\Vulkan\{list}")).ok()?;
    let paths = key.values().ok()?.map(|(path, _)| path);
    let enabled = paths.filter(|path| key.get_u32(path).is_ok_and(|flag| flag == 0));
    Some(enabled.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adapters_and_their_components_come_before_the_enabled_entries_of_the_list() {
        let own = format!(r"Software\hlsl-vk-test-{}", std::process::id());
        let key = |path: &str| CURRENT_USER.create(format!(r"{own}\{path}")).unwrap();
        let device = |class: usize, id| key(&format!(r"machine\{}\{id}", DEVICE_CLASSES[class]));
        let list = |root, name| key(&format!(r"{root}\SOFTWARE\Khronos\Vulkan\{name}"));
        let written = [
            device(0, "0000").set_multi_string("VulkanDriverName", &["a.json", "é.json"]),
            device(0, "0000").set_string("VulkanDriverNameWow", "32-bit.json"),
            device(0, "0001").set_string("VulkanImplicitLayers", "layer.json"),
            device(1, "0007").set_string("VulkanDriverName", "component.json"),
            list("machine", "Drivers").set_u32("listed.json", 0),
            list("machine", "Drivers").set_u32("disabled.json", 1),
            list("user", "Drivers").set_u32("ignored.json", 0),
            list("user", "ImplicitLayers").set_u32("users.json", 0),
        ];
        let [drivers, layers] = [Manifests::Drivers, Manifests::ImplicitLayers]
            .map(|it| places_under(&key("machine"), &key("user"), it));
        CURRENT_USER.remove_tree(&own).unwrap();
        written.into_iter().for_each(Result::unwrap);
        assert_eq!(
            drivers,
            ["a.json", "é.json", "component.json", "listed.json"]
        );
        assert_eq!(layers, ["layer.json", "users.json"]);
    }
}

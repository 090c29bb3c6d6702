//! The calls into the Vulkan loader, made as the offload suite makes them. Any
//! of them may crash or never return, so they run only in a probe's child.

#![allow(unsafe_code, reason = "Vulkan is a C interface")]

use std::ffi::{CStr, FromBytesUntilNulError};

use ash::{Entry, Instance, ext, khr, vk};

use crate::{Device, Probe, ProbeStatus};

const MOST_TOOLS: usize = 32;

/// Homebrew's loader and the SDK's. The suite links to one by its path, and macOS
/// searches neither directory for a bare name.
const UNSEARCHED: &[&str] = match cfg!(target_os = "macos") {
    true => &[
        "/opt/homebrew/lib/libvulkan.dylib",
        "/usr/local/lib/libvulkan.dylib",
    ],
    false => &[],
};

pub(crate) fn enumerate() -> Probe {
    // SAFETY: this runs the loader's initialisers, in a process kept for that.
    let loaded = unsafe { Entry::load() }.or_else(|cause| {
        // SAFETY: as above.
        let load = |path| unsafe { Entry::load_from(path) }.ok();
        UNSEARCHED.iter().find_map(load).ok_or(cause)
    });
    let entry = match loaded {
        // Never unloaded: a driver may leave threads or exit handlers behind.
        Ok(entry) => Box::leak(Box::new(entry)),
        Err(cause) => {
            return Probe {
                lacks_loader: true,
                ..Probe::ended(ProbeStatus::Failed, cause.to_string())
            };
        }
    };
    // SAFETY: it takes no handle.
    let version = unsafe { entry.try_enumerate_instance_version() };
    let version = version.ok().flatten().unwrap_or(vk::API_VERSION_1_0);
    let (status, devices, detail) = match devices(entry, version) {
        Ok(devices) if devices.is_empty() => (ProbeStatus::NoDevice, devices, None),
        Ok(devices) => (ProbeStatus::Ok, devices, None),
        Err(failure) => (ProbeStatus::Failed, Vec::new(), Some(failure)),
    };
    Probe {
        status,
        devices,
        loader_version: Some(dotted(version)),
        lacks_loader: false,
        detail,
    }
}

fn devices(entry: &Entry, version: u32) -> Result<Vec<Device>, String> {
    let application = vk::ApplicationInfo::default().api_version(version);
    let mut create = vk::InstanceCreateInfo::default().application_info(&application);
    // The loader hides MoltenVK from a program that does not ask for it.
    let portability = [khr::portability_enumeration::NAME.as_ptr()];
    if cfg!(target_os = "macos") {
        create = create
            .enabled_extension_names(&portability)
            .flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }
    // SAFETY: all that `create` points to outlives the call.
    let instance = unsafe { entry.create_instance(&create, None) }
        .map_err(|code| format!("vkCreateInstance returned VK_{code:?}"))?;
    // SAFETY: the instance is alive.
    let devices = match unsafe { instance.enumerate_physical_devices() } {
        Ok(handles) => Ok(Vec::from_iter(
            handles.into_iter().map(|it| describe(entry, &instance, it)),
        )),
        // The loader's answer when no driver has a device.
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Ok(Vec::new()),
        Err(code) => Err(format!("vkEnumeratePhysicalDevices returned VK_{code:?}")),
    };
    // SAFETY: nothing was created from it, and it is not used again.
    unsafe { instance.destroy_instance(None) };
    devices
}

fn describe(entry: &Entry, instance: &Instance, handle: vk::PhysicalDevice) -> Device {
    // SAFETY: the handle came from this instance.
    let properties = unsafe { instance.get_physical_device_properties(handle) };
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    if properties.api_version >= vk::API_VERSION_1_2 {
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
        // SAFETY: as above, and both structures are part of Vulkan 1.2.
        unsafe { instance.get_physical_device_properties2(handle, &mut chain) };
    }
    let text = |field: Result<&CStr, FromBytesUntilNulError>| {
        field.unwrap_or_default().to_string_lossy().into_owned()
    };
    let tools = tools(entry, instance, handle);
    Device {
        tool_layers: Vec::from_iter(tools.iter().map(|it| text(it.layer_as_c_str()))),
        name: text(properties.device_name_as_c_str()),
        driver: text(driver.driver_name_as_c_str()),
        driver_version: text(driver.driver_info_as_c_str()),
        api_version: dotted(properties.api_version),
    }
}

/// The loader's own list of active layers also has those that failed to load. Older
/// layers answer only to the extension's name for this call.
fn tools(
    entry: &Entry,
    instance: &Instance,
    handle: vk::PhysicalDevice,
) -> Vec<vk::PhysicalDeviceToolProperties<'static>> {
    let name = c"vkGetPhysicalDeviceToolPropertiesEXT";
    // SAFETY: the instance is alive, and the name is a C string.
    if unsafe { entry.get_instance_proc_addr(instance.handle(), name.as_ptr()) }.is_none() {
        return Vec::new();
    }
    let ask = ext::tooling_info::Instance::new(entry, instance)
        .fp()
        .get_physical_device_tool_properties_ext;
    let (mut tools, mut count) = (vec![Default::default(); MOST_TOOLS], MOST_TOOLS as u32);
    // SAFETY: the handle came from this instance, and the list has room for `count`.
    let _ = unsafe { ask(handle, &mut count, tools.as_mut_ptr()) };
    tools.truncate(count as usize);
    tools
}

fn dotted(version: u32) -> String {
    let (major, minor) = (
        vk::api_version_major(version),
        vk::api_version_minor(version),
    );
    format!("{major}.{minor}.{}", vk::api_version_patch(version))
}

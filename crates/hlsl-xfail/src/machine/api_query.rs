//! Features from the output of `api-query`, as `lit.cfg.py` derives them.

use std::collections::BTreeMap;

use super::Machine;
use crate::condition::Pattern;
use crate::features::{APIS, CAPABILITIES, INTEL_UHD};
use crate::{Error, Result};

const WARP: &str = "Microsoft Basic Render Driver";

/// An API, a key of its dump or an extension, and the features that it gives.
const SOURCES: [(&str, &str, &str); 19] = [
    ("DirectX", "Native16BitShaderOpsSupported", "Int16 Half"),
    ("DirectX", "DoublePrecisionFloatShaderOps", "Double"),
    ("DirectX", "Int64ShaderOps", "Int64"),
    (
        "DirectX",
        "AtomicInt64OnGroupSharedSupported",
        "Int64GroupSharedAtomics",
    ),
    (
        "DirectX",
        "AtomicInt64OnTypedResourceSupported",
        "Int64TypedResourceAtomics",
    ),
    ("DirectX", "MeshShaderTier", "MeshShader"),
    (
        "DirectX",
        "RaytracingTier",
        "acceleration-structure raytracing-pipeline",
    ),
    ("Metal", "MeshShader", "MeshShader"),
    (
        "Metal",
        "supportsRaytracing",
        "acceleration-structure raytracing-pipeline",
    ),
    ("Vulkan", "shaderInt16", "Int16"),
    ("Vulkan", "shaderFloat16", "Half"),
    ("Vulkan", "shaderFloat64", "Double"),
    ("Vulkan", "shaderInt64", "Int64"),
    (
        "Vulkan",
        "shaderSharedInt64Atomics",
        "Int64GroupSharedAtomics",
    ),
    (
        "Vulkan",
        "shaderBufferInt64Atomics",
        "VulkanInt64BufferAtomics",
    ),
    (
        "Vulkan",
        "shaderImageInt64Atomics",
        "Int64TypedResourceAtomics",
    ),
    ("Vulkan", "VK_EXT_mesh_shader", "MeshShader"),
    (
        "Vulkan",
        "VK_KHR_acceleration_structure",
        "acceleration-structure",
    ),
    (
        "Vulkan",
        "VK_KHR_ray_tracing_pipeline",
        "raytracing-pipeline",
    ),
];

/// One device's keys, flattened. An extension is a key with the value `true`.
#[derive(Default)]
struct Device<'a>(BTreeMap<&'a str, &'a str>);

impl Device<'_> {
    fn get(&self, key: &str) -> &str {
        self.0.get(key).copied().unwrap_or_default()
    }

    fn supports(&self, key: &str) -> bool {
        match self.0.get(key) {
            // Even a tier that api-query has no name for counts.
            Some(&tier) if key.ends_with("Tier") => tier != "NotSupported",
            Some(value) => !["", "false", "0"].contains(value),
            None => false,
        }
    }
}

/// `api-query` prints one `key: value` a line, so this needs no YAML parser.
fn devices(dump: &str) -> Vec<Device<'_>> {
    let mut devices = Vec::new();
    for line in dump.lines() {
        let line = line.trim_start_matches(['\u{feff}', ' ', '-']);
        let Some((key, value)) = line.split_once(':') else {
            continue;
        };
        let value = value.trim().trim_matches(['"', '\'']);
        if key == "API" {
            devices.push(Device::default());
        }
        if let Some(Device(keys)) = devices.last_mut() {
            match key {
                "ExtensionName" => keys.entry(value).or_insert("true"),
                _ => keys.entry(key).or_insert(value),
            };
        }
    }
    devices
}

impl Machine {
    /// The machine that `suite` runs on, given all that `api-query` printed.
    /// `gpu_name` is the value of `OFFLOADTEST_GPU_NAME`, if it was set. The
    /// operating system and the host's features stay unknown.
    pub fn from_api_query(suite: &str, dump: &str, gpu_name: Option<&str>) -> Result<Self> {
        let mut machine = Self::from_suite(suite)?;
        let has = |name: &str| machine.has(name) == Some(true);
        let api = APIS.into_iter().find(|api| has(api)).unwrap_or_default();
        let wants_warp = has("WARP");
        let gpu_name = has("Lavapipe").then_some("llvmpipe").or(gpu_name);
        let search = gpu_name.filter(|name| !name.is_empty()).map(|name| {
            Pattern::search(name).ok_or_else(|| Error::DevicePattern {
                pattern: name.into(),
            })
        });
        let search = search.transpose()?;

        let devices = devices(dump);
        let chosen = devices.iter().find(|device| {
            let description = device.get("Description");
            let is_warp = description.contains(WARP);
            let is_named = (search.as_ref()).map(|s| s.matches(description) == Some(true));
            device.get("API") == api
                && !description.is_empty()
                && match api {
                    "DirectX" if is_warp && wants_warp => true,
                    "DirectX" => is_named.unwrap_or(!is_warp && !wants_warp),
                    "Vulkan" => is_named.unwrap_or(true),
                    _ => true,
                }
        });
        let device = chosen.ok_or_else(|| Error::NoDevice {
            suite: suite.into(),
            listed: devices
                .iter()
                .map(|d| d.get("Description").into())
                .collect(),
        })?;
        machine.label = format!("{} on {}", machine.label, device.get("Description"));
        machine.identify(device);
        // A dump that is cut short says nothing of what it lacks.
        let last_section = if api == "Vulkan" {
            "Extensions"
        } else {
            "Features"
        };
        if device.0.contains_key(last_section) {
            machine.add_capabilities(device);
        }
        Ok(machine)
    }

    fn identify(&mut self, device: &Device<'_>) {
        let description = device.get("Description");
        let says = |word| description.contains(word);
        let intel = |generation| says("Intel") && device.get("GPUGeneration") == generation;
        let is_uhd = says("Intel") && says("UHD Graphics") && device.get("API") == "DirectX";
        self.set("WARP", says(WARP));
        self.set("Lavapipe", description.to_lowercase().contains("llvmpipe"));
        self.set("AMD", says("AMD") || says("Radeon"));
        self.set("NV", says("NVIDIA"));
        self.set("QC", says("Qualcomm"));
        self.set("Intel", says("Intel"));
        self.set("Intel-Gen-Current", intel("Intel Gen11-14/Xe"));
        self.set("Intel-Gen-10", intel("Intel Gen7-10"));
        self.set(INTEL_UHD, is_uhd);
        if let Some(generation) = apple_generation(description) {
            self.set(&format!("AppleM{generation}"), true);
        }
        self.complete.push("AppleM");
        self.driver = device.0.get("Driver").map(|&driver| driver.into());
    }

    fn add_capabilities(&mut self, device: &Device<'_>) {
        let api = device.get("API");
        self.complete.extend(["SM_6_", "WaveSize_", "VK_"]);
        for name in CAPABILITIES {
            self.set(
                name,
                api == "Metal" && ["Int16", "Int64", "Half"].contains(&name),
            );
        }
        let offered = SOURCES
            .iter()
            .filter(|s| s.0 == api && device.supports(s.1));
        for name in offered.flat_map(|source| source.2.split(' ')) {
            self.set(name, true);
        }
        for extension in device.0.keys().filter(|key| key.starts_with("VK_")) {
            self.set(extension, true);
        }

        let (major, minor) = shader_model(device.get("HighestShaderModel")).unwrap_or((6, 0));
        self.set("DerivativesInCompute", (major, minor) >= (6, 6));
        let minors = match (api, major) {
            ("DirectX", 6) => 0..u32::from(minor) + 1,
            ("DirectX", _) => 0..0,
            _ => 0..10,
        };
        for minor in minors {
            self.set(&format!("SM_6_{minor}"), true);
        }

        let lanes = |key| device.get(key).parse::<u32>().map_or(0, u64::from);
        let mut size = lanes("WaveLaneCountMin");
        while api == "DirectX" && (1..=lanes("WaveLaneCountMax")).contains(&size) {
            self.set(&format!("WaveSize_{size}"), true);
            size *= 2;
        }
    }
}

/// The configuration reads it as a float, so 6.10 is 6.1.
fn shader_model(text: &str) -> Option<(u8, u8)> {
    let (major, minor) = text.split_once('.')?;
    let minor = format!("0{}", minor.trim_end_matches('0'));
    Some((major.parse().ok()?, minor.parse().ok()?))
}

fn apple_generation(description: &str) -> Option<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (before, after) = description.split_once("Apple M")?;
    let word = after.split(|c| !is_word(c)).next()?;
    let is_number = !word.is_empty() && word.bytes().all(|b| b.is_ascii_digit());
    (is_number && !before.ends_with(is_word)).then_some(word)
}

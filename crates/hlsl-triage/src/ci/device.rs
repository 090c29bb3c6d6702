//! Which of the devices that `api-query` lists a suite ran on.

use std::fmt;

/// A device, as `api-query` describes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// `DirectX`, `Vulkan` or `Metal`.
    pub api: String,
    /// Its name, which holds its vendor's.
    pub description: String,
    /// The driver's name. It may be empty.
    pub driver: String,
    /// The driver's version, in its vendor's words. It may be empty.
    pub driver_version: String,
}

const WARP: &str = "Microsoft Basic Render Driver";

/// Each suite gets a copy of its device, so a device must be small.
const MOST_DEVICES: usize = 64;
const FIELD_BYTES: usize = 256;

impl Device {
    /// The one that `suite` takes of those in `api-query`'s output, where
    /// `OFFLOADTEST_GPU_NAME` is `gpu_name`. Only a plain name matches anything.
    pub fn of_suite(suite: &str, dump: &str, gpu_name: Option<&str>) -> Option<Self> {
        Self::choose(&Self::list(dump), suite, gpu_name).cloned()
    }

    /// `api-query` prints its YAML line by line, always in this layout.
    pub(super) fn list(dump: &str) -> Vec<Self> {
        let devices = dump.split("\n- API: ").skip(1).take(MOST_DEVICES);
        let read = |device: &str| {
            let field = |key: &str| {
                let mut values = device.lines().filter_map(|line| line.strip_prefix(key));
                let value = values.next().unwrap_or_default().trim();
                let value = &value[..value.floor_char_boundary(FIELD_BYTES)];
                // Its quoted strings are JSON's too.
                serde_json::from_str(value).unwrap_or_else(|_| value.to_string())
            };
            Self {
                api: field(""),
                description: field("  Description:"),
                driver: field("  Driver:"),
                driver_version: field("  Driver Version:"),
            }
        };
        devices.map(read).collect()
    }

    /// Follows the offload suite's `lit.cfg.py`. `gpu_name` is a regular
    /// expression there; here one that is more than plain text matches nothing.
    pub(super) fn choose<'a>(
        devices: &'a [Self],
        suite: &str,
        gpu_name: Option<&str>,
    ) -> Option<&'a Self> {
        let has = |word: &str| suite.split('-').any(|part| part == word);
        let apis = [("d3d12", "DirectX"), ("vk", "Vulkan"), ("mtl", "Metal")];
        let (_, api) = apis.into_iter().find(|(word, _)| has(word))?;
        let wanted = has("lavapipe").then_some("llvmpipe").or(gpu_name);
        let wanted = wanted.map(str::to_lowercase);
        devices.iter().filter(|it| it.api == api).find(|device| {
            let is_warp = device.description.contains(WARP);
            match &wanted {
                _ if api == "Metal" || (is_warp && has("warp")) => true,
                Some(name) => device.description.to_lowercase().contains(name),
                None => api == "Vulkan" || !(is_warp || has("warp")),
            }
        })
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.driver_version.as_str() {
            "" => write!(f, "{}", self.description),
            version => write!(f, "{}, {version}", self.description),
        }
    }
}

use std::fmt;

use hlsl_fs::Environment;
use serde::{Deserialize, Serialize};

/// How an attempt to enumerate devices ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ProbeStatus {
    /// At least one device answered.
    Ok,
    /// A driver loaded, and has no hardware here.
    NoDevice,
    /// The loader is missing, or returned an error.
    Failed,
    /// The process died.
    Crashed,
    /// The time limit passed.
    Hung,
}

impl ProbeStatus {
    /// Whether it takes the calling program down, whatever other drivers do.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Crashed | Self::Hung)
    }
}

impl fmt::Display for ProbeStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A device as it describes itself, which can differ from its manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Device {
    /// Such as `llvmpipe (LLVM 15.0.6, 256 bits)`.
    pub name: String,
    /// The driver's name for itself, such as `llvmpipe`. Empty before Vulkan 1.2.
    pub driver: String,
    /// Such as `Mesa 22.3.6 (LLVM 15.0.6)`.
    pub driver_version: String,
    /// Such as `1.3.230`.
    pub api_version: String,
    /// The layers before it that call themselves tools, as the validation layer does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tool_layers: Vec<String>,
}

/// What the loader answered in a child process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probe {
    pub(crate) status: ProbeStatus,
    pub(crate) devices: Vec<Device>,
    pub(crate) loader_version: Option<String>,
    pub(crate) lacks_loader: bool,
    pub(crate) detail: Option<String>,
}

impl Probe {
    pub(crate) fn ended(status: ProbeStatus, detail: impl Into<String>) -> Self {
        Self {
            status,
            devices: Vec::new(),
            loader_version: None,
            lacks_loader: false,
            detail: Some(detail.into()),
        }
    }

    /// How it ended.
    pub fn status(&self) -> ProbeStatus {
        self.status
    }

    /// The devices, in the loader's order.
    pub fn devices(&self) -> &[Device] {
        &self.devices
    }

    /// The device that the offload suite takes: the first whose name matches
    /// `OFFLOADTEST_GPU_NAME`, when that is set.
    pub fn suite_device(&self, env: &Environment) -> Option<&Device> {
        let Some(pattern) = env.get("OFFLOADTEST_GPU_NAME") else {
            return self.devices.first();
        };
        let pattern = fancy_regex::Regex::new(&format!("(?i){pattern}")).ok()?;
        (self.devices.iter()).find(|device| pattern.is_match(&device.name).unwrap_or(false))
    }

    /// The loader's API version, if it lived to say.
    pub fn loader_version(&self) -> Option<&str> {
        self.loader_version.as_deref()
    }

    /// Whether the loader itself could not be loaded, so that the probe says
    /// nothing of any driver.
    pub fn lacks_loader(&self) -> bool {
        self.lacks_loader
    }

    /// What went wrong: the loader's error, the signal, or the time limit.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }
}

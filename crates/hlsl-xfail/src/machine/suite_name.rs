use super::Machine;
use crate::features::{APIS, COMPILERS};
use crate::{Error, Result};

impl Machine {
    /// What a suite's name alone tells: the compiler, the API, and whether the
    /// device is WARP or named as lavapipe. `clang-vk` may be lavapipe too.
    /// The prefixes `OffloadTest-` and `check-hlsl-` are optional.
    pub fn from_suite(suite: &str) -> Result<Self> {
        let prefixes = ["OffloadTest-", "check-hlsl-"];
        let short = prefixes.iter().find_map(|p| suite.strip_prefix(p));
        let short = short.unwrap_or(suite);
        let (compiler, platform) = match short.strip_prefix("clang-") {
            Some(platform) => ("Clang", platform),
            None => ("DXC", short),
        };
        let (api, device) = match platform {
            "d3d12" => ("DirectX", None),
            "warp-d3d12" => ("DirectX", Some("WARP")),
            "vk" => ("Vulkan", None),
            "vk-lavapipe" => ("Vulkan", Some("Lavapipe")),
            "mtl" => ("Metal", None),
            _ => return Err(Error::UnknownSuite { name: suite.into() }),
        };
        let mut machine = Self::with_compiler_and_api(short, compiler, api);
        // The configuration stops with an error if another suite picks WARP.
        machine.set("WARP", false);
        if api != "Vulkan" {
            machine.set("Lavapipe", false);
        }
        if let Some(device) = device {
            machine.set_device(device);
        }
        Ok(machine)
    }

    pub(super) fn with_compiler_and_api(label: &str, compiler: &str, api: &str) -> Self {
        let mut machine = Self::unknown(label);
        for name in COMPILERS.into_iter().chain(APIS) {
            machine.set(name, name == compiler || name == api);
        }
        machine
    }
}

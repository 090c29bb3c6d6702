//! Why a tree lacks an offload suite.

use hlsl_build::lit::Suite;
use hlsl_fs::near_misses;

use crate::Failure;
use crate::output::shell_line;

/// `choices` are the suites that the tree has.
pub(super) fn absent(failure: Failure, name: &str, choices: &[String]) -> Failure {
    let near = near_misses(name, choices);
    if name == "check-hlsl" || choices.is_empty() {
        failure.hint("the tree's CMake options leave out the offload suites that could run")
    } else if Suite::usual_names().contains(&name) {
        failure.hint(why(name, choices, std::env::consts::OS))
    } else if near.is_empty() {
        let command = shell_line(["hd", "test", "all", name]);
        failure.suggest("a pattern goes after a suite, or after `all`", command)
    } else {
        failure.near(&near)
    }
}

/// Follows the suite's `test/CMakeLists.txt`, for one of its usual names.
fn why(name: &str, choices: &[String], os: &str) -> &'static str {
    let has = |wanted: &str| choices.iter().any(|it| it == wanted);
    let is_windows = os == "windows";
    match name {
        _ if name.strip_prefix("clang-").is_some_and(has) => {
            "the Clang suites need OFFLOADTEST_TEST_CLANG=ON"
        }
        _ if !is_windows && (name.contains("warp") || name.ends_with("lavapipe")) => {
            "that suite exists only on Windows"
        }
        _ if name.ends_with("mtl") => "the Metal suites need macOS and Metal's shader converter",
        _ if has("warp-d3d12") && !has("d3d12") => "OFFLOADTEST_WARP_ONLY leaves it out",
        _ if name.ends_with("d3d12") && is_windows => {
            "CMake found no d3d12.h; add a Windows SDK in the Visual Studio Installer, then run \
             `hd configure`"
        }
        _ if name.ends_with("d3d12") => {
            "the D3D12 suites need Windows, or WSL with DirectX-Headers"
        }
        _ if name.ends_with("lavapipe") && has("vk") => {
            "this commit of the suite is older than that; test `vk` with --vk-driver lavapipe"
        }
        _ if is_windows => "CMake found no Vulkan SDK; install it, then run `hd configure`",
        _ => "CMake found no Vulkan headers and loader; install them, then run `hd configure`",
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reason_fits_the_system_and_the_suites_that_are_there() {
        for (name, choices, os, reason) in [
            ("warp-d3d12", "d3d12 vk", "linux", "only on Windows"),
            ("clang-d3d12", "vk clang-vk", "linux", "or WSL"),
            ("warp-d3d12", "vk", "windows", "Windows SDK"),
            (
                "clang-warp-d3d12",
                "d3d12 warp-d3d12",
                "windows",
                "TEST_CLANG",
            ),
            ("d3d12", "warp-d3d12", "windows", "WARP_ONLY"),
            ("vk-lavapipe", "d3d12 warp-d3d12", "windows", "Vulkan SDK"),
            ("vk-lavapipe", "vk", "windows", "older"),
            ("clang-vk", "d3d12", "linux", "Vulkan headers"),
        ] {
            let choices = Vec::from_iter(choices.split(' ').map(String::from));
            let why = super::why(name, &choices, os);
            assert!(why.contains(reason), "{name} on {os}: {why}");
        }
    }
}

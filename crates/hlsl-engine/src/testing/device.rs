//! The devices of the suites that do not use Vulkan, which only the suite can list.

use std::env::consts::EXE_SUFFIX;
use std::time::Duration;

use hlsl_build::lit::Suite;
use hlsl_fs::Environment;
use hlsl_process::{CancelToken, Process};
use hlsl_triage::ci::Device;

use super::driver::is_vulkan;

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// Each once, with its driver's version. `tree` is the suites' build directory.
/// Starts no process if all use Vulkan.
pub(super) fn others(
    suites: &[Suite],
    tree: &camino::Utf8Path,
    env: &Environment,
    cancel: &CancelToken,
) -> Vec<String> {
    let names = suites.iter().map(Suite::name);
    let names = Vec::from_iter(names.filter(|it| *it != "unit" && !is_vulkan(it)));
    let (Ok(gpu_name), false) = (Suite::gpu_name_for(suites, env), names.is_empty()) else {
        return Vec::new();
    };
    let mut command = env.command(tree.join(format!("bin/api-query{EXE_SUFFIX}")));
    let is_cancelled = || cancel.is_cancelled();
    let query = Process::new(&mut command).time_limit(TIME_LIMIT);
    // lit runs it too, and reports its faults.
    let output = query.cancel_when(&is_cancelled).output();
    let dump = output.map(|it| it.stdout).unwrap_or_default();
    let dump = String::from_utf8_lossy(&dump);
    let devices = (names.iter()).filter_map(|suite| Device::of_suite(suite, &dump, gpu_name));
    let distinct = std::collections::BTreeSet::from_iter(devices.map(|it| it.to_string()));
    distinct.into_iter().collect()
}

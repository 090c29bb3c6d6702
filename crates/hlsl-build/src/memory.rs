//! Keeping a build inside the machine's memory, and recognising one that was not.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Arguments;

const GIB: u64 = 1 << 30;

/// Links take memory in parts of this size.
const PART: u64 = 2 * GIB;

/// What the shell, GCC, Clang, sccache and Ninja each say of a SIGKILL.
const KILLED: [&str; 5] = [
    "Killed signal terminated",
    "unable to execute command: Killed",
    "with signal 9",
    "by signal 9",
    "[code=137]",
];

/// The bytes of memory that a build may use: the machine's, or less in a
/// container or a limited cgroup. It does not vary with what is free.
/// `None` on a system that cannot be asked.
pub fn limit() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let of_cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        let only_this = ProcessesToUpdate::Some(&[pid]);
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(only_this, false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    Some(of_cgroup.map_or(system.total_memory(), |cgroup| cgroup.total_memory))
}

/// The CMake argument that fits LLVM's or DXC's parallel links into `memory`
/// bytes. `None` when `cmake_arguments` already limit them.
pub fn link_jobs_argument(memory: u64, cmake_arguments: &Arguments) -> Option<String> {
    let value = |variable| cmake_arguments.value(variable);
    if value("LLVM_PARALLEL_LINK_JOBS")
        .or(value("LLVM_RAM_PER_LINK_JOB"))
        .is_some()
    {
        return None;
    }
    let per_link = PART * parts_for_link(cmake_arguments);
    // Rounded, since a machine with 16 GiB reports a little less.
    let jobs = (memory.saturating_add(per_link / 8) / per_link).max(1);
    Some(format!("-DLLVM_PARALLEL_LINK_JOBS={jobs}"))
}

/// How many parts a link of LLVM or DXC takes.
pub(crate) fn parts_for_link(cmake_arguments: &Arguments) -> u64 {
    let build_type = cmake_arguments
        .value("CMAKE_BUILD_TYPE")
        .map(str::to_lowercase);
    match build_type.as_deref() {
        Some("release" | "minsizerel") => 1,
        _ => 4,
    }
}

/// How many parts there are in `memory` bytes, rounded as above.
pub(crate) fn parts_in(memory: u64) -> u64 {
    (memory.saturating_add(PART / 2) / PART).max(1)
}

/// A step of a build that SIGKILL ended, which is how the kernel frees memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KilledJob {
    /// The file it was making.
    pub output: String,
    /// Whether it was a compile. Otherwise it was a link, or another tool.
    pub is_compile: bool,
}

/// Finds the first killed step in the output of a failed Ninja.
pub fn killed_job(ninja_output: &str) -> Option<KilledJob> {
    ninja_output.split("FAILED: ").skip(1).find_map(|failure| {
        let (heading, rest) = failure.split_once('\n')?;
        let output = heading.rsplit("] ").next()?.trim_start_matches("\x1b[0m");
        let output = output.trim().to_owned();
        // Such a target's output is lit's, and a killed test is no build step.
        if output.contains("CMakeFiles/check-") {
            return None;
        }
        let is_compile = output.ends_with(".o") || output.ends_with(".obj");
        let after_command = rest.lines().skip(1);
        let said: Vec<&str> = after_command.take_while(|line| !is_ninjas(line)).collect();
        // Where `sh` hands its process to the compiler, nobody is left to tell.
        let silent = is_compile && said.is_empty() && !heading.contains("[code=");
        let killed = silent || says_killed(heading) || said.into_iter().any(says_killed);
        killed.then_some(KilledJob { output, is_compile })
    })
}

fn is_ninjas(line: &str) -> bool {
    line.starts_with('[') || line.starts_with("ninja: ")
}

fn says_killed(line: &str) -> bool {
    let by_shell = line.trim() == "Killed" || line.contains(" Killed  ");
    by_shell || line.contains("Killed: 9") || KILLED.iter().any(|words| line.contains(words))
}

//! Starting and ending a family of processes, by sessions, groups and signals.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use process_wrap::std::ChildWrapper;
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System};

use crate::{GRACE, LINGER, POLL};

#[allow(unsafe_code, reason = "no safe call starts a session")]
pub(crate) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    // SAFETY: `setsid` may be called between `fork` and `exec`.
    unsafe {
        let start_session = || Ok(rustix::process::setsid().map(drop)?);
        std::os::unix::process::CommandExt::pre_exec(command, start_session);
    }
    command.spawn()
}

/// Whether the detached `leader` has started `process`. lit's tests have no marker.
pub(crate) fn is_started_by(_: &System, process: &Process, leader: u32, _marker: &OsStr) -> bool {
    process.session_id().is_some_and(|it| it.as_u32() == leader)
}

/// Interrupts, kills after `grace`, and returns when nothing is left.
pub(crate) fn stop(child: &mut dyn ChildWrapper, grace: Duration) {
    let mut system = System::new().ok();
    // Remembered, since a process whose parent has died is no descendant any more.
    let mut family = HashSet::from([Pid::from_u32(child.id())]);
    let mut asked = false;
    let mut deadline = Instant::now() + grace;
    // A process stuck in the kernel's half of a driver outlives SIGKILL.
    while Instant::now() < deadline + GRACE {
        let living = system.as_mut().map(|it| living(it, &mut family));
        let living = living.unwrap_or_default();
        let has_ended = !matches!(child.inner_mut().try_wait(), Ok(None));
        if has_ended {
            deadline = deadline.min(Instant::now() + LINGER);
        }
        if Instant::now() >= deadline {
            let _ = child.start_kill();
            living.iter().for_each(|process| _ = process.kill());
        } else if !std::mem::replace(&mut asked, true) {
            // Once only: a second signal would stop lit from writing its report.
            interrupt(child, &living);
        }
        if has_ended && living.is_empty() {
            return;
        }
        std::thread::sleep(POLL);
    }
}

/// Signals the child's own group, whose leader passes it on to others; or else each process.
fn interrupt(child: &dyn ChildWrapper, living: &[&Process]) {
    if (child as &dyn std::any::Any).is::<process_wrap::std::ProcessGroupChild>() {
        return drop(child.signal(rustix::process::Signal::INT.as_raw()));
    }
    for process in living {
        let _ = process.kill_with(Signal::Interrupt);
    }
}

/// Adds to `family` its children and the members of its groups, and gives those that run.
fn living<'a>(system: &'a mut System, family: &mut HashSet<Pid>) -> Vec<&'a Process> {
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, nothing);
    let ourselves = system.process(Pid::from_u32(std::process::id()));
    let session = ourselves.and_then(Process::session_id);
    // A daemon, such as sccache's server, has its own session and works for others too.
    let mut all = Vec::from_iter(system.processes().values());
    all.retain(|it| it.status() != ProcessStatus::Zombie && it.session_id() == session);
    while let Some(member) = all.iter().find(|it| {
        let mut ties = [it.parent(), group_of(it.pid())].into_iter().flatten();
        !family.contains(&it.pid()) && ties.any(|pid| family.contains(&pid))
    }) {
        family.insert(member.pid());
    }
    all.retain(|it| family.contains(&it.pid()));
    all
}

/// The group is 0 where its leader is outside our container, which rustix does not allow for.
fn group_of(pid: Pid) -> Option<Pid> {
    let pid = nix::unistd::Pid::from_raw(pid.as_u32().cast_signed());
    let group = nix::unistd::getpgid(Some(pid)).ok()?;
    Some(Pid::from_u32(group.as_raw().cast_unsigned()))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// Process 1 of a container is in group 0, and so are the kernel's threads.
    #[test]
    fn the_first_processes_have_the_groups_that_the_kernel_lists() {
        for pid in [1, 2, std::process::id()] {
            let Ok(stat) = std::fs::read_to_string(format!("/proc/{pid}/stat")) else {
                continue;
            };
            let (_, fields) = stat.rsplit_once(") ").unwrap();
            let group = fields.split(' ').nth(2).unwrap().parse().ok();
            assert_eq!(group_of(Pid::from_u32(pid)), group.map(Pid::from_u32));
        }
    }
}

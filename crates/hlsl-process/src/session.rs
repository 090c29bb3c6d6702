//! A program that outlives its terminal, and how to end all that it has started.

use std::ffi::OsStr;
use std::io;
use std::process::{Child, Command};

use sysinfo::{Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::POLL;
use crate::system::{is_started_by, spawn_detached};

/// A process stuck in the kernel outlives any number of kills.
const KILL_ROUNDS: usize = 80;

/// Starts `command` where no signal to the caller's group or terminal reaches it.
pub fn detach(command: &mut Command) -> io::Result<Child> {
    spawn_detached(command)
}

/// Kills what is left of the program that [`detach`] started as `leader`, with
/// `marker` (`NAME=value`) in its environment. Without that proof the id may be
/// another's by now, and nothing is signalled. On Unix, a daemon that it started stays.
pub fn kill_detached(leader: u32, marker: &OsStr) {
    let Ok(mut system) = System::new() else {
        return;
    };
    let details = ProcessRefreshKind::nothing().without_tasks();
    let mut is_proven = false;
    for _ in 0..KILL_ROUNDS {
        let details = details.with_environ(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        let is_member = |it: &&Process| is_started_by(&system, it, leader, marker);
        let living = system
            .processes()
            .values()
            .filter(|it| it.status() != ProcessStatus::Zombie);
        let members = Vec::from_iter(living.filter(is_member));
        is_proven |= members.iter().any(|it| has_marker(it, marker));
        if !is_proven || members.is_empty() {
            return;
        }
        members.iter().for_each(|it| _ = it.kill());
        std::thread::sleep(POLL);
    }
}

pub(crate) fn has_marker(process: &Process, marker: &OsStr) -> bool {
    process.environ().iter().any(|it| it == marker)
}

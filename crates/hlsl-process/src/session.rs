//! A program that outlives its terminal, and how to end all that it has started.

use std::ffi::OsStr;
use std::io;
use std::process::{Child, Command};

use sysinfo::{Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::stop::POLL;

/// A process stuck in the kernel outlives any number of kills.
const KILL_ROUNDS: usize = 80;

/// Starts `command` where no signal to the caller's group or terminal reaches it.
#[cfg_attr(unix, allow(unsafe_code, reason = "no safe call starts a session"))]
pub fn detach(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    // SAFETY: `setsid` may be called between `fork` and `exec`.
    unsafe {
        let start_session = || Ok(rustix::process::setsid().map(drop)?);
        std::os::unix::process::CommandExt::pre_exec(command, start_session);
    }
    #[cfg(windows)]
    {
        const DETACHED_IN_NEW_GROUP: u32 = 0x8 | 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, DETACHED_IN_NEW_GROUP);
    }
    command.spawn()
}

/// Kills what is left of the program that [`detach`] started as `leader`, with
/// `marker` (`NAME=value`) in its environment. Without that proof the id may be
/// another's by now, and nothing is signalled. A daemon that it started stays.
pub fn kill_detached(leader: u32, marker: &OsStr) {
    let Ok(mut system) = System::new() else {
        return;
    };
    let details = ProcessRefreshKind::nothing().without_tasks();
    let is_marked = |it: &&Process| it.environ().iter().any(|it| it == marker);
    let mut is_proven = false;
    for _ in 0..KILL_ROUNDS {
        let details = details.with_environ(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        // lit's tests have no marker, and on Windows a session is a whole login's.
        let is_member = |it: &&Process| match cfg!(unix) {
            true => it.session_id().is_some_and(|it| it.as_u32() == leader),
            false => is_marked(it),
        };
        let living = system
            .processes()
            .values()
            .filter(|it| it.status() != ProcessStatus::Zombie);
        let members = Vec::from_iter(living.filter(is_member));
        is_proven |= members.iter().any(is_marked);
        if !is_proven || members.is_empty() {
            return;
        }
        members.iter().for_each(|it| _ = it.kill());
        std::thread::sleep(POLL);
    }
}

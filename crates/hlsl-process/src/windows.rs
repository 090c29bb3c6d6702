//! Starting and ending a family of processes, by Job Objects and parents' ids.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use process_wrap::std::ChildWrapper;
use sysinfo::{Process, System};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW,
};

use crate::session::has_marker;
use crate::{GRACE, POLL};

/// Ids that were reused can make a ring of parents.
const MOST_ANCESTORS: usize = 64;

#[allow(unsafe_code, reason = "no safe call keeps a handle from a child")]
pub(crate) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    // Else the child would hold our outputs open, and their reader would wait for its end.
    let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
    for handle in [
        stdin.as_raw_handle(),
        stdout.as_raw_handle(),
        stderr.as_raw_handle(),
    ] {
        // SAFETY: it only clears a flag, and fails for a handle that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    // With no console at all, each program that it starts would open a window.
    let flags = CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP;
    match command
        .creation_flags(flags | CREATE_BREAKAWAY_FROM_JOB)
        .spawn()
    {
        // We are in a Job Object that lets nothing leave.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            command.creation_flags(flags).spawn()
        }
        spawned => spawned,
    }
}

/// Whether `process` or an ancestor has the marker, which lit's tests lack.
pub(crate) fn is_started_by(all: &System, process: &Process, _leader: u32, marker: &OsStr) -> bool {
    // A process keeps its parent's id, which a later one may have by now.
    let parent = |child: &&Process| {
        (all.process(child.parent()?)).filter(|it| it.start_time() <= child.start_time())
    };
    let mut line = std::iter::successors(Some(process), parent).take(MOST_ANCESTORS);
    line.any(|it| has_marker(it, marker))
}

/// Ends the child's Job Object, and returns when that is empty. Nothing here can ask
/// one program to end, so it gets no grace.
pub(crate) fn stop(child: &mut dyn ChildWrapper, _grace: Duration) {
    let _ = child.start_kill();
    let start = Instant::now();
    while matches!(child.try_wait(), Ok(None)) && start.elapsed() < GRACE {
        std::thread::sleep(POLL);
    }
}

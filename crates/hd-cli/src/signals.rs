//! Ctrl-C and SIGTERM stop the children too.
//!
//! The children stay in our process group, so that they can use the terminal.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System};

use crate::{Failure, Output};

const POLL: Duration = Duration::from_millis(50);
/// The terminal sends Ctrl-C to the children itself. A second one too soon
/// would stop lit from writing its report.
const TERMINAL_HEAD_START: Duration = Duration::from_millis(1500);
/// How long children get to stop, and then the command to wind up.
const GRACE: Duration = Duration::from_secs(5);

/// Marks git's brief writes, which do harm only when cut short.
const UNINTERRUPTIBLE: &str = "HD_UNINTERRUPTIBLE=1";

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// Set once the children are gone, to whether there were any.
static HAD_CHILDREN: OnceLock<bool> = OnceLock::new();

/// The signal that has asked this command to stop, if any has.
pub fn received() -> Option<u8> {
    Some(RECEIVED.load(Ordering::SeqCst) as u8).filter(|&signal| signal != 0)
}

pub fn install(json: bool) -> std::io::Result<()> {
    // lit's tests ignore Ctrl-C and outlive lit. This keeps them our descendants.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, RECEIVED.clone(), signal as usize)?;
    }
    std::thread::spawn(move || {
        let signal = loop {
            match received() {
                Some(signal) => break signal,
                None => std::thread::sleep(POLL),
            }
        };
        let failure = settle(signal);
        // The command may have a run to record, or may be blocked on a lock for good.
        std::thread::sleep(if HAD_CHILDREN.get() == Some(&true) {
            GRACE
        } else {
            GRACE / 5
        });
        Output::new(json).failure(&failure);
        std::process::exit(failure.status.into());
    });
    Ok(())
}

/// Returns once no child is left, with how the command is to end.
pub fn settle(signal: u8) -> Failure {
    HAD_CHILDREN.get_or_init(|| stop_descendants(signal));
    Failure {
        status: 128 + signal,
        ..Failure::failed("interrupted", "interrupted")
    }
}

fn stop_descendants(signal: u8) -> bool {
    let (Ok(mut system), Ok(ourselves)) = (System::new(), sysinfo::get_current_pid()) else {
        return true;
    };
    let from_terminal = i32::from(signal) == SIGINT && std::io::stderr().is_terminal();
    let head_start = if from_terminal {
        TERMINAL_HEAD_START
    } else {
        Duration::ZERO
    };
    // Remembered, since a process whose parent has died is no descendant any more.
    let mut family = HashSet::from([ourselves]);
    let mut asked = HashSet::new();
    let start = Instant::now();
    loop {
        system.refresh_processes_specifics(
            ProcessesToUpdate::All,
            true,
            ProcessRefreshKind::nothing()
                .without_tasks()
                .with_environ(sysinfo::UpdateKind::Always),
        );
        let living = living_descendants(&system, &mut family, ourselves);
        if living.is_empty() || start.elapsed() > 2 * GRACE {
            return family.len() > 1;
        }
        for process in living {
            // SIGINT, whatever we got: on that one lit still writes its report.
            if start.elapsed() > GRACE {
                let _ = process.kill();
            } else if start.elapsed() >= head_start && asked.insert(process.pid()) {
                let _ = process.kill_with(Signal::Interrupt);
            }
        }
        std::thread::sleep(POLL);
    }
}

fn living_descendants<'a>(
    system: &'a System,
    family: &mut HashSet<Pid>,
    ourselves: Pid,
) -> Vec<&'a Process> {
    let all = || system.processes().values();
    // A daemon, such as sccache's server, works for other builds too.
    let session = system.process(ourselves).and_then(Process::session_id);
    let is_daemon =
        |process: &Process| process.parent() == Some(ourselves) && process.session_id() != session;
    while let Some(child) = all().find(|process| {
        !family.contains(&process.pid())
            && !is_daemon(process)
            && process
                .parent()
                .is_some_and(|parent| family.contains(&parent))
    }) {
        family.insert(child.pid());
    }
    let is_living = |process: &&Process| {
        process.pid() != ourselves && process.status() != ProcessStatus::Zombie
    };
    all()
        .filter(|process| family.contains(&process.pid()))
        .filter(is_living)
        .filter(|process| {
            !process
                .environ()
                .iter()
                .any(|variable| variable == UNINTERRUPTIBLE)
        })
        .collect()
}

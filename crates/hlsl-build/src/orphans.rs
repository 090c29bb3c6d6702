//! The programs that run in a tree, above all those that a killed command left.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use camino::Utf8Path;
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::{Error, Result, Tree};

/// Set to the tree for every program run in it, so that they can be found again.
pub(crate) const MARKER: &str = "HD_BUILD_TREE";

const POLL: Duration = Duration::from_millis(100);

/// After this many looks in a row with no test running, a lit is taken for stuck.
const IDLE_POLLS: u32 = 10;

/// A process stuck in the kernel outlives any number of kills.
const KILL_ROUNDS: u32 = 20;

/// Waits for the programs that were started for `dir`, first naming them to `on_wait`.
pub(crate) fn outlast(
    dir: &Utf8Path,
    on_wait: impl FnOnce(&[String]),
    is_cancelled: impl Fn() -> bool,
) -> Result<()> {
    let Ok(mut system) = System::new() else {
        return Ok(());
    };
    let (mut on_wait, mut idle_polls) = (Some(on_wait), 0);
    loop {
        refresh(&mut system);
        let running = working_in(&system, dir);
        if running.is_empty() {
            return Ok(());
        } else if is_cancelled() {
            return Err(Error::Interrupted);
        }
        if let Some(on_wait) = on_wait.take() {
            let name = |process: &&Process| process.name().to_string_lossy().into();
            on_wait(&Vec::from_iter(running.iter().map(name)));
        }
        // lit never ends once it has printed to a pipe whose reader is dead.
        let lit = Vec::from_iter(running.into_iter().filter(|process| is_lit(process)));
        idle_polls = if runs_a_test(&system, &lit) {
            0
        } else {
            idle_polls + 1
        };
        if idle_polls >= IDLE_POLLS {
            for process in lit {
                let _ = process.kill();
            }
        }
        std::thread::sleep(POLL);
    }
}

impl Tree {
    /// Kills what a [`Runner`](crate::Runner) has running in this tree, such as a
    /// lit that hangs. It is for another thread of whoever holds the tree's lock.
    pub fn kill_programs(&self) {
        let Ok(mut system) = System::new() else {
            return;
        };
        // Again, since one may start another as it is killed.
        for _ in 0..KILL_ROUNDS {
            refresh(&mut system);
            let running = working_in(&system, self.dir());
            if running.is_empty() {
                return;
            }
            running.iter().for_each(|process| _ = process.kill());
            std::thread::sleep(POLL);
        }
    }
}

fn refresh(system: &mut System) {
    let details = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_environ(UpdateKind::Always)
        .with_cwd(UpdateKind::Always)
        .with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
}

fn working_in<'a>(system: &'a System, dir: &Utf8Path) -> Vec<&'a Process> {
    let marker = OsString::from(format!("{MARKER}={dir}"));
    let ourselves = sysinfo::get_current_pid().ok();
    let marked = system
        .processes()
        .values()
        .filter(|process| Some(process.pid()) != ourselves && process.environ().contains(&marker));
    // A cache's server inherits the marker too, and never ends.
    let working = marked.filter(|process| {
        let named = process
            .cmd()
            .iter()
            .any(|word| Path::new(word).starts_with(dir));
        let is_server = process
            .environ()
            .iter()
            .any(|variable| variable == "SCCACHE_START_SERVER=1");
        !is_server && (named || process.cwd().is_some_and(|cwd| cwd.starts_with(dir)))
    });
    working.collect()
}

/// True of lit's workers too, which Python forks or starts through `multiprocessing`.
fn is_lit(process: &Process) -> bool {
    process.cmd().iter().take(3).any(|word| {
        let stem = Path::new(word).file_stem().unwrap_or_default();
        stem == "lit"
            || stem == "llvm-lit"
            || word.to_string_lossy().starts_with("from multiprocessing")
    })
}

fn runs_a_test(system: &System, lit: &[&Process]) -> bool {
    let of_lit = |pid| lit.iter().any(|process| process.pid() == pid);
    let mut processes = system.processes().values();
    // A process that has ended has no command line.
    processes.any(|process| {
        !of_lit(process.pid()) && process.parent().is_some_and(of_lit) && !process.cmd().is_empty()
    })
}

/// lit crashes on a record of test times that a kill has cut short.
pub(crate) fn forget_test_times(dir: &Utf8Path) -> std::io::Result<()> {
    let entries = walkdir::WalkDir::new(dir).max_depth(6).into_iter();
    let entries = entries
        .filter_entry(|entry| entry.file_name() != "CMakeFiles")
        .flatten();
    let mut records = entries.filter(|entry| entry.file_name() == ".lit_test_times.txt");
    records.try_for_each(|record| fs_err::remove_file(record.path()))
}

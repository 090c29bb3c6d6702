//! `hd.exe`, in what Windows does differently. `./dev windows` runs these under Wine.
#![cfg(windows)]

mod day;
mod files;
mod processes;

use hd_testkit::Sample;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// The names of the processes that have the sample's variables, as lit's tests do too.
fn processes_of(sample: &Sample) -> Vec<String> {
    let mut system = System::new().unwrap();
    let details = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    let marker = format!("HD_SAMPLE_DIR={}", sample.dir());
    let all = system.processes().values();
    let marked = all.filter(|it| it.environ().iter().any(|it| *it == *marker));
    let names = marked.map(|it| it.name().to_string_lossy().into_owned());
    // A console's host ends a moment after its last program.
    Vec::from_iter(names.filter(|it| it != "conhost.exe"))
}

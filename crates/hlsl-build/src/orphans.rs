//! What a killed command leaves behind in a tree.

use std::ffi::OsString;

use camino::Utf8Path;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// Set to the tree for every program run in it, so that they can be found again.
pub(crate) const MARKER: &str = "HD_BUILD_TREE";

/// The names of the programs that were started for `dir`, and still run.
pub(crate) fn running_in(dir: &Utf8Path) -> Vec<String> {
    let marker = OsString::from(format!("{MARKER}={dir}"));
    let details = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_environ(UpdateKind::Always)
        .with_cwd(UpdateKind::Always)
        .with_cmd(UpdateKind::Always);
    let Ok(mut system) = System::new() else {
        return Vec::new();
    };
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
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
            .any(|word| std::path::Path::new(word).starts_with(dir));
        let is_server = process
            .environ()
            .iter()
            .any(|variable| variable == "SCCACHE_START_SERVER=1");
        !is_server && (named || process.cwd().is_some_and(|cwd| cwd.starts_with(dir)))
    });
    working
        .map(|process| process.name().to_string_lossy().into())
        .collect()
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

//! Reading, writing, copying and comparing files. Each panics on failure.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use walkdir::WalkDir;

/// A file's text.
#[track_caller]
pub fn read(file: impl AsRef<Path>) -> String {
    fs_err::read_to_string(file).unwrap()
}

/// Writes a file, and makes the directories above it.
#[track_caller]
pub fn write(file: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    fs_err::create_dir_all(file.as_ref().parent().unwrap()).unwrap();
    fs_err::write(file, contents).unwrap();
}

/// Writes an executable `sh` script.
#[track_caller]
pub fn write_program(file: impl AsRef<Path>, script: &str) {
    crate::machine::require_sh();
    // A file that this process wrote could still be open in another test's
    // forked child, and running it would then fail with "text file busy".
    let draft = tempfile::NamedTempFile::new().unwrap();
    write(&draft, format!("#!/bin/sh\n{script}\n"));
    let mut install = Command::new("install");
    install.arg("-D").arg(draft.path()).arg(file.as_ref());
    assert!(install.status().unwrap().success());
}

/// Copies a directory as `cp -a` does, which on Unix is by calling it.
#[track_caller]
pub fn copy_tree(from: impl AsRef<Path>, to: impl AsRef<Path>) {
    if cfg!(windows) {
        for entry in WalkDir::new(&from).into_iter().map(Result::unwrap) {
            let copy = to.as_ref().join(entry.path().strip_prefix(&from).unwrap());
            match entry.file_type().is_dir() {
                true => fs_err::create_dir_all(copy).unwrap(),
                false => drop(fs_err::copy(entry.path(), copy).unwrap()),
            }
        }
        return;
    }
    let mut copy = Command::new("cp");
    copy.arg("-aT").arg(from.as_ref()).arg(to.as_ref());
    assert!(copy.status().unwrap().success());
}

/// Every path under a directory, with each file's size and time, to show that
/// a command changed nothing there.
#[derive(Debug)]
pub struct Snapshot {
    dir: PathBuf,
    entries: BTreeMap<PathBuf, Option<(u64, SystemTime)>>,
}

impl Snapshot {
    /// Records the directory as it is now.
    pub fn of(dir: impl AsRef<Path>) -> Self {
        let dir = dir.as_ref();
        let describe = |entry: walkdir::DirEntry| {
            let metadata = entry.metadata().unwrap();
            let file = (metadata.len(), metadata.modified().unwrap());
            let path = entry.path().strip_prefix(dir).unwrap().into();
            (path, (!metadata.is_dir()).then_some(file))
        };
        let entries = WalkDir::new(dir).into_iter().map(Result::unwrap);
        Self {
            dir: dir.into(),
            entries: entries.map(describe).collect(),
        }
    }

    /// The relative paths that were made, removed or written since.
    pub fn changes(&self) -> Vec<String> {
        let now = Self::of(&self.dir).entries;
        let paths: BTreeSet<_> = now.keys().chain(self.entries.keys()).collect();
        let differs = |path: &&PathBuf| now.get(*path) != self.entries.get(*path);
        let changed = paths.into_iter().filter(differs);
        changed
            .map(|path| path.display().to_string().replace(MAIN_SEPARATOR, "/"))
            .collect()
    }

    /// Panics with the changes, if there are any.
    #[track_caller]
    pub fn assert_unchanged(&self) {
        let changes = self.changes();
        assert!(
            changes.is_empty(),
            "changed in {:?}: {changes:#?}",
            self.dir
        );
    }
}

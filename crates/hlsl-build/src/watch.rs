//! Which files have changed, for whatever reads them without Ninja.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::FileType;

use camino::{Utf8Path, Utf8PathBuf};

use crate::fingerprint::{Fingerprint, Statuses};
use crate::{cmake_cache, stamp};

const MOST_NAMED: usize = 3;

/// Files that were edited, added or removed. It displays the first few names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes(Vec<Utf8PathBuf>);

impl Changes {
    /// Their absolute paths, in order.
    pub fn files(&self) -> &[Utf8PathBuf] {
        &self.0
    }

    /// Whether nothing has changed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<Utf8PathBuf> for Changes {
    fn from_iter<I: IntoIterator<Item = Utf8PathBuf>>(files: I) -> Self {
        Self(BTreeSet::from_iter(files).into_iter().collect())
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self
            .0
            .iter()
            .take(MOST_NAMED)
            .filter_map(|file| file.file_name());
        f.write_str(&Vec::from_iter(names).join(", "))?;
        match self.0.len().saturating_sub(MOST_NAMED) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

/// Some files and directories as they are now, to tell later what was written
/// to in between, even if it was put back. Hidden files, editors' backups,
/// Python's caches and build trees inside the directories are left out.
#[derive(Clone, Debug)]
pub struct Watch {
    paths: Vec<Utf8PathBuf>,
    files: BTreeMap<Utf8PathBuf, Fingerprint>,
}

impl Watch {
    /// Starts watching `paths`, which need not exist.
    pub fn new(paths: impl IntoIterator<Item = Utf8PathBuf>) -> Self {
        let paths = Vec::from_iter(paths);
        let files = files_at(&paths);
        let statuses =
            Statuses::settled("".into(), &Vec::from_iter(files.iter().map(AsRef::as_ref)));
        let fingerprints = statuses.into_iter().map(|status| status.fingerprint);
        Self {
            files: files.into_iter().zip(fingerprints).collect(),
            paths,
        }
    }

    /// What has been written, added or removed so far.
    pub fn changes(&self) -> Changes {
        let added = files_at(&self.paths)
            .into_iter()
            .filter(|file| !self.files.contains_key(file));
        let written = self
            .files
            .iter()
            .filter(|(file, old)| Fingerprint::of(file) != **old);
        added.chain(written.map(|(file, _)| file.clone())).collect()
    }
}

pub(crate) fn files_at(paths: &[Utf8PathBuf]) -> Vec<Utf8PathBuf> {
    let entries = paths.iter().flat_map(|path| walk(path));
    entries
        .filter(|(_, kind)| !kind.is_dir())
        .map(|(path, _)| path)
        .collect()
}

/// `top` and what lies below it, less litter and build trees.
pub(crate) fn walk(top: &Utf8Path) -> impl Iterator<Item = (Utf8PathBuf, FileType)> + use<> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let has = |name| entry.path().join(name).exists();
        let is_tree = || entry.file_type().is_dir() && (has(cmake_cache::FILE) || has(stamp::FILE));
        entry.depth() == 0 || !(is_litter(&entry.file_name().to_string_lossy()) || is_tree())
    };
    let entries = walkdir::WalkDir::new(top)
        .into_iter()
        .filter_entry(is_wanted)
        .flatten();
    entries.filter_map(|entry| {
        let kind = entry.file_type();
        Some((entry.into_path().try_into().ok()?, kind))
    })
}

/// Whether this is the name of what editors and Python leave among sources.
pub(crate) fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~') || name == "__pycache__"
}

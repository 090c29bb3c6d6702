//! Finds a worktree's build trees, and measures them.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_resolve::{Resolver, distribution_dir};
use hlsl_worktree::{Kind, Worktree};
use serde::Serialize;
use walkdir::WalkDir;

/// Deep enough for `out/build/debug`, without reading all of LLVM's sources.
const DEEPEST_SEARCHED: usize = 3;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// A build directory, as it is on disk.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BuildDir {
    /// Where it is.
    pub path: Utf8PathBuf,
    /// In bytes.
    pub size: u64,
    /// Whole days since it was last configured or built.
    pub idle_days: u64,
}

impl BuildDir {
    pub(crate) fn measure(path: Utf8PathBuf) -> Self {
        Self {
            size: size_of_dir(&path),
            idle_days: idle_days(&path),
            path,
        }
    }
}

/// The CMake trees in a worktree, and its own build directory wherever that is.
pub(crate) fn build_dirs(resolver: &Resolver, worktree: &Worktree) -> BTreeSet<Utf8PathBuf> {
    let mut found = BTreeSet::new();
    if worktree.kind() == Kind::Golden {
        return found;
    }
    search(worktree.path(), DEEPEST_SEARCHED, &mut found);
    let chosen = resolver.build_dir(worktree).ok().map(|dir| dir.value);
    let known = chosen.into_iter().chain([distribution_dir(worktree)]);
    found.extend(known.filter(|dir| dir.is_dir()));
    found
}

fn search(dir: &Utf8Path, depth: usize, found: &mut BTreeSet<Utf8PathBuf>) {
    for entry in dir.read_dir_utf8().into_iter().flatten().flatten() {
        let dir = entry.path();
        let is_dir = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if !is_dir || entry.file_name().starts_with('.') || dir.join(".git").exists() {
            continue;
        }
        if dir.join("CMakeCache.txt").exists() {
            found.insert(dir.into());
        } else if depth > 1 {
            search(dir, depth - 1, found);
        }
    }
}

/// Every configure and build writes a file at the top of its tree.
pub(crate) fn idle_days(dir: &Utf8Path) -> u64 {
    let files = metadata(WalkDir::new(dir).max_depth(1)).filter(Metadata::is_file);
    let newest = files.filter_map(|file| file.modified().ok()).max();
    let idle = newest.and_then(|time| SystemTime::now().duration_since(time).ok());
    idle.unwrap_or_default().as_secs() / DAY.as_secs()
}

/// Follows no link: a tree has one to another worktree.
pub(crate) fn size_of_dir(dir: &Utf8Path) -> u64 {
    let files = metadata(WalkDir::new(dir)).filter(Metadata::is_file);
    files.map(|file| file.len() / names_of(&file)).sum()
}

/// A distribution shares its large files with the worktree's own tree.
#[cfg_attr(not(unix), expect(unused_variables))]
fn names_of(file: &Metadata) -> u64 {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(file).max(1);
    #[cfg(not(unix))]
    1
}

fn metadata(walk: WalkDir) -> impl Iterator<Item = Metadata> {
    let entries = walk.into_iter().flatten();
    entries.filter_map(|entry| entry.metadata().ok())
}

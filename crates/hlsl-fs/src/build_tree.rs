//! The proof that a directory is a build tree. It is here so that whoever
//! deletes a tree and whoever deletes a worktree ask the same question.

use std::io::{BufRead, BufReader, Read};

use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;

use crate::resolve_path;

const STAMP: &str = "hd-tree.json";

/// Far above LLVM's cache, which is the largest at under a megabyte.
const MOST_BYTES: u64 = 64 << 20;

/// Whether `dir` has a stamp of `hd`'s or a `CMakeCache.txt` that names it, or
/// is a stamped tree that was moved. A project that was configured in place is
/// still sources. Whether git tracks files there is for the caller to ask.
pub fn is_build_tree(dir: &Utf8Path) -> bool {
    let has = |name| dir.join(name).exists();
    let names_it =
        |named: Utf8PathBuf| named.is_absolute() && resolve_path(&named) == resolve_path(dir);
    // A stamp that was copied, as for a bug report, comes without these.
    let came_whole = || ignores_itself(dir) || (has("build.ninja") && has(".ninja_log"));
    let is_stamped = || has(STAMP) && (came_whole() || stamped_dir(dir).is_some_and(names_it));
    (is_stamped() || cached_dir(dir).is_some_and(names_it))
        && !has("CMakeLists.txt")
        && !has(".git")
}

/// Whether `dir` is absent, empty, or as `hd` leaves it when it is killed
/// before it has stamped a tree.
pub fn is_unused_build_dir(dir: &Utf8Path) -> bool {
    let is_ours = |entry: std::fs::DirEntry| match entry.file_name().to_str() {
        Some(".gitignore") => ignores_itself(dir) || entry.metadata().is_ok_and(|it| it.len() == 0),
        Some(name) => name == "hd-cache" || name.starts_with(".hd-tmp-"),
        None => false,
    };
    match dir.read_dir() {
        Ok(mut entries) => entries.all(|entry| entry.is_ok_and(is_ours)),
        Err(_) => !dir.exists(),
    }
}

fn ignores_itself(dir: &Utf8Path) -> bool {
    let text = open(&dir.join(".gitignore")).map(std::io::read_to_string);
    text.is_some_and(|text| text.is_ok_and(|text| text == "*\n"))
}

fn stamped_dir(dir: &Utf8Path) -> Option<Utf8PathBuf> {
    #[derive(Deserialize)]
    struct Stamp {
        dir: String,
    }
    let stamp: Stamp = serde_json::from_reader(open(&dir.join(STAMP))?).ok()?;
    Some(stamp.dir.into())
}

fn cached_dir(dir: &Utf8Path) -> Option<Utf8PathBuf> {
    let lines = open(&dir.join("CMakeCache.txt"))?.split(b'\n');
    lines.map_while(Result::ok).find_map(|line| {
        let value = line.strip_prefix(b"CMAKE_CACHEFILE_DIR:INTERNAL=")?;
        Some(str::from_utf8(value).ok()?.trim_end_matches('\r').into())
    })
}

fn open(file: &Utf8Path) -> Option<impl BufRead + use<>> {
    let file = file.is_file().then(|| std::fs::File::open(file))?.ok()?;
    Some(BufReader::new(file.take(MOST_BYTES)))
}

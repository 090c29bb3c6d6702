//! The files of a worktree that no commit holds, its submodules' included.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Environment, is_build_tree, is_unused_build_dir};

use crate::Result;
use crate::change::submodules::is_filled;
use crate::git::Git;

/// Absolute paths, less what a build or a tool made.
#[derive(Default)]
pub(super) struct LooseFiles {
    pub edits: Vec<Utf8PathBuf>,
    pub untracked: Vec<Utf8PathBuf>,
    pub ignored: Vec<Utf8PathBuf>,
    /// The submodules that are checked out.
    pub submodules: Vec<Utf8PathBuf>,
}

impl LooseFiles {
    pub(super) fn gather(&mut self, checkout: &Utf8Path, env: &Environment) -> Result<()> {
        let git = Git::new(checkout, env);
        let index = git.read(["ls-files", "-svz"])?;
        let index = Vec::from_iter(index.split('\0').filter_map(|entry| entry.split_once('\t')));
        let tracked_dirs: HashSet<&str> =
            (index.iter()).flat_map(|(_, name)| parents(name)).collect();
        let mut made = HashMap::new();
        // A stray run of CMake does not make a directory of sources its own.
        let mut is_made_dir = |name: &str| {
            let dir = checkout.join(name);
            let judge = || is_regenerated(&dir) || (!tracked_dirs.contains(name) && is_made(&dir));
            *made.entry(name.to_owned()).or_insert_with(judge)
        };
        // Spelt out, since the user's settings can hide each of these.
        let status = ["status", "--porcelain", "-z", "--no-renames"];
        let all = [
            "-unormal",
            "--ignored=matching",
            "--ignore-submodules=dirty",
        ];
        for entry in git.read([&status[..], &all].concat())?.split('\0') {
            let Some((code, name)) = entry.split_at_checked(3) else {
                continue;
            };
            let path = checkout.join(name.trim_end_matches('/'));
            match code {
                // A directory that ignores itself is listed file by file.
                "?? " | "!! " if parents(name).any(&mut is_made_dir) || is_product(&path) => {}
                "!! "
                    if ["build/", "build-dist/"].contains(&name) && is_unused_build_dir(&path) => {}
                "?? " => self.untracked.push(path),
                "!! " => self.ignored.push(path),
                _ => self.edits.push(path),
            }
        }
        let mut submodules = Vec::new();
        for &(fields, name) in &index {
            if fields.contains(" 160000 ") {
                submodules.push(checkout.join(name));
            // `status` skips files marked skip-worktree or assume-unchanged.
            } else if !fields.starts_with('H')
                && checkout.join(name).is_file()
                && !fields.contains(&git.read(["hash-object", "--", name])?)
            {
                self.edits.push(checkout.join(name));
            }
        }
        for place in submodules {
            if is_filled(&place) {
                self.gather(&place, env)?;
                self.submodules.push(place);
            // Nor does it look into a submodule's place that has no repository.
            } else if place.exists() && !is_product(&place) {
                self.untracked.push(place);
            }
        }
        Ok(())
    }
}

/// The directories above a path that git printed, outermost first.
fn parents(name: &str) -> impl Iterator<Item = &str> {
    let slashes = name.trim_end_matches('/').match_indices('/');
    slashes.map(|(end, _)| &name[..end])
}

/// Files and directories that tools make again when they are gone.
const REGENERATED: [&str; 6] = [
    "__pycache__",
    ".codegraph",
    ".hd-fill",
    ".lit_test_times.txt",
    ".DS_Store",
    "Thumbs.db",
];

/// Whether deleting the untracked or ignored `path` loses nobody's work.
fn is_product(path: &Utf8Path) -> bool {
    if path.is_symlink() {
        return path.ends_with("compile_commands.json");
    }
    let holds_only_products = || {
        let entries = path.read_dir_utf8();
        entries.is_ok_and(|mut all| all.all(|entry| entry.is_ok_and(|it| is_product(it.path()))))
    };
    is_made(path) || (!path.join(".git").exists() && holds_only_products())
}

/// Whether a tool made `path`, and so whatever is in it.
fn is_made(path: &Utf8Path) -> bool {
    // As for `hd clean`, a directory with a clone at its top is no build tree.
    let holds_clone = || {
        let mut entries = path.read_dir_utf8().into_iter().flatten().flatten();
        entries.any(|entry| is_filled(entry.path()))
    };
    is_regenerated(path) || is_tagged_as_cache(path) || (is_build_tree(path) && !holds_clone())
}

fn is_regenerated(path: &Utf8Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    REGENERATED.contains(&name)
        || name.starts_with(".hd-tmp-")
        || name.starts_with(".hd-trash-")
        || name.ends_with(".pyc")
        || path.ends_with(".cache/clangd")
}

/// By the Cache Directory Tagging Specification, which Cargo and pytest follow.
fn is_tagged_as_cache(dir: &Utf8Path) -> bool {
    const SIGNATURE: &[u8] = b"Signature: 8a477f597d28d172789f06886806bc55";
    let (tag, mut start) = (dir.join("CACHEDIR.TAG"), [0; SIGNATURE.len()]);
    let read = |mut file: std::fs::File| file.read_exact(&mut start);
    tag.is_file() && std::fs::File::open(tag).and_then(read).is_ok() && start == SIGNATURE
}

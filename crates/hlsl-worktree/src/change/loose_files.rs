//! The files of a worktree that no commit holds, its submodules' included.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use super::submodules::is_filled;
use crate::Result;
use crate::git::Git;
use crate::links::Links;

/// Absolute paths, less what a build or a tool made.
#[derive(Default)]
pub(crate) struct LooseFiles {
    pub edits: Vec<Utf8PathBuf>,
    pub untracked: Vec<Utf8PathBuf>,
    pub ignored: Vec<Utf8PathBuf>,
    /// The git directories of the submodules that were met.
    pub submodules: Vec<Utf8PathBuf>,
}

impl LooseFiles {
    pub(super) fn gather(&mut self, checkout: &Utf8Path, env: &Environment) -> Result<()> {
        let git = Git::new(checkout, env);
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
            let mut parents = path.ancestors().skip(1).take_while(|dir| *dir != checkout);
            match code {
                // A directory that ignores itself is listed file by file.
                "?? " | "!! " if is_product(&path) || parents.any(is_made) => {}
                "!! " if ["build/", "build-dist/"].contains(&name) && is_barely_begun(&path) => {}
                "?? " => self.untracked.push(path),
                "!! " => self.ignored.push(path),
                _ => self.edits.push(path),
            }
        }
        let mut submodules = Vec::new();
        for entry in git.read(["ls-files", "-svz"])?.split('\0') {
            let Some((fields, name)) = entry.split_once('\t') else {
                continue;
            };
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
                self.submodules
                    .extend(Links::of(&place).map(|links| links.git_dir));
                self.gather(&place, env)?;
            // Nor does it look into a submodule's place that has no repository.
            } else if place.exists() && !is_product(&place) {
                self.untracked.push(place);
            }
        }
        Ok(())
    }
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

/// Whether `dir` is as a configure that was killed at its very start leaves it.
fn is_barely_begun(dir: &Utf8Path) -> bool {
    let is_ours = |path: &Utf8Path| {
        path.ends_with(".gitignore") || path.ends_with("hd-cache") || is_product(path)
    };
    let entries = dir.read_dir_utf8();
    entries.is_ok_and(|mut all| all.all(|entry| entry.is_ok_and(|it| is_ours(it.path()))))
}

/// Whether a tool made `path`, and so whatever is in it.
fn is_made(path: &Utf8Path) -> bool {
    let (name, has) = (path.file_name().unwrap_or_default(), |name| {
        path.join(name).exists()
    });
    // A lone cache is a copy, and a project configured in place is still sources.
    let is_configured = || {
        has("CMakeFiles")
            || ((has("build.ninja") || has(".gitignore"))
                && (has("CMakeCache.txt") || has("hd-tree.json")))
    };
    let holds_clone = || {
        let mut entries = path.read_dir_utf8().into_iter().flatten().flatten();
        entries.any(|entry| !entry.path().is_symlink() && entry.path().join(".git").exists())
    };
    let is_build_tree = || is_configured() && !has("CMakeLists.txt") && !holds_clone();
    REGENERATED.contains(&name)
        || name.starts_with(".hd-tmp-")
        || name.starts_with(".hd-trash-")
        || name.ends_with(".pyc")
        || path.ends_with(".cache/clangd")
        || ((has("CACHEDIR.TAG") || is_build_tree()) && !has(".git"))
}

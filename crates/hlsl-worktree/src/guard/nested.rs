//! Finds the repositories in a directory, which `git status` would not all show.

use std::path::Path;

use camino::{Utf8Path, Utf8PathBuf};
use walkdir::WalkDir;

use crate::change::submodules::is_filled;
use crate::gitmodules;
use crate::links::{self, Links};

/// A checkout of any project, or a bare repository.
pub(super) struct Repository {
    pub path: Utf8PathBuf,
    /// It is missing if the checkout's link is broken.
    pub git_dir: Utf8PathBuf,
}

impl Repository {
    /// The checkout whose top is `path`.
    pub(super) fn at(path: &Utf8Path) -> Option<Self> {
        let (path, git_dir) = (path.to_owned(), Links::of(path)?.git_dir);
        let is_real = git_dir.join("HEAD").exists() || path.join(".git").is_file();
        is_real.then_some(Self { path, git_dir })
    }

    pub(super) fn is_bare(&self) -> bool {
        self.path == self.git_dir
    }

    /// Whether it is, or is in, a place where CMake's `FetchContent` or
    /// `ExternalProject` clones to. A linked worktree is always the user's.
    pub(super) fn is_download_under(&self, top: &Utf8Path) -> bool {
        let is_place = |dir: &Utf8Path| {
            let (name, parent) = (dir.file_name()?, dir.parent()?);
            Some(match name.strip_suffix("-src") {
                Some(_) if parent.ends_with("_deps") => true,
                Some(project) => parent.join(format!("{project}-prefix")).is_dir(),
                None => parent.ends_with(format!("{name}-prefix/src")),
            })
        };
        let mut above = self.path.ancestors().take_while(|dir| *dir != top);
        let is_clone = !self.is_bare() && self.git_dir.join("objects").is_dir();
        is_clone && above.any(|dir| is_place(dir) == Some(true))
    }
}

/// The repositories at most `depth` directories below `dir`. It follows no
/// link, since a deletion does not either.
pub(super) fn repositories_in(dir: &Utf8Path, depth: usize) -> Vec<Repository> {
    let mut found = Vec::new();
    let walk = WalkDir::new(dir).follow_root_links(false);
    let mut walk = walk.max_depth(depth.saturating_add(1)).into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let (name, is_dir) = (
            entry.file_name().to_string_lossy(),
            entry.file_type().is_dir(),
        );
        let parent = entry.path().parent().filter(|_| entry.depth() > 0);
        let Some(parent) = parent else { continue };
        if name == ".git" {
            found.extend(match Utf8Path::from_path(parent) {
                Some(path) => Repository::at(path),
                None => Some(unopened(parent)),
            });
        } else if name == "objects" && parent.join("HEAD").is_file() && parent.join("refs").is_dir()
        {
            found.push(unopened(parent));
        // What a killed command of ours left is half a repository at most.
        } else if name != ".hd-fill" && !name.starts_with(".hd-trash-") {
            continue;
        }
        if is_dir {
            walk.skip_current_dir();
        }
    }
    found.sort_by(|left, right| left.path.cmp(&right.path));
    found
}

/// A repository that is known only by its place.
fn unopened(dir: &Path) -> Repository {
    let path = Utf8PathBuf::from(dir.to_string_lossy().into_owned());
    let git_dir = path.clone();
    Repository { path, git_dir }
}

/// Where a checkout's `.gitmodules` has filled submodules, at any depth.
pub(super) fn submodule_places(checkout: &Utf8Path) -> Vec<Utf8PathBuf> {
    let places = gitmodules::read(checkout).into_iter();
    let places = places.map(|module| checkout.join(module.path));
    let with_inner = |place: Utf8PathBuf| submodule_places(&place).into_iter().chain([place]);
    places
        .filter(|place| is_filled(place))
        .flat_map(with_inner)
        .collect()
}

/// The git directories under a `modules` directory, checked out or not.
pub(super) fn git_dirs_under(dir: &Utf8Path) -> Vec<Utf8PathBuf> {
    let mut found = Vec::new();
    for inner in links::subdirectories(dir) {
        if inner.join("HEAD").is_file() {
            found.extend(git_dirs_under(&inner.join("modules")));
            found.push(inner);
        } else {
            found.extend(git_dirs_under(&inner));
        }
    }
    found
}

/// False for a worktree's git directory whose making or removal was killed.
pub(super) fn is_whole_record(git_dir: &Utf8Path) -> bool {
    git_dir.join("HEAD").exists() && links::common_dir(git_dir).is_some()
}

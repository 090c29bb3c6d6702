//! Whether a directory is ours to write to and to delete.

use camino::{Utf8Path, Utf8PathBuf};

use crate::cmake_cache::CmakeCache;
use crate::stamp::Stamp;
use crate::{Error, Result, Tree};

/// Says whether git tracks any file under a directory. It is asked only before
/// a directory is first written to, or deleted.
pub type Tracked<'a> = &'a dyn Fn(&Utf8Path) -> std::io::Result<bool>;

/// Has the last word before a directory is deleted. Its error is the refusal.
pub(crate) type Guard<'a> =
    &'a dyn Fn(&Utf8Path) -> Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// What is in a build directory that belongs to its checkout.
pub(crate) struct TreeContents {
    pub stamp: Option<Stamp>,
    pub cache: Option<CmakeCache>,
    /// Where it was configured, if that was elsewhere.
    pub moved_from: Option<Utf8PathBuf>,
}

impl TreeContents {
    /// Reads the tree, and refuses one that is not this checkout's.
    pub(crate) fn of(tree: &Tree) -> Result<Self> {
        let dir = tree.dir();
        // A project that was configured in its source directory is still sources.
        let has = |name| dir.join(name).exists();
        if tree.checkout().starts_with(dir) || has(".git") || has("CMakeLists.txt") {
            return Err(Error::HoldsSources { dir: dir.into() });
        }
        if dir.is_file() {
            return Err(Error::NotABuildTree { dir: dir.into() });
        }
        let (stamp, cache) = (Stamp::read(dir)?, CmakeCache::read(dir)?);
        let cached = cache.as_ref().and_then(|cache| {
            let path = |variable| cache.get(variable).map(Utf8Path::new);
            path("CMAKE_CACHEFILE_DIR").zip(path("CMAKE_HOME_DIRECTORY"))
        });
        let stamped = stamp.as_ref().filter(|stamp| stamp.dir != "");
        let origin = cached.or(stamped.map(|stamp| (&*stamp.dir, &*stamp.source_dir)));
        let moved_from = match origin {
            Some((made_in, sources)) if sources.starts_with(made_in) => {
                return Err(Error::HoldsSources { dir: dir.into() });
            }
            Some((made_in, sources)) => moved_from(tree, made_in, sources)?,
            None => None,
        };
        // CMake's own leftovers may be built over, though they prove nothing.
        if !holds_only(dir, "CMakeFiles") {
            require_proof(dir)?;
        }
        Ok(Self {
            stamp,
            cache,
            moved_from,
        })
    }
}

fn moved_from(tree: &Tree, made_in: &Utf8Path, sources: &Utf8Path) -> Result<Option<Utf8PathBuf>> {
    let moved = hlsl_fs::resolve_path(made_in) != tree.dir();
    // Where the sources would be if they had come along.
    let beside = pathdiff::diff_utf8_paths(sources, made_in).filter(|_| moved);
    let sources_now = beside.map_or(sources.into(), |relative| tree.dir().join(relative));
    let builds_this_checkout = hlsl_fs::resolve_path(&sources_now).starts_with(tree.checkout());
    if builds_this_checkout || (moved && tree.dir().starts_with(tree.checkout())) {
        return Ok(moved.then(|| made_in.into()));
    }
    Err(Error::ForeignTree {
        dir: tree.dir().into(),
        sources: sources.into(),
    })
}

/// Refuses a directory that holds anything, unless it is shown to be a build tree.
pub(crate) fn require_proof(dir: &Utf8Path) -> Result<()> {
    use hlsl_fs::{is_build_tree, is_unused_build_dir};
    // Twice, since another command may stamp or remove the tree in between.
    match (0..2).any(|_| is_unused_build_dir(dir) || is_build_tree(dir)) {
        true => Ok(()),
        false => Err(Error::NotABuildTree { dir: dir.into() }),
    }
}

fn holds_only(dir: &Utf8Path, name: &str) -> bool {
    let is_it =
        |entry: std::fs::DirEntry| entry.file_name() == name || entry.file_name() == ".gitignore";
    dir.join(name).is_dir()
        && dir
            .read_dir()
            .is_ok_and(|mut all| all.all(|it| it.is_ok_and(is_it)))
}

pub(crate) fn refuse_tracked(tree: &Tree, tracked: Tracked<'_>) -> Result<()> {
    let mut entries = std::fs::read_dir(tree.dir())
        .into_iter()
        .flatten()
        .flatten();
    // A deeper clone may be CMake's own download, which the guard judges. A link
    // is removed, not followed.
    let holds_clone =
        entries.any(|entry| !entry.path().is_symlink() && entry.path().join(".git").exists());
    if holds_clone || (tree.dir().exists() && tracked(tree.dir())?) {
        return Err(Error::HoldsSources {
            dir: tree.dir().into(),
        });
    }
    Ok(())
}

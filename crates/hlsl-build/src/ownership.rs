//! Whether a directory is ours to write to and to delete.

use camino::{Utf8Path, Utf8PathBuf};

use crate::cmake_cache::CmakeCache;
use crate::stamp::{self, Stamp};
use crate::{Error, Result, Tree};

/// Says whether git tracks any file under a directory. It is asked only before
/// a directory is first written to, or deleted.
pub type Tracked<'a> = &'a dyn Fn(&Utf8Path) -> std::io::Result<bool>;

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
            None if stamp.is_some() || cache.is_some() || holds_only_leftovers(dir) => None,
            // Another command, which writes the stamp first, has begun since it was read.
            None if has(stamp::FILE) => None,
            None => return Err(Error::NotABuildTree { dir: dir.into() }),
        };
        // A cache that was copied here, as for a bug report, makes no tree.
        if moved_from.is_some() && !has("CMakeFiles") {
            return Err(Error::NotABuildTree { dir: dir.into() });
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

/// Whether the directory is absent, empty, or as a configure that was killed
/// at its very start leaves it.
fn holds_only_leftovers(dir: &Utf8Path) -> bool {
    std::fs::read_dir(dir)
        .into_iter()
        .flatten()
        .flatten()
        .all(|entry| {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            name.starts_with(".hd-tmp-")
                || [".gitignore", "hd-cache", "CMakeFiles"].contains(&&*name)
        })
}

pub(crate) fn refuse_tracked(tree: &Tree, tracked: Tracked<'_>) -> Result<()> {
    let mut entries = std::fs::read_dir(tree.dir())
        .into_iter()
        .flatten()
        .flatten();
    // Deeper clones are CMake's own downloads. A link is removed, not followed.
    let holds_clone =
        entries.any(|entry| !entry.path().is_symlink() && entry.path().join(".git").exists());
    if holds_clone || (tree.dir().exists() && tracked(tree.dir())?) {
        return Err(Error::HoldsSources {
            dir: tree.dir().into(),
        });
    }
    Ok(())
}

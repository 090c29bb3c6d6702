use std::path::Path;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

use crate::{Error, Result};

/// Linux gives up on a chain of symlinks at this length too.
const MOST_LINKS: u8 = 40;

/// The real path of something that exists. This is the boundary at which a
/// path that is not UTF-8 is refused.
pub fn canonicalize(path: impl AsRef<Path>) -> Result<Utf8PathBuf> {
    let real = fs_err::canonicalize(path)?;
    Utf8PathBuf::from_path_buf(dunce::simplified(&real).into())
        .map_err(|path| Error::NonUtf8Path { path })
}

/// The real path of something that need not exist yet: symlinks are followed,
/// dangling ones too, and `.` and `..` are taken out.
pub fn resolve_path(path: &Utf8Path) -> Utf8PathBuf {
    resolve_within(path, MOST_LINKS)
}

fn resolve_within(path: &Utf8Path, links_left: u8) -> Utf8PathBuf {
    if let Ok(real) = canonicalize(path) {
        return real;
    }
    let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else {
        return path.into();
    };
    let mut parent = resolve_within(parent, links_left);
    if last == Utf8Component::ParentDir {
        parent.pop();
        return parent;
    }
    let joined = parent.join(last);
    match joined.read_link_utf8() {
        Ok(target) if links_left > 0 => resolve_within(&parent.join(target), links_left - 1),
        _ => joined,
    }
}

/// A path as CMake and git write it, which on Windows too is with `/`.
pub fn with_slashes(path: &Utf8Path) -> String {
    path.as_str().replace(std::path::MAIN_SEPARATOR, "/")
}

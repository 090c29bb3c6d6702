use camino::{Utf8Path, Utf8PathBuf};

use crate::Result;
use crate::in_use::{remove_dir_all, rename};

/// Creates a directory whose contents no `git status` shows.
pub fn create_ignored_dir(dir: &Utf8Path) -> Result<()> {
    let ignore_file = dir.join(".gitignore");
    // Empty when a kill came between its creation and the write.
    if !ignore_file.metadata().is_ok_and(|file| file.len() > 0) {
        fs_err::create_dir_all(dir)?;
        fs_err::write(ignore_file, "*\n")?;
    }
    Ok(())
}

/// Deletes a directory, if there is one. It is renamed aside first, to
/// `.hd-trash-<name>`, so it is never half there; what a killed call left under
/// that name goes too. The caller holds the directory's lock.
pub fn remove_tree(dir: &Utf8Path) -> Result<()> {
    let trash = trash_of(dir);
    if trash.symlink_metadata().is_ok() {
        remove_dir_all(trash.as_ref())?;
    }
    if dir.symlink_metadata().is_ok() {
        rename(dir, &trash)?;
        remove_dir_all(trash.as_ref())?;
    }
    Ok(())
}

/// Whether [`remove_tree`] would find anything to delete.
pub fn is_removable(dir: &Utf8Path) -> bool {
    dir.exists() || trash_of(dir).exists()
}

fn trash_of(dir: &Utf8Path) -> Utf8PathBuf {
    dir.with_file_name(format!(".hd-trash-{}", dir.file_name().unwrap_or("")))
}

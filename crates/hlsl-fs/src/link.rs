use camino::Utf8Path;

use crate::Result;

/// Makes `link` a symbolic link to `target`, which may be relative to it.
pub fn symlink(target: &Utf8Path, link: &Utf8Path) -> Result<()> {
    #[cfg(unix)]
    fs_err::os::unix::fs::symlink(target, link)?;
    #[cfg(windows)]
    if link.with_file_name("").join(target).is_dir() {
        fs_err::os::windows::fs::symlink_dir(target, link)?;
    } else {
        fs_err::os::windows::fs::symlink_file(target, link)?;
    }
    Ok(())
}

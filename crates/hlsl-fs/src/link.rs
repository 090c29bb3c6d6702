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

/// Makes `link` show what is at `target`, as [`symlink`] does. Few may make one on
/// Windows, so there each file is a hard link, or a copy if it is on another drive.
pub fn mirror(target: &Utf8Path, link: &Utf8Path) -> Result<()> {
    if cfg!(unix) {
        return symlink(target, link);
    }
    let target = link.with_file_name("").join(target);
    if target.is_dir() {
        fs_err::create_dir(link)?;
        for entry in target.read_dir_utf8()? {
            let entry = entry?;
            mirror(entry.path(), &link.join(entry.file_name()))?;
        }
    } else if std::fs::hard_link(&target, link).is_err() {
        fs_err::copy(target, link)?;
    }
    Ok(())
}

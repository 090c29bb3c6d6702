//! Windows refuses to rename or delete what any program has open.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

/// How long a reader, a virus scanner or a process that is ending gets to let go.
const PATIENCE: Duration = Duration::from_secs(3);

/// Windows' codes for access that is denied, and for a file that is in use.
const REFUSALS: [i32; 2] = [5, 32];

/// Renames a file or a directory. On Windows it waits a little while one is in use,
/// and then fails with [`io::ErrorKind::ResourceBusy`], having changed nothing.
pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    let (from, to) = (from.as_ref(), to.as_ref());
    match cfg!(windows) {
        true => once_free(if to.exists() { to } else { from }, || {
            std::fs::rename(from, to)
        }),
        false => fs_err::rename(from, to),
    }
}

pub(crate) fn remove_dir_all(dir: &Path) -> io::Result<()> {
    match cfg!(windows) {
        true => once_free(dir, || {
            std::fs::remove_dir_all(dir).inspect_err(|_| make_writable(dir))
        }),
        false => fs_err::remove_dir_all(dir),
    }
}

/// Deletes a file, also one that is read-only or, on Windows, open for a moment.
pub fn remove_file(file: impl AsRef<Path>) -> io::Result<()> {
    let file = file.as_ref();
    match cfg!(windows) {
        true => once_free(file, || {
            std::fs::remove_file(file).inspect_err(|_| make_writable(file))
        }),
        false => fs_err::remove_file(file),
    }
}

/// git's objects are read-only, and not every file system on Windows deletes such a file.
#[allow(
    clippy::permissions_set_readonly_false,
    reason = "it is one flag there"
)]
fn make_writable(path: &Path) {
    let Ok(file) = path.symlink_metadata() else {
        return;
    };
    let mut permissions = file.permissions();
    if file.is_dir() {
        let entries = path.read_dir().into_iter().flatten().flatten();
        entries.for_each(|it| make_writable(&it.path()));
    } else if file.is_file() && permissions.readonly() {
        permissions.set_readonly(false);
        let _ = std::fs::set_permissions(path, permissions);
    }
}

fn once_free(path: &Path, attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let (path, start) = (path.display(), Instant::now());
    while let Err(error) = attempt() {
        if !error
            .raw_os_error()
            .is_some_and(|it| REFUSALS.contains(&it))
        {
            return Err(io::Error::new(error.kind(), format!("{path}: {error}")));
        } else if start.elapsed() > PATIENCE {
            let advice =
                "close the editors, debuggers and terminals that have it open, and try again";
            let message = format!("{path} is in use or protected; {advice}");
            return Err(io::Error::new(io::ErrorKind::ResourceBusy, message));
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

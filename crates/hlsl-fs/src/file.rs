use std::io::{self, ErrorKind, Read, Write};

use camino::Utf8Path;

use crate::{Error, Result, resolve_path};

/// The largest file that [`read_text`] accepts, in bytes.
pub const TEXT_LIMIT: u64 = 1 << 20;

/// Reads a file that a person wrote, less its byte-order mark. `None` when
/// there is no such file.
pub fn read_text(path: &Utf8Path) -> Result<Option<String>> {
    let file = match fs_err::File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    read_text_from(file, path).map(Some)
}

/// As [`read_text`], from a stream that errors call `path`.
pub fn read_text_from(stream: impl Read, path: &Utf8Path) -> Result<String> {
    let mut bytes = Vec::new();
    stream.take(TEXT_LIMIT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > TEXT_LIMIT {
        return Err(Error::TooLarge {
            path: path.into(),
            limit: TEXT_LIMIT,
        });
    }
    let text = str::from_utf8(&bytes).map_err(|_| Error::NotText { path: path.into() })?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// Replaces a file whole, or creates it and its directories. A symlink is
/// followed and the mode is kept. No reader or crash sees half of it.
pub fn replace(path: &Utf8Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let target = resolve_path(path);
    write_beside_and_rename(&target, contents.as_ref()).map_err(|cause| Error::Write {
        path: path.into(),
        cause,
    })
}

fn write_beside_and_rename(target: &Utf8Path, contents: &[u8]) -> io::Result<()> {
    let dir = target.parent().ok_or(ErrorKind::IsADirectory)?;
    std::fs::create_dir_all(dir)?;
    // Made as any new file is, so that the umask decides its mode.
    let mut sibling = tempfile::Builder::new()
        .prefix(".hd-tmp-")
        .make_in(dir, |path| std::fs::File::create_new(path))?;
    if let Ok(existing) = target.metadata() {
        sibling.as_file().set_permissions(existing.permissions())?;
    }
    sibling.write_all(contents)?;
    sibling.as_file().sync_all()?;
    sibling.persist(target)?;
    Ok(())
}

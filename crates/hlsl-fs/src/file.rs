use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};

use camino::Utf8Path;

use crate::{Error, Result, resolve_path};

/// The largest file that [`read_text`] accepts, in bytes.
pub const TEXT_LIMIT: u64 = 1 << 20;

/// Reads a file that a person wrote, less its byte-order mark. `None` when
/// there is no such file.
pub fn read_text(path: &Utf8Path) -> Result<Option<String>> {
    Ok(read_text_exactly(path)?.map(without_mark))
}

/// As [`read_text`], but a byte-order mark stays, as it must in a file that is
/// to be edited.
pub fn read_text_exactly(path: &Utf8Path) -> Result<Option<String>> {
    let file = match fs_err::File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    read_utf8(file, path).map(Some)
}

/// As [`read_text`], from a stream that errors call `path`.
pub fn read_text_from(stream: impl Read, path: &Utf8Path) -> Result<String> {
    read_utf8(stream, path).map(without_mark)
}

fn read_utf8(stream: impl Read, path: &Utf8Path) -> Result<String> {
    let bytes = read_within(TEXT_LIMIT, stream, path)?;
    String::from_utf8(bytes).map_err(|_| Error::NotText { path: path.into() })
}

fn without_mark(text: String) -> String {
    text.trim_start_matches('\u{feff}').into()
}

/// Stops at `limit`, so that a pipe or a device that never ends is refused too.
pub(crate) fn read_within(limit: u64, stream: impl Read, path: &Utf8Path) -> Result<Vec<u8>> {
    // Most of these files then take one system call.
    let mut bytes = Vec::with_capacity(4 << 10);
    stream.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        let path = path.into();
        return Err(Error::TooLarge { path, limit });
    }
    Ok(bytes)
}

/// Replaces a file whole, or creates it and its directories. A symlink is
/// followed and the mode is kept. No reader or crash sees half of it.
pub fn replace(path: &Utf8Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace_with(path, |file| file.write_all(contents.as_ref()))
}

/// As [`replace`], with contents that are never in memory at once.
pub(crate) fn replace_with(
    path: &Utf8Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    write_beside_and_rename(&resolve_path(path), write).map_err(|cause| Error::Write {
        path: path.into(),
        cause,
    })
}

fn write_beside_and_rename(
    target: &Utf8Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let dir = target.parent().ok_or(ErrorKind::IsADirectory)?;
    std::fs::create_dir_all(dir)?;
    // Made as any new file is, so that the umask decides its mode.
    let sibling = tempfile::Builder::new()
        .prefix(".hd-tmp-")
        .make_in(dir, |path| File::create_new(path))?;
    if let Ok(existing) = target.metadata() {
        sibling.as_file().set_permissions(existing.permissions())?;
    }
    let mut buffered = BufWriter::with_capacity(64 << 10, sibling.as_file());
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    let mut written = sibling.into_temp_path();
    crate::rename(&written, target)?;
    written.disable_cleanup(true);
    Ok(())
}

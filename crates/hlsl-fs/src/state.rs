use std::io::{ErrorKind, Write};

use camino::Utf8Path;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::file::{read_within, replace_with};
use crate::{Error, Result, check_nesting};

/// The largest file that [`read_state`] accepts, in bytes.
const STATE_LIMIT: u64 = 64 << 20;

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    state: &'a T,
}

/// Reads a JSON state file whose `version` is at most `supported`. `None` when
/// there is no such file. It may have 64 MiB.
pub fn read_state<T: DeserializeOwned>(path: &Utf8Path, supported: u32) -> Result<Option<T>> {
    let bytes = match fs_err::File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => read_within(STATE_LIMIT, opened?, path)?,
    };
    check_nesting(&bytes, path)?;
    let Header { version } = parse(path, &bytes)?;
    if version > supported {
        return Err(Error::NewerFormat {
            path: path.into(),
            found: version,
            supported,
        });
    }
    parse(path, &bytes).map(Some)
}

/// Replaces a JSON state file, adding `version` to it. A file of a later
/// version is left alone, with an error.
pub fn write_state<T: Serialize>(path: &Utf8Path, version: u32, state: &T) -> Result<()> {
    if let Err(newer @ Error::NewerFormat { .. }) = read_state::<IgnoredAny>(path, version) {
        return Err(newer);
    }
    replace_with(path, |file| {
        serde_json::to_writer_pretty(&mut *file, &Versioned { version, state })?;
        file.write_all(b"\n")
    })
}

fn parse<T: DeserializeOwned>(path: &Utf8Path, bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|cause| Error::Damaged {
        path: path.into(),
        cause: cause.to_string(),
    })
}

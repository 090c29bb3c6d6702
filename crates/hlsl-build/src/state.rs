//! Reading the records that can be made again.

use crate::Result;
use camino::Utf8Path;
use serde::de::DeserializeOwned;

/// A damaged record vouches for nothing, so it reads as a missing one.
pub(crate) fn read_if_intact<T: DeserializeOwned>(
    path: &Utf8Path,
    format: u32,
) -> Result<Option<T>> {
    match hlsl_fs::read_state(path, format) {
        Err(hlsl_fs::Error::Damaged { .. }) => Ok(None),
        read => Ok(read?),
    }
}

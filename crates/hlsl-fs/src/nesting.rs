use camino::Utf8Path;

use crate::{Error, Result};

/// How many levels of lists and objects a JSON file may have.
pub const NESTING_LIMIT: usize = 64;

/// Refuses JSON that is nested past [`NESTING_LIMIT`]. A parser would not, in
/// the keys that it skips. Whether the text is JSON at all is left to it.
pub fn check_nesting(json: &[u8], path: &Utf8Path) -> Result<()> {
    if openings(json) <= NESTING_LIMIT {
        return Ok(());
    }
    let (mut depth, mut in_string) = (0usize, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) if depth == NESTING_LIMIT => {
                return Err(Error::TooDeep {
                    path: path.into(),
                    limit: NESTING_LIMIT,
                });
            }
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// Summed in single bytes, which the compiler turns into vector instructions.
fn openings(json: &[u8]) -> usize {
    let is_opening = |&byte: &u8| u8::from(byte == b'[' || byte == b'{');
    let in_chunk = |chunk: &[u8]| usize::from(chunk.iter().map(is_opening).sum::<u8>());
    json.chunks(128).map(in_chunk).sum()
}

//! Ninja's two records of what it has built: `.ninja_log` and `.ninja_deps`.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;

use camino::Utf8Path;

use crate::fingerprint::{SECOND, Time, from_windows_time};
use crate::{Error, Result};

pub(crate) const LOG: &str = ".ninja_log";
const DEPENDENCIES: &str = ".ninja_deps";

/// The last command that made an output.
#[derive(Clone, Copy, Default)]
pub(super) struct Command {
    /// At least as long as it took.
    pub duration: Time,
    /// Later than the output's own time if the command left the output alone.
    pub logged_time: Time,
    /// When it began and ended within its build, which tells it from another run.
    pub span: [Time; 2],
}

pub(super) fn commands(dir: &Utf8Path) -> Result<HashMap<String, Command>> {
    let entry = |line: &str| {
        let mut fields = line.split('\t');
        let mut number = || fields.next()?.parse::<Time>().ok();
        let (start, end, logged_time) = (number()?, number()?, number()?);
        let command = Command {
            duration: (end - start + 1).saturating_mul(SECOND / 1000),
            logged_time: from_ninjas_time(logged_time),
            span: [start, end],
        };
        Some((fields.next()?.into(), command))
    };
    let log = read(&dir.join(LOG))?;
    Ok(String::from_utf8_lossy(&log)
        .lines()
        .filter_map(entry)
        .collect())
}

/// On Windows, Ninja starts its count 400 years later than the system does.
fn from_ninjas_time(time: Time) -> Time {
    const LEFT_OUT: i64 = 12_622_770_400 * (SECOND / 100);
    match cfg!(windows) {
        true => from_windows_time(time.saturating_add(LEFT_OUT)),
        false => time,
    }
}

/// Makes Ninja build `outputs` again, as it does whatever its log lacks. No
/// file is deleted, and no source gets a new time.
pub(crate) fn forget(dir: &Utf8Path, outputs: &HashSet<String>) -> Result<()> {
    let log = read(&dir.join(LOG))?;
    let is_kept = |line: &&[u8]| {
        let output = line.split(|&byte| byte == b'\t').nth(3).unwrap_or_default();
        !outputs.contains(&*String::from_utf8_lossy(output))
    };
    let kept = log.split_inclusive(|&byte| byte == b'\n').filter(is_kept);
    Ok(hlsl_fs::replace(
        &dir.join(LOG),
        Vec::from_iter(kept).concat(),
    )?)
}

/// The files that each compile said it read.
#[derive(Default)]
pub(super) struct Dependencies {
    pub paths: Vec<String>,
    /// From an output to its inputs, both as indexes of `paths`.
    pub inputs: HashMap<usize, Vec<usize>>,
}

impl Dependencies {
    /// For LLVM, `ninja -t deps` would print millions of lines. The format is
    /// that of Ninja 1.10 and later, or the one before, with shorter times.
    pub(super) fn read(dir: &Utf8Path) -> Result<Self> {
        const HOLDS_INPUTS: usize = 1 << 31;
        let (path, mut found) = (dir.join(DEPENDENCIES), Self::default());
        let bytes = read(&path)?;
        let header = bytes.strip_prefix(b"# ninjadeps\n").and_then(word);
        let (time_words, mut rest) = match header {
            Some((version @ 3..=4, rest)) => (version - 2, rest),
            Some(_) => return Err(Error::UnknownNinjaFormat { path }),
            None => return Ok(found),
        };
        // Like Ninja, stop at a record that a kill has cut short.
        while let Some((size, after)) = word(rest)
            && let Some((record, after)) = after.split_at_checked(size & !HOLDS_INPUTS)
            && let Some((name, _checksum)) = record.split_last_chunk::<4>()
        {
            rest = after;
            if size & HOLDS_INPUTS == 0 {
                let name = String::from_utf8_lossy(name);
                found.paths.push(name.trim_end_matches('\0').into());
                continue;
            }
            let mut words = record.chunks(4).filter_map(|bytes| Some(word(bytes)?.0));
            let output = words.next().unwrap_or_default();
            let inputs = words.skip(time_words).filter(|&id| id < found.paths.len());
            found.inputs.insert(output, inputs.collect());
        }
        Ok(found)
    }
}

fn word(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (word, rest) = bytes.split_first_chunk()?;
    Some((u32::from_ne_bytes(*word) as usize, rest))
}

/// A file that is not there yet is empty.
pub(super) fn read(path: &Utf8Path) -> Result<Vec<u8>> {
    match fs_err::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        read => Ok(read?),
    }
}

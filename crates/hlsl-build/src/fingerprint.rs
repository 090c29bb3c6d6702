//! Telling that a file was written to, without reading it. A modification time
//! can be set to anything, but the system alone sets the time of a change.

use std::collections::HashMap;
use std::fs::Metadata;
use std::panic::resume_unwind;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

/// Nanoseconds since 1970, by the file system's clock.
pub(crate) type Time = i64;

pub(crate) const SECOND: Time = 1_000_000_000;

/// Linux stamps files from a clock that may advance only every 10 ms.
const TICK: Time = SECOND / 80;

/// For fewer, a thread costs more than it saves.
const PATHS_PER_THREAD: usize = 1_000;

/// Differs after any write to the file. Empty for one that is missing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint(String);

impl Fingerprint {
    pub(crate) fn of(path: &Utf8Path) -> Self {
        path.metadata()
            .map(|file| Self::new(&file))
            .unwrap_or_default()
    }

    pub(crate) fn new(file: &Metadata) -> Self {
        let (changed, inode) = identity(file);
        Self(format!(
            "{} {}/{changed} {inode}",
            file.len(),
            modified(file)
        ))
    }

    pub(crate) fn is_missing(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether size and modification time agree, as they do after a `chmod`.
    pub(crate) fn resembles(&self, other: &Self) -> bool {
        self.0.split('/').next() == other.0.split('/').next()
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

/// What is at a path now.
#[derive(Clone, Debug, Default)]
pub(crate) struct Status {
    pub fingerprint: Fingerprint,
    pub modified: Time,
    /// When the path last came to hold something else, for all that is known.
    pub changed: Time,
}

/// Reads statuses. Renaming a directory or repointing a link changes what a
/// path holds and leaves the file's own times alone, so those count too.
pub(crate) struct Statuses<'a> {
    /// A directory that holds this one took the reader along when it moved.
    reader: &'a Utf8Path,
    moves: HashMap<Utf8PathBuf, Time>,
}

impl<'a> Statuses<'a> {
    /// Reads on behalf of the build directory `reader`.
    pub(crate) fn new(reader: &'a Utf8Path) -> Self {
        Self {
            reader,
            moves: HashMap::new(),
        }
    }

    pub(crate) fn of(&mut self, path: &Utf8Path) -> Status {
        let Ok(entry) = path.symlink_metadata() else {
            return Status::default();
        };
        let moved = self.last_move(path.parent()).max(identity(&entry).0);
        let file = if entry.is_symlink() {
            path.metadata()
        } else {
            Ok(entry)
        };
        let status = |file: Metadata| Status {
            fingerprint: Fingerprint::new(&file),
            modified: modified(&file),
            changed: identity(&file).0.max(moved),
        };
        file.map(status).unwrap_or_default()
    }

    /// Shares a long list among the cores, as git does.
    pub(crate) fn of_all(reader: &'a Utf8Path, paths: &[&Utf8Path]) -> Vec<Status> {
        let read = |paths: &[&Utf8Path]| {
            let mut statuses = Self::new(reader);
            Vec::from_iter(paths.iter().map(|path| statuses.of(path)))
        };
        if paths.len() <= PATHS_PER_THREAD {
            return read(paths);
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let shares = paths.chunks(paths.len().div_ceil(cores).max(PATHS_PER_THREAD));
        std::thread::scope(|scope| {
            let threads = Vec::from_iter(shares.map(|share| scope.spawn(move || read(share))));
            let joined = threads.into_iter().map(|thread| thread.join());
            Vec::from_iter(joined.flat_map(|it| it.unwrap_or_else(|panic| resume_unwind(panic))))
        })
    }

    /// The statuses of `paths`, such that any later write changes one. For that
    /// it waits until the clock has left the tick of the latest change.
    pub(crate) fn settled(reader: &'a Utf8Path, paths: &[&Utf8Path]) -> Vec<Status> {
        let read = || Self::of_all(reader, paths);
        let (now, statuses) = (nanoseconds(SystemTime::now()), read());
        let latest = statuses
            .iter()
            .map(|status| status.changed)
            .max()
            .unwrap_or(0);
        // Some file systems keep whole seconds, or pairs of them.
        let tick = if latest % SECOND == 0 {
            2 * SECOND
        } else {
            TICK
        };
        match u64::try_from((latest + tick - now).min(tick)) {
            Ok(wait) => {
                std::thread::sleep(Duration::from_nanos(wait));
                read()
            }
            Err(_) => statuses,
        }
    }

    fn last_move(&mut self, dir: Option<&Utf8Path>) -> Time {
        let Some(dir) = dir else { return 0 };
        if let Some(&time) = self.moves.get(dir) {
            return time;
        }
        let time = if self.reader.starts_with(dir) {
            0
        } else {
            // A new entry sets both of a directory's times, and a rename only one.
            let entry = dir.symlink_metadata().ok();
            let moved = entry.filter(|it| it.is_symlink() || identity(it).0 != modified(it));
            let own = moved.map_or(0, |entry| identity(&entry).0);
            own.max(self.last_move(dir.parent()))
        };
        self.moves.insert(dir.into(), time);
        time
    }
}

/// The time that a file written in `dir` would get now.
pub(crate) fn now_in(dir: &Utf8Path) -> std::io::Result<Time> {
    Ok(modified(&tempfile::tempfile_in(dir)?.metadata()?))
}

pub(crate) fn modified(file: &Metadata) -> Time {
    file.modified().map_or(0, nanoseconds)
}

pub(crate) fn nanoseconds(time: SystemTime) -> Time {
    let since = time
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default();
    since.as_nanos().try_into().unwrap_or(Time::MAX)
}

/// The time of the last change, and the inode.
#[cfg(unix)]
fn identity(file: &Metadata) -> (Time, u64) {
    use std::os::unix::fs::MetadataExt;

    (file.ctime() * SECOND + file.ctime_nsec(), file.ino())
}

#[cfg(not(unix))]
fn identity(file: &Metadata) -> (Time, u64) {
    let created = file.created().map_or(0, nanoseconds);
    (modified(file).max(created), created.unsigned_abs())
}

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
            .map(|file| Self::new(path, &file))
            .unwrap_or_default()
    }

    pub(crate) fn new(path: &Utf8Path, file: &Metadata) -> Self {
        Self::with(file, identity(path, file))
    }

    fn with(file: &Metadata, (changed, inode): (Time, u64)) -> Self {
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
        let own = identity(path, &entry);
        let moved = self.last_move(path.parent()).max(own.0);
        let file = match entry.is_symlink() {
            true => path.metadata().map(|file| (identity(path, &file), file)),
            false => Ok((own, entry)),
        };
        let status = |(identity, file): ((Time, u64), Metadata)| Status {
            fingerprint: Fingerprint::with(&file, identity),
            modified: modified(&file),
            changed: identity.0.max(moved),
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
            let entry = dir.symlink_metadata().map(|it| (identity(dir, &it).0, it));
            let moved =
                (entry.ok()).filter(|(changed, it)| it.is_symlink() || *changed != modified(it));
            let own = moved.map_or(0, |(changed, _)| changed);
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
fn identity(_: &Utf8Path, file: &Metadata) -> (Time, u64) {
    use std::os::unix::fs::MetadataExt;

    (file.ctime() * SECOND + file.ctime_nsec(), file.ino())
}

/// The time of creation stands for the inode. FAT keeps no time of change.
#[cfg(windows)]
fn identity(path: &Utf8Path, file: &Metadata) -> (Time, u64) {
    let created = file.created().map_or(0, nanoseconds);
    let changed = change_time(path).filter(|it| *it > 0);
    (
        changed.unwrap_or(modified(file).max(created)),
        created.unsigned_abs(),
    )
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "std does not give this time yet")]
fn change_time(path: &Utf8Path) -> Option<Time> {
    use std::os::windows::{fs::OpenOptionsExt, io::AsRawHandle};

    use windows_sys::Win32::Storage::FileSystem as system;

    let mut options = std::fs::File::options();
    options.access_mode(system::FILE_READ_ATTRIBUTES);
    let file = options
        .custom_flags(system::FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
        .ok()?;
    let mut times = system::FILE_BASIC_INFO::default();
    let (handle, size) = (file.as_raw_handle(), size_of_val(&times) as u32);
    // SAFETY: the handle is open, and the buffer has the size and type of this class.
    let is_filled = unsafe {
        system::GetFileInformationByHandleEx(
            handle,
            system::FileBasicInfo,
            (&raw mut times).cast(),
            size,
        )
    };
    (is_filled != 0).then(|| from_windows_time(times.ChangeTime))
}

/// Windows counts steps of 100 ns from the start of 1601.
pub(crate) fn from_windows_time(steps: i64) -> Time {
    const STEPS_TO_1970: i64 = 11_644_473_600 * (SECOND / 100);
    steps.saturating_sub(STEPS_TO_1970).saturating_mul(100)
}

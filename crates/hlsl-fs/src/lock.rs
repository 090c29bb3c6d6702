use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use tempfile::TempPath;

use crate::{Error, Result};

/// How a lock is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Beside other readers.
    Shared,
    /// Alone.
    Exclusive,
}

/// An advisory lock on a file (`flock` on Unix), released on drop or when the
/// process dies. Children do not inherit it.
///
/// The file is never deleted, since that would admit a second holder. Taking
/// one lock twice on a thread waits for ever. Each holder leaves a note in
/// `<file>.holders/`, which tells others whom they wait for, and tells the
/// next holder that this one was killed.
#[derive(Debug)]
pub struct Lock {
    // Fields drop in order, so the note is gone before the lock is free.
    _note: TempPath,
    _file: LockedFile,
    abandoned_notes: Vec<Utf8PathBuf>,
    last_use: SystemTime,
}

#[derive(Debug)]
struct LockedFile(File);

impl Drop for LockedFile {
    fn drop(&mut self) {
        // A child that another thread is starting has the file open until its `exec`.
        let _ = self.0.unlock();
    }
}

/// The one wait for a lock of any kind: repeats `attempt` until it gives a value, or
/// until `is_cancelled`, with [`Error::Interrupted`]. `on_wait` is called if the first fails.
pub fn wait_for<T>(
    mut attempt: impl FnMut() -> Result<Option<T>>,
    on_wait: impl FnOnce(),
    is_cancelled: impl Fn() -> bool,
) -> Result<T> {
    let (mut on_wait, mut pause) = (Some(on_wait), Duration::from_millis(1));
    loop {
        if let Some(value) = attempt()? {
            return Ok(value);
        } else if is_cancelled() {
            return Err(Error::Interrupted);
        } else if let Some(on_wait) = on_wait.take() {
            on_wait();
        }
        // A blocking call could not be cancelled.
        std::thread::sleep(pause);
        pause = Duration::from_millis(20).min(pause * 2);
    }
}

impl Lock {
    /// Takes the lock as `holder`. If that means waiting, `on_wait` first gets
    /// the present holders; a program that leaves no note is not among them.
    pub fn acquire(
        path: &Utf8Path,
        access: Access,
        holder: &str,
        on_wait: impl FnOnce(&[String]),
    ) -> Result<Self> {
        Self::wait(path, access, holder, on_wait, || false)
    }

    /// As [`Self::acquire`], giving up with [`Error::Interrupted`] once `is_cancelled`.
    pub fn wait(
        path: &Utf8Path,
        access: Access,
        holder: &str,
        on_wait: impl FnOnce(&[String]),
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Self> {
        let attempt = || Self::try_acquire(path, access, holder);
        wait_for(attempt, || on_wait(&Self::holders(path)), is_cancelled)
    }

    /// Takes the lock only if that needs no waiting.
    pub fn try_acquire(path: &Utf8Path, access: Access, holder: &str) -> Result<Option<Self>> {
        let mut file = open(path)?;
        try_lock(&mut file, access)?
            .then(|| Self::held(path, file, access, holder))
            .transpose()
    }

    /// Whether anybody holds the lock now. Writes nothing.
    pub fn is_held(path: &Utf8Path) -> bool {
        File::open(path).is_ok_and(|file| fd_lock::RwLock::new(file).try_write().is_err())
    }

    /// Whether somebody holds it alone. Two who ask this never take each other for that.
    pub fn is_held_exclusively(path: &Utf8Path) -> bool {
        File::open(path).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    /// How the holders described themselves, killed ones included.
    pub fn holders(path: &Utf8Path) -> Vec<String> {
        let notes = notes(path).into_iter();
        notes
            .filter_map(|note| std::fs::read_to_string(note).ok())
            .collect()
    }

    /// Whether an earlier holder was killed, so that its children may still
    /// run. Only an exclusive holder can tell.
    pub fn was_abandoned(&self) -> bool {
        !self.abandoned_notes.is_empty()
    }

    /// When another holder last took or released the lock; now, if one was killed.
    pub fn last_use(&self) -> SystemTime {
        self.last_use
    }

    /// Declares that what a killed holder left behind has been dealt with.
    pub fn mark_recovered(&mut self) -> Result<()> {
        Ok(self
            .abandoned_notes
            .drain(..)
            .try_for_each(fs_err::remove_file)?)
    }

    fn held(
        path: &Utf8Path,
        file: fd_lock::RwLock<File>,
        access: Access,
        holder: &str,
    ) -> Result<Self> {
        let abandoned_notes = match access {
            Access::Exclusive => notes(path),
            Access::Shared => Vec::new(),
        };
        let last_use = match abandoned_notes.is_empty() {
            true => fs_err::metadata(notes_dir(path))?.modified()?,
            false => SystemTime::now(),
        };
        let mut note = tempfile::NamedTempFile::new_in(notes_dir(path))?;
        note.write_all(holder.as_bytes())?;
        Ok(Self {
            _note: note.into_temp_path(),
            _file: LockedFile(file.into_inner()),
            abandoned_notes,
            last_use,
        })
    }
}

fn open(path: &Utf8Path) -> io::Result<fd_lock::RwLock<File>> {
    fs_err::create_dir_all(notes_dir(path))?;
    let mut options = fs_err::OpenOptions::new();
    let file = options.read(true).write(true).create(true).open(path)?;
    Ok(fd_lock::RwLock::new(file.into()))
}

fn try_lock(file: &mut fd_lock::RwLock<File>, access: Access) -> io::Result<bool> {
    let taken = match access {
        Access::Shared => file.try_read().map(std::mem::forget),
        Access::Exclusive => file.try_write().map(std::mem::forget),
    };
    match taken {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
        other => other.map(|()| true),
    }
}

fn notes_dir(path: &Utf8Path) -> Utf8PathBuf {
    format!("{path}.holders").into()
}

fn notes(path: &Utf8Path) -> Vec<Utf8PathBuf> {
    let entries = notes_dir(path).read_dir_utf8().into_iter().flatten();
    entries.flatten().map(|entry| entry.into_path()).collect()
}

//! CodeGraph's SQLite file.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};

use crate::{Defect, Error, Result};

/// The database comes first: a journal is harmless without it, but not beside
/// a later one.
const FILE_SUFFIXES: [&str; 4] = ["", "-wal", "-shm", "-journal"];

/// A value, or what is wrong with the index that should have given it.
pub(crate) type Checked<T> = Result<Result<T, Defect>>;

/// What an index must be, to be of use.
pub(crate) struct WantedIndex<'a> {
    pub(crate) version: String,
    pub(crate) extensions: &'a BTreeMap<String, String>,
    /// Reading a WAL database leaves files beside it, which a dry run must not.
    pub(crate) leave_no_trace: bool,
}

/// The path and size of every indexed file.
pub(crate) type Files = BTreeMap<String, u64>;

pub(crate) struct Database {
    path: Utf8PathBuf,
}

impl Database {
    pub(crate) fn in_dir(dir: &Utf8Path) -> Self {
        let path = dir.join("codegraph.db");
        Self { path }
    }

    pub(crate) fn bytes(&self) -> u64 {
        let files = [self.file(""), self.file("-wal")];
        files
            .iter()
            .flat_map(|f| f.metadata())
            .map(|f| f.len())
            .sum()
    }

    /// The files of a complete index. Reads little, so it misses most damage.
    pub(crate) fn files(&self, wanted: &WantedIndex) -> Checked<Files> {
        self.inspect(wanted, |db| {
            if let Some(defect) = unsuitability(db, wanted)? {
                return Ok(Err(defect));
            }
            let mut query = db.prepare("SELECT path, size FROM files")?;
            let rows =
                query.query_map([], |row| Ok((row.get(0)?, row.get::<_, i64>(1)? as u64)))?;
            rows.collect::<Result<_, _>>().map(Ok)
        })
    }

    /// Whether the index is complete and every page of it sound.
    pub(crate) fn check(&self, wanted: &WantedIndex) -> Checked<()> {
        self.inspect(wanted, |db| {
            if let Some(defect) = unsuitability(db, wanted)? {
                return Ok(Err(defect));
            }
            let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
            Ok(match verdict.lines().last() {
                Some("ok") | None => Ok(()),
                Some(cause) => Err(Defect::Corrupt {
                    cause: cause.into(),
                }),
            })
        })
    }

    /// Becomes a snapshot of `seed`, taken in one read transaction, so that a
    /// writer can neither tear it nor be held up.
    pub(crate) fn copy_from(&self, seed: &Self, wanted: &WantedIndex) -> Checked<()> {
        if self.dir().is_symlink() {
            self.discard()?;
        }
        let draft = Self {
            path: self.file(".seed"),
        };
        draft.discard()?;
        fs_err::create_dir_all(self.dir())?;
        let copied = seed.inspect(wanted, |source| {
            let mut copy = Connection::open(&draft.path)?;
            if Backup::new(source, &mut copy)?.step(-1)? != StepResult::Done {
                return Ok(Err(Defect::Incomplete));
            }
            // A sync trusts a file whose size and time it knows, but these
            // times are another checkout's.
            copy.execute("UPDATE files SET modified_at = 0", [])?;
            Ok(unsuitability(&copy, wanted)?.map_or(Ok(()), Err))
        });
        if let Ok(Ok(())) = copied {
            self.discard()?;
            hlsl_fs::rename(&draft.path, &self.path)?;
        }
        draft.discard()?;
        copied
    }

    /// Deletes the index. Of a link, only the link goes.
    pub(crate) fn discard(&self) -> Result<()> {
        if self.dir().is_symlink() {
            return Ok(fs_err::remove_dir_all(self.dir())?);
        }
        for suffix in FILE_SUFFIXES {
            match fs_err::remove_file(self.file(suffix)) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                removed => removed?,
            }
        }
        Ok(())
    }

    fn dir(&self) -> &Utf8Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn file(&self, suffix: &str) -> Utf8PathBuf {
        format!("{}{suffix}", self.path).into()
    }

    /// Runs `read` on the open index, and tells its damage from other failures.
    fn inspect<T>(
        &self,
        wanted: &WantedIndex,
        read: impl FnOnce(&Connection) -> rusqlite::Result<Result<T, Defect>>,
    ) -> Checked<T> {
        if self.dir().is_symlink() || self.path.is_symlink() {
            return Ok(Err(Defect::Linked));
        }
        if !self.path.exists() {
            return Ok(Err(Defect::Missing));
        }
        let outcome = self.open(wanted).and_then(|db| read(&db));
        outcome.or_else(|error| {
            let cause = error.to_string();
            match error.sqlite_error_code() {
                // What a killed writer left must be rolled back first.
                Some(ErrorCode::ReadOnly) if self.file("-journal").exists() => {
                    Ok(Err(Defect::Incomplete))
                }
                // The last two are a missing table and a value of the wrong type.
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown)
                | None => Ok(Err(Defect::Corrupt { cause })),
                Some(_) => Err(Error::Database {
                    path: self.path.clone(),
                    cause,
                }),
            }
        })
    }

    fn open(&self, wanted: &WantedIndex) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY;
        let db = if wanted.leave_no_trace {
            let has_log = self.file("-wal").metadata().is_ok_and(|log| log.len() > 0);
            let option = match (has_log, self.file("-shm").exists()) {
                (false, _) => "immutable=1",
                (true, true) => "readonly_shm=1",
                (true, false) => "mode=ro",
            };
            let path = self.path.as_str().replace('%', "%25");
            let path = path.replace('?', "%3f").replace('#', "%23");
            let uri = format!("file:{path}?{option}");
            Connection::open_with_flags(uri, flags | OpenFlags::SQLITE_OPEN_URI)?
        } else {
            Connection::open_with_flags(&self.path, flags)?
        };
        db.busy_timeout(Duration::from_secs(5))?;
        Ok(db)
    }
}

fn unsuitability(db: &Connection, wanted: &WantedIndex) -> rusqlite::Result<Option<Defect>> {
    let metadata = |key: &str| {
        let sql = "SELECT value FROM project_metadata WHERE key = ?1";
        db.query_row(sql, [key], |row| row.get::<_, String>(0))
            .optional()
    };
    if metadata("index_state")?.as_deref() != Some("complete") {
        return Ok(Some(Defect::Incomplete));
    }
    // An index of no files records no version.
    if let Some(version) = metadata("indexed_with_version")?.filter(|v| *v != wanted.version) {
        return Ok(Some(Defect::OtherVersion { version }));
    }
    // A sync does not read an unchanged file again when its language changes.
    let sql = "SELECT language FROM files WHERE substr(path, -length(?1)) = ?1 AND language <> ?2";
    for (suffix, language) in wanted.extensions {
        let suffix = format!(".{}", suffix.trim_start_matches('.'));
        let found = db.query_row(sql, [&suffix, language], |row| row.get(0));
        if let Some(found) = found.optional()? {
            let wanted = language.clone();
            return Ok(Some(Defect::OtherLanguage {
                suffix,
                found,
                wanted,
            }));
        }
    }
    Ok(None)
}

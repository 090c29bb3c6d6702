//! Recorded runs on disk:
//!
//! ```text
//! <id>/run.json      how and when it was made, and its counts
//! <id>/tests.json    its results, in lit's own form; written first
//! <id>/running.lock  held until it ends
//! names/<name>.json  the id that a name stands for
//! store.lock         held to number, name or delete runs
//! ```

mod history;
mod names;
mod prune;
mod recording;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Access, Lock};

pub use history::History;
pub use recording::Recording;

use crate::run::Record;
use crate::{Error, Report, Result, Run, RunState};

const FORMAT: u32 = 1;
const RECORD_FILE: &str = "run.json";
const TESTS_FILE: &str = "tests.json";
const RUNNING_LOCK: &str = "running.lock";

/// A directory of recorded runs. Any number of processes may use it at once.
#[derive(Clone, Debug)]
pub struct Store {
    dir: Utf8PathBuf,
    root: Utf8PathBuf,
    most_runs: usize,
    most_bytes: u64,
}

/// Every run of a [`Store`]. A record that cannot be read hides no other.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The runs, newest first.
    pub runs: Vec<Run>,
    /// Each name, with the id of its run.
    pub names: Vec<(String, u64)>,
    /// Why each remaining record or name could not be read.
    pub problems: Vec<Error>,
}

impl Store {
    /// The store in `dir`, which the first run creates. Paths under `root` are
    /// kept relative to it, so that the two can move together.
    pub fn new(dir: impl Into<Utf8PathBuf>, root: impl Into<Utf8PathBuf>) -> Self {
        Self {
            dir: dir.into(),
            root: root.into(),
            most_runs: 50,
            most_bytes: 256 << 20,
        }
    }

    /// Sets how much [`Store::prune`] keeps; by default 50 runs and 256 MiB.
    pub fn with_limits(self, most_runs: usize, most_bytes: u64) -> Self {
        Self {
            most_runs,
            most_bytes,
            ..self
        }
    }

    /// Reads every run's record and every name.
    pub fn list(&self) -> Result<Listing> {
        let mut listing = Listing::default();
        for id in self.ids()? {
            match self.run(id) {
                Ok(run) => listing.runs.push(run),
                // Just begun, or just pruned.
                Err(Error::NoSuchRun { .. }) => {}
                Err(problem) => listing.problems.push(problem),
            }
        }
        for name in self.names()? {
            match self.id_named(&name) {
                Ok(id) => listing.names.push((name, id)),
                Err(problem) => listing.problems.push(problem),
            }
        }
        Ok(listing)
    }

    /// One run's record.
    pub fn run(&self, id: u64) -> Result<Run> {
        let mut record = self.read_record(id)?;
        if record.state == RunState::Running && !self.is_running(id) {
            // It was killed, unless it ended between the two looks.
            record = self.read_record(id)?;
            if record.state == RunState::Running {
                record.state = RunState::Interrupted;
            }
        }
        record.map_paths(|path| self.root.join(path));
        Ok(Run { id, record })
    }

    /// A run's tests.
    pub fn report(&self, run: &Run) -> Result<Report> {
        if run.state() == RunState::Running {
            return Err(Error::StillRunning { id: run.id });
        }
        if run.counts().is_empty() {
            return Ok(Report::default());
        }
        let path = self.run_dir(run.id).join(TESTS_FILE);
        let report: Option<Report> = hlsl_fs::read_state(&path, FORMAT)?;
        report
            .filter(|report| report.counts() == *run.counts())
            .ok_or_else(|| {
                let cause = "it does not hold the tests that the run counted".into();
                hlsl_fs::Error::Damaged { path, cause }.into()
            })
    }

    fn read_record(&self, id: u64) -> Result<Record> {
        let path = self.run_dir(id).join(RECORD_FILE);
        hlsl_fs::read_state(&path, FORMAT)?.ok_or(Error::NoSuchRun { id })
    }

    fn is_running(&self, id: u64) -> bool {
        Lock::is_held(&self.run_dir(id).join(RUNNING_LOCK))
    }

    fn run_dir(&self, id: u64) -> Utf8PathBuf {
        self.dir.join(id.to_string())
    }

    /// Newest first.
    fn ids(&self) -> Result<Vec<u64>> {
        let entries = file_names(&self.dir)?.into_iter();
        let mut ids: Vec<u64> = entries.filter_map(|name| name.parse().ok()).collect();
        ids.sort_unstable_by(|a, b| b.cmp(a));
        Ok(ids)
    }

    fn lock(&self) -> Result<Lock> {
        let mut lock = Lock::acquire(&self.dir.join("store.lock"), Access::Exclusive, "", |_| {})?;
        // Its holders start no children that could outlive them.
        lock.mark_recovered()?;
        Ok(lock)
    }
}

fn file_names(dir: &Utf8Path) -> Result<Vec<String>> {
    if !dir.exists() {
        return Ok(Vec::new());
    }
    let entries = fs_err::read_dir(dir)?.flatten();
    Ok(entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect())
}

//! Recorded runs on disk:
//!
//! ```text
//! <id>/run.json         how and when it was made, and its counts
//! <id>/tests.json       its results, in lit's own form; written first
//! <id>/journal.jsonl    its results as they come, until it has that
//! <id>/red-before.json  what its worktree's pruned runs left red
//! <id>/running.lock     held until it ends
//! names/<name>.json     the id that a name stands for, in each worktree
//! store.lock            held to number, name or delete runs
//! ```

mod history;
mod names;
mod prune;
mod recording;
mod red_tests;

use std::io::ErrorKind;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Access, Lock};

pub use history::History;
pub use names::Naming;
pub use recording::Recording;

use crate::report::{Origin, read_file};
use crate::run::Record;
use crate::{Error, Locator, Owner, Report, Result, Run, RunState};

const FORMAT: u32 = 1;
const RECORD_FILE: &str = "run.json";
const TESTS_FILE: &str = "tests.json";
const JOURNAL_FILE: &str = "journal.jsonl";
const RUNNING_LOCK: &str = "running.lock";

/// A directory of recorded runs. Any number of processes may use it at once.
#[derive(Clone, Debug)]
pub struct Store {
    dir: Utf8PathBuf,
    root: Utf8PathBuf,
    most_runs: usize,
    most_bytes: u64,
    locator: Option<Arc<dyn Locator>>,
}

/// Every run of a [`Store`]. A record that cannot be read hides no other.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The runs, newest first.
    pub runs: Vec<Run>,
    /// Each name, with the id of its run, once for each run that has it.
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
            locator: None,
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

    /// Makes runs and names follow a worktree that moves. Without a locator
    /// they stay with its path.
    pub fn with_locator(self, locator: impl Locator + 'static) -> Self {
        Self {
            locator: Some(Arc::new(locator)),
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
            match self.ids_named(&name) {
                Ok(ids) => listing
                    .names
                    .extend(ids.into_iter().map(|id| (name.clone(), id))),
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
                record.count(&self.journal(id));
            }
        }
        record.map_paths(|path| self.root.join(path));
        self.follow(&mut record.owner);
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
        if run.elapsed().is_none() && self.run_dir(run.id).join(JOURNAL_FILE).exists() {
            return Ok(self.journal(run.id));
        }
        let path = self.run_dir(run.id).join(TESTS_FILE);
        match read_tests(&path) {
            Ok(report) if report.counts() == *run.counts() => Ok(report),
            Err(Error::Io(error)) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            Ok(_) | Err(Error::Io(_)) => {
                let cause = "it does not hold the tests that the run counted".into();
                Err(hlsl_fs::Error::Damaged { path, cause }.into())
            }
            Err(error) => Err(error),
        }
    }

    fn journal(&self, id: u64) -> Report {
        Report::read_journal(&self.run_dir(id).join(JOURNAL_FILE))
    }

    /// Where a worktree is now. `None` when it is gone.
    fn locate(&self, owner: &Owner) -> Option<Utf8PathBuf> {
        match (&self.locator, &owner.identity) {
            (Some(locator), Some(identity)) => {
                locator.locate(&owner.worktree, identity, owner.birth.as_deref())
            }
            _ => owner.worktree.exists().then(|| owner.worktree.clone()),
        }
    }

    fn follow(&self, owner: &mut Owner) {
        if let Some(path) = self.locate(owner) {
            owner.worktree = path;
        }
    }

    fn with_birth(&self, owner: Owner) -> Owner {
        let located = self.locator.as_ref().filter(|_| owner.birth.is_none());
        let birth = located.and_then(|locator| locator.birth(&owner.worktree));
        Owner {
            birth: birth.or(owner.birth),
            ..owner
        }
    }

    fn relative(&self, path: &Utf8Path) -> Utf8PathBuf {
        path.strip_prefix(&self.root).unwrap_or(path).into()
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

fn read_tests(path: &Utf8Path) -> Result<Report> {
    read_file(path, Origin::Store(FORMAT)).map_err(|error| match error {
        Error::TruncatedReport { cause, .. } | Error::NotAReport { cause, .. } => {
            let path = path.into();
            hlsl_fs::Error::Damaged { path, cause }.into()
        }
        other => other,
    })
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

use std::time::Instant;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Access, Lock};

use super::{FORMAT, JOURNAL_FILE, RECORD_FILE, RUNNING_LOCK, Store, TESTS_FILE};
use crate::run::Record;
use crate::{Owner, Report, Result, Run, RunState, Setup};

/// A run in progress. If it is dropped, or its process is killed, the run
/// reads as [interrupted](RunState::Interrupted).
#[derive(Debug)]
pub struct Recording {
    store: Store,
    run: Run,
    began: Instant,
    _running: Lock,
}

impl Store {
    /// Starts to record a run, with what is known of its set-up so far.
    /// `identity` is any token that tells `worktree` from a later one at the
    /// same path.
    pub fn begin(
        &self,
        worktree: &Utf8Path,
        identity: Option<&str>,
        setup: Setup,
    ) -> Result<Recording> {
        let numbering = self.lock()?;
        // The newest run is never pruned, so no id comes round again.
        let id = self
            .ids()?
            .first()
            .map_or(1, |newest| newest.saturating_add(1));
        let running_lock = self.run_dir(id).join(RUNNING_LOCK);
        let running = Lock::acquire(&running_lock, Access::Exclusive, "", |_| {})?;
        drop(numbering);
        let record = Record {
            started: jiff::Timestamp::now(),
            elapsed: None,
            state: RunState::Running,
            owner: self.with_birth(Owner::new(worktree, identity)),
            suites: Default::default(),
            counts: Default::default(),
            setup,
            excused_by: None,
        };
        let recording = Recording {
            store: self.clone(),
            run: Run { id, record },
            began: Instant::now(),
            _running: running,
        };
        recording.write_record()?;
        Ok(recording)
    }

    /// Notes that an ended run has passed against this `baseline`.
    pub fn note_excused(&self, id: u64, baseline: &str) -> Result<()> {
        let _lock = self.lock()?;
        let mut record = self.read_record(id)?;
        record.excused_by = Some(baseline.into());
        Ok(hlsl_fs::write_state(
            &self.run_dir(id).join(RECORD_FILE),
            FORMAT,
            &record,
        )?)
    }
}

impl Recording {
    /// The id that the run has.
    pub fn id(&self) -> u64 {
        self.run.id
    }

    /// Where to put [each result as it comes](Report::read_journal). Those are the
    /// run's results if it is never finished.
    pub fn journal(&self) -> Utf8PathBuf {
        self.store.run_dir(self.run.id).join(JOURNAL_FILE)
    }

    /// The set-up, to be completed while the tests run.
    pub fn setup_mut(&mut self) -> &mut Setup {
        &mut self.run.record.setup
    }

    /// Stores the results.
    pub fn finish(mut self, report: &Report, state: RunState) -> Result<Run> {
        let record = &mut self.run.record;
        record.state = state;
        record.elapsed = Some(self.began.elapsed().as_secs_f64());
        record.count(report);
        let tests_file = self.store.run_dir(self.run.id).join(TESTS_FILE);
        hlsl_fs::write_state(&tests_file, FORMAT, report)?;
        self.write_record()?;
        // One that stays is not read.
        let _ = std::fs::remove_file(self.journal());
        Ok(self.run)
    }

    fn write_record(&self) -> Result<()> {
        let mut record = self.run.record.clone();
        record.map_paths(|path| self.store.relative(path));
        let file = self.store.run_dir(self.run.id).join(RECORD_FILE);
        Ok(hlsl_fs::write_state(&file, FORMAT, &record)?)
    }
}

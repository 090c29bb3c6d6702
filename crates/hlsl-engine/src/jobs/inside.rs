//! The job's own process: it says how far it is, and hears when to stop.

use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use camino::Utf8PathBuf;
use hlsl_fs::Environment;

use super::record::{self, FORMAT, JobProgress, PID, PROGRESS, RUNNING, STOP};
use super::{MARKER, POLL};
use crate::{Event, Result};

/// The job that this process is. Unless it is [ended](Self::end), it is lost.
#[derive(Clone)]
pub struct OwnJob {
    dir: Utf8PathBuf,
    progress: Arc<Mutex<JobProgress>>,
    _running: Arc<File>,
}

impl OwnJob {
    /// `None` unless [`Engine::start_job`](crate::Engine::start_job) has started this
    /// process. `on_stop` is called, on another thread, when it is to stop.
    pub fn claim(env: &Environment, on_stop: impl Fn() + Send + 'static) -> Result<Option<Self>> {
        let Some(dir) = env.get(MARKER).map(Utf8PathBuf::from) else {
            return Ok(None);
        };
        // All that the job runs has the marker too, and comes too late.
        let Ok(mut claim) = File::create_new(dir.join(PID)) else {
            return Ok(None);
        };
        write!(claim, "{}", std::process::id())?;
        let job = Self {
            _running: record::hold(&dir.join(RUNNING))?.into(),
            progress: Arc::default(),
            dir,
        };
        let watched = job.clone();
        std::thread::spawn(move || {
            let mut written = JobProgress::default();
            loop {
                if watched.dir.join(STOP).exists() {
                    on_stop();
                }
                if watched.progress() != written {
                    written = watched.write_progress();
                }
                std::thread::sleep(4 * POLL);
            }
        });
        Ok(Some(job))
    }

    /// Takes its progress from an engine's event.
    pub fn observe(&self, event: Event<'_>) {
        let mut now = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting_for = match event {
            Event::Log(path) => return now.log = Some(path.into()),
            Event::Step { step, .. } => {
                (now.step, now.done, now.total, now.failed) = (Some(step.reason.clone()), 0, 0, 0);
                None
            }
            Event::Progress { done, total, .. } => {
                (now.done, now.total) = (done, total);
                None
            }
            Event::Tested {
                done,
                total,
                failed,
            } => {
                (now.done, now.total, now.failed) = (done, total, failed);
                None
            }
            Event::Waiting { what, holders: [] } => Some(what.into()),
            Event::Waiting { what, holders } => {
                Some(format!("{what}, held by {}", holders.join(" and ")))
            }
            Event::WaitingForRepositories(_) => Some("the repositories".into()),
            Event::WaitingForOrphans(dir, _) => {
                Some(format!("what a killed command left in {dir}"))
            }
            _ => return,
        };
        now.waiting_for = waiting_for;
    }

    /// Records the exit status. Call it when all the output is written.
    pub fn end(&self, status: u8) -> Result<()> {
        self.write_progress();
        record::write_ending(&self.dir, status)
    }

    fn progress(&self) -> JobProgress {
        self.progress
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// The work goes on without it.
    fn write_progress(&self) -> JobProgress {
        let now = self.progress();
        let _ = hlsl_fs::write_state(&self.dir.join(PROGRESS), FORMAT, &now);
        now
    }
}

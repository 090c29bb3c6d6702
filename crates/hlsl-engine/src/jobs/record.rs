//! One job on disk:
//!
//! ```text
//! job.json        what was asked for, and where
//! stdout, stderr  what it has printed
//! pid             made by its process, which thereby claims it
//! progress.json   how far it is
//! ending.json     its exit status
//! stop            asks it to end
//! starting.lock   held by whoever starts it, until it holds the next
//! running.lock    held while it lives
//! ```

use std::fs::File;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Lock;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

pub(super) const FORMAT: u32 = 1;
pub(super) const REQUEST: &str = "job.json";
pub(super) const PID: &str = "pid";
pub(super) const PROGRESS: &str = "progress.json";
pub(super) const STOP: &str = "stop";
pub(super) const STARTING: &str = "starting.lock";
pub(super) const RUNNING: &str = "running.lock";
const ENDING: &str = "ending.json";

/// A command that was started in the background, as it was when it was read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BackgroundJob {
    /// Its number on this machine.
    pub id: u64,
    /// Whether it is still going, or how it has ended.
    pub state: JobState,
    /// What was asked for.
    #[serde(flatten)]
    pub request: JobRequest,
    /// How far it got.
    pub progress: JobProgress,
    /// The command's exit status, once it has one.
    pub status: Option<u8>,
    #[serde(skip)]
    pub(super) dir: Utf8PathBuf,
}

/// What a job was started for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JobRequest {
    /// Its command line.
    pub command: Vec<String>,
    /// Where that was typed.
    pub cwd: Utf8PathBuf,
    /// The workspace that it works in.
    pub workspace: Option<Utf8PathBuf>,
    /// The worktree that it acts on.
    pub worktree: Option<Utf8PathBuf>,
    /// When.
    pub started: jiff::Timestamp,
}

/// Where a job is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum JobState {
    /// Another command has what it needs.
    Waiting,
    /// It is at work.
    Running,
    /// It has exited 0.
    Succeeded,
    /// It has failed, or was refused.
    Failed,
    /// It was stopped, or has ended on a signal.
    Stopped,
    /// It has died with no exit status.
    Lost,
}

/// How far a job is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct JobProgress {
    /// The reason of its latest step.
    pub step: Option<String>,
    /// How many of that step's jobs or tests have ended.
    pub done: u32,
    /// How many there are; 0 if that is not known.
    pub total: u32,
    /// How many of those tests are red.
    pub failed: u32,
    /// What it waits for, and who has that.
    pub waiting_for: Option<String>,
    /// The file with all that its programs print.
    pub log: Option<Utf8PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Ending {
    status: u8,
}

impl std::fmt::Display for JobState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl BackgroundJob {
    pub(super) fn read(jobs: &Utf8Path, id: u64) -> Result<Self> {
        let dir = jobs.join(id.to_string());
        let request = hlsl_fs::read_state(&dir.join(REQUEST), FORMAT)?;
        let request = request.ok_or(Error::NoSuchJob(id))?;
        // In the order in which each hands over to the next, so that none is missed.
        let is_alive = [STARTING, RUNNING]
            .iter()
            .any(|it| Lock::is_held_exclusively(&dir.join(it)));
        let ending: Option<Ending> = hlsl_fs::read_state(&dir.join(ENDING), FORMAT)?;
        let progress = hlsl_fs::read_state(&dir.join(PROGRESS), FORMAT);
        let mut progress: JobProgress = progress.ok().flatten().unwrap_or_default();
        let status = ending.map(|it| it.status);
        let state = match status {
            Some(0) => JobState::Succeeded,
            Some(128..) => JobState::Stopped,
            Some(_) => JobState::Failed,
            None if !is_alive => JobState::Lost,
            None if progress.waiting_for.is_some() => JobState::Waiting,
            None => JobState::Running,
        };
        progress.waiting_for.take_if(|_| state != JobState::Waiting);
        Ok(Self {
            id,
            state,
            request,
            progress,
            status,
            dir,
        })
    }

    /// Whether it will do no more.
    pub fn has_ended(&self) -> bool {
        !matches!(self.state, JobState::Waiting | JobState::Running)
    }

    /// The file with what it has written to that stream.
    pub fn output(&self, stream: crate::Stream) -> Utf8PathBuf {
        output_in(&self.dir, stream)
    }

    /// When it began.
    pub fn started(&self) -> SystemTime {
        self.request.started.into()
    }
}

pub(super) fn output_in(dir: &Utf8Path, stream: crate::Stream) -> Utf8PathBuf {
    dir.join(match stream {
        crate::Stream::Stdout => "stdout",
        crate::Stream::Stderr => "stderr",
    })
}

pub(super) fn write_ending(dir: &Utf8Path, status: u8) -> Result<()> {
    Ok(hlsl_fs::write_state(
        &dir.join(ENDING),
        FORMAT,
        &Ending { status },
    )?)
}

pub(super) fn hold(path: &Utf8Path) -> Result<File> {
    let file: File = fs_err::File::create(path)?.into();
    file.lock()?;
    Ok(file)
}

//! Commands that run in the background, with no daemon. A job lives while it holds a
//! lock, and is asked to stop through a file, so no process id is ever trusted.

mod inside;
mod record;

use std::io::ErrorKind;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_worktree::Worktree;

pub use self::inside::OwnJob;
pub use self::record::{BackgroundJob, JobProgress, JobRequest, JobState};
use self::record::{FORMAT, PID, REQUEST, RUNNING, STARTING, STOP};
use crate::context::Context;
use crate::{Engine, Error, Result, Stream};

/// Names the job's directory, to its process and all that this starts.
const MARKER: &str = "HD_JOB";

const POLL: Duration = Duration::from_millis(25);
/// How long a job gets to stop its programs and record its run.
const GRACE: Duration = Duration::from_secs(20);
const KILLED: u8 = 128 + 9;

const MOST_KEPT: usize = 200;
const LONGEST_KEPT: Duration = Duration::from_secs(14 * 24 * 60 * 60);

impl Engine {
    /// Starts `program` as a job for the worktree `spec`, with all but the first of
    /// the words of `command`. It must [claim](OwnJob::claim) the job.
    pub fn start_job(
        &self,
        program: &Path,
        command: &[String],
        spec: Option<&str>,
    ) -> Result<BackgroundJob> {
        let (ctx, jobs) = (Context::of(self), self.jobs_dir()?);
        let request = JobRequest {
            command: command.into(),
            cwd: self.cwd.clone(),
            workspace: ctx.workspace_if_any()?.map(|it| it.root().into()),
            worktree: ctx.find(spec).ok().map(|it| it.path().into()),
            started: jiff::Timestamp::now(),
        };
        let (id, dir) = make_room(&jobs)?;
        let _starting = record::hold(&dir.join(STARTING))?;
        let output =
            |stream| fs_err::File::create(record::output_in(&dir, stream)).map(std::fs::File::from);
        let mut child = self.env.command(program);
        child
            .args(command.iter().skip(1))
            .current_dir(&self.cwd)
            .env(MARKER, &dir);
        child
            .stdin(Stdio::null())
            .stdout(output(Stream::Stdout)?)
            .stderr(output(Stream::Stderr)?);
        hlsl_fs::write_state(&dir.join(REQUEST), FORMAT, &request)?;
        let mut child = hlsl_process::detach(&mut child)?;
        while !hlsl_fs::Lock::is_held_exclusively(&dir.join(RUNNING)) && child.try_wait()?.is_none()
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        // In a caller that lives on, it would stay as a zombie.
        std::thread::spawn(move || child.wait());
        BackgroundJob::read(&jobs, id)
    }

    /// The jobs of this workspace, oldest first. With `all`, or outside one, those of
    /// the whole machine. One that cannot be read gets a warning.
    pub fn jobs(&self, all: bool) -> Result<Vec<BackgroundJob>> {
        let (ctx, dir, mut jobs) = (Context::of(self), self.jobs_dir()?, Vec::new());
        let root = ctx.workspace_if_any()?.filter(|_| !all).map(|it| it.root());
        for id in ids(&dir) {
            match BackgroundJob::read(&dir, id) {
                Ok(job) if root.is_none() || job.request.workspace.as_deref() == root => {
                    jobs.push(job)
                }
                // Another's, just begun or just aged out.
                Ok(_) | Err(Error::NoSuchJob(_)) => {}
                Err(problem) => self.warn(problem),
            }
        }
        Ok(jobs)
    }

    /// The job with that id. With none, the newest of the worktree `spec`. With neither,
    /// the newest that is this worktree's or was started from this directory.
    pub fn job(&self, id: Option<u64>, spec: Option<&str>) -> Result<BackgroundJob> {
        let dir = self.jobs_dir()?;
        if let Some(id) = id {
            return BackgroundJob::read(&dir, id);
        }
        let worktree = Context::of(self).find_if_any(spec)?;
        for id in ids(&dir).into_iter().rev() {
            // An unreadable one may be the one that is meant, so it is not passed over.
            let job = match BackgroundJob::read(&dir, id) {
                Err(Error::NoSuchJob(_)) => continue,
                job => job?,
            };
            let is_for = |it: &Worktree| job.request.worktree.as_deref() == Some(it.path());
            // After `--in OTHER --detach`, this worktree's newest would be an older job.
            let is_from_here = spec.is_none() && job.request.cwd == self.cwd;
            if is_from_here || worktree.as_ref().is_some_and(is_for) {
                return Ok(job);
            }
        }
        Err(Error::NoJobHere(
            worktree.map_or(self.cwd.clone(), |it| it.path().into()),
        ))
    }

    /// Gives the job once it has ended, or as it is after `limit`. `on_look` is called
    /// now and then meanwhile. To cancel the wait leaves the job running.
    pub fn wait_for_job(
        &self,
        id: u64,
        limit: Option<Duration>,
        mut on_look: impl FnMut(&BackgroundJob),
    ) -> Result<BackgroundJob> {
        let (dir, start) = (self.jobs_dir()?, Instant::now());
        loop {
            let job = BackgroundJob::read(&dir, id)?;
            if job.has_ended() || limit.is_some_and(|it| start.elapsed() >= it) {
                return Ok(job);
            } else if self.cancel.is_cancelled() {
                return Err(Error::Interrupted);
            }
            on_look(&job);
            std::thread::sleep(2 * POLL);
        }
    }

    /// Ends a job and all that it has started, also if it is lost. Gives it as it then is.
    pub fn stop_job(&self, id: u64) -> Result<BackgroundJob> {
        let jobs = self.jobs_dir()?;
        let mut job = BackgroundJob::read(&jobs, id)?;
        let was_alive = !job.has_ended();
        if was_alive {
            fs_err::write(job.dir.join(STOP), "")?;
            job = self.wait_for_job(id, Some(GRACE), |_| ())?;
        }
        if let Some(pid) = hlsl_fs::read_text(&job.dir.join(PID))?.and_then(|it| it.parse().ok()) {
            hlsl_process::kill_detached(pid, format!("{MARKER}={}", job.dir).as_ref());
        }
        if was_alive && BackgroundJob::read(&jobs, id)?.state == JobState::Lost {
            record::write_ending(&job.dir, KILLED)?;
        }
        BackgroundJob::read(&jobs, id)
    }

    /// The user's, since `setup` is a job before there is a workspace.
    fn jobs_dir(&self) -> Result<Utf8PathBuf> {
        Ok(self.user_state_dir().ok_or(Error::NoHome)?.join("jobs"))
    }
}

/// Lets old jobs age out, and gives a new one its id and directory.
fn make_room(jobs: &Utf8Path) -> Result<(u64, Utf8PathBuf)> {
    fs_err::create_dir_all(jobs)?;
    let earlier = ids(jobs);
    let mut id = earlier.last().copied().unwrap_or(0);
    // The newest stays, so that no id comes round again.
    for (newer, &old) in earlier.iter().rev().enumerate().skip(1) {
        let is_old =
            |it: &BackgroundJob| it.started().elapsed().is_ok_and(|age| age > LONGEST_KEPT);
        if let Ok(job) = BackgroundJob::read(jobs, old)
            && job.has_ended()
            && (newer >= MOST_KEPT || is_old(&job))
        {
            // Another command may be removing it too.
            let _ = hlsl_fs::remove_tree(&job.dir);
        }
    }
    loop {
        id += 1;
        let dir = jobs.join(id.to_string());
        match fs_err::create_dir(&dir) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => return Ok(made.map(|()| (id, dir))?),
        }
    }
}

fn ids(jobs: &Utf8Path) -> Vec<u64> {
    let entries = jobs.read_dir_utf8().into_iter().flatten().flatten();
    let mut ids = Vec::from_iter(
        entries
            .filter_map(|it| it.file_name().parse::<u32>().ok())
            .map(u64::from),
    );
    ids.sort_unstable();
    ids
}

//! Reads test results in any form that CI leaves them in.
//!
//! The form is told from the content: lit's JSON report, its xunit report, its
//! console output at any verbosity, a GitHub Actions log as downloaded or as
//! `gh run view --log` prints it, or a zip or directory of these.
//!
//! ```
//! use hlsl_triage::{RunState, ci::Results};
//!
//! let log = "-- Testing: 2 tests, 1 workers --\n\
//!            FAIL: OffloadTest-vk :: add.test (1 of 2)\n";
//! let job = Results::from_reader(log.as_bytes())?.into_one(None)?;
//! assert_eq!(job.report().failures().count(), 1);
//! assert_eq!(job.state(), RunState::Interrupted);
//! # Ok::<(), hlsl_triage::Error>(())
//! ```

mod caveat;
mod choice;
mod device;
mod files;
mod input;
mod job;
mod limit;
mod line;
mod lit;
mod log;
mod machine;
mod xunit;

use std::io::Read;

use camino::Utf8Path;

pub use caveat::{Absence, Caveat};
pub use device::Device;
pub use job::{Flaky, Job};
pub use limit::Limit;
pub use machine::Os;

use crate::Result;

/// The jobs that one input holds. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    jobs: Vec<Job>,
    passed_over: Vec<String>,
}

impl Results {
    /// Reads a file, a pipe or a directory, within each [`Limit`].
    pub fn read(path: &Utf8Path) -> Result<Self> {
        input::read_path(path)
    }

    /// Reads a stream, such as standard input, within each [`Limit`].
    pub fn from_reader(mut stream: impl Read) -> Result<Self> {
        input::read_stream(&mut stream)
    }

    /// The jobs, in the order of the input. No two have the same label.
    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    /// The same, by value.
    pub fn into_jobs(self) -> Vec<Job> {
        self.jobs
    }

    /// The files and jobs that held no results, such as one whose build failed.
    pub fn passed_over(&self) -> &[String] {
        &self.passed_over
    }

    /// Merges the jobs into one, or only those that `label` chooses: the job
    /// with that label, or else each whose label contains it in any letter case.
    ///
    /// Jobs that ran the same suite are not merged, since they may be different
    /// machines: that is [`Error::SeveralJobs`](crate::Error::SeveralJobs).
    pub fn into_one(self, label: Option<&str>) -> Result<Job> {
        choice::merge(choice::select(self.jobs, label)?)
    }
}

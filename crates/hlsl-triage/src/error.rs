use camino::{Utf8Path, Utf8PathBuf};

use crate::Limit;

/// The result of a triage operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a report or a record could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Fs(#[from] hlsl_fs::Error),
    #[error("{} is cut short: {cause}", subject(path.as_deref()))]
    TruncatedReport {
        path: Option<Utf8PathBuf>,
        cause: String,
    },
    #[error("{} is not a lit JSON report: {cause}", subject(path.as_deref()))]
    NotAReport {
        path: Option<Utf8PathBuf>,
        cause: String,
    },
    #[error("{} is past the limit of {limit}", subject(path.as_deref()))]
    ReportPastLimit {
        path: Option<Utf8PathBuf>,
        limit: Limit,
    },
    #[error("{} holds no test results: {cause}", subject(path.as_deref()))]
    NoResults {
        path: Option<Utf8PathBuf>,
        cause: crate::ci::Absence,
    },
    #[error("{} cannot be read as a zip: {cause}", subject(path.as_deref()))]
    BadZip {
        path: Option<Utf8PathBuf>,
        cause: String,
    },
    #[error("{} cannot be read as xunit: {cause}", subject(path.as_deref()))]
    BadXunit {
        path: Option<Utf8PathBuf>,
        cause: String,
    },
    #[error("{} is past the limit of {limit}", subject(path.as_deref()))]
    LogPastLimit {
        path: Option<Utf8PathBuf>,
        limit: crate::ci::Limit,
    },
    /// `suite` is `None` when a job names none of its tests, and so no suite.
    #[error(
        "several jobs {}: {}",
        suite.as_ref().map_or("may have run the same suite".into(), |it| format!("ran {it}")),
        quoted(jobs)
    )]
    SeveralJobs {
        suite: Option<String>,
        jobs: Vec<String>,
    },
    #[error("no job's label contains {wanted:?}; the jobs are {}", quoted(jobs))]
    NoSuchJob { wanted: String, jobs: Vec<String> },
    #[error("there is no run {id}")]
    NoSuchRun { id: u64 },
    #[error("no run is named {name:?}")]
    NoSuchName { name: String, near: Vec<String> },
    #[error(
        "{name:?} cannot name a run: a name has up to 100 letters, digits and \
         `._+-/`, starts with a letter or digit, and is not a number"
    )]
    InvalidName { name: String },
    #[error("run {id} is still running")]
    StillRunning { id: u64 },
}

fn subject(path: Option<&Utf8Path>) -> &str {
    path.map_or("the input", Utf8Path::as_str)
}

fn quoted(labels: &[String]) -> String {
    let labels: Vec<_> = labels.iter().map(|label| format!("{label:?}")).collect();
    labels.join(", ")
}

use camino::Utf8PathBuf;

use crate::{Problem, Source};

/// The result of choosing or probing a driver.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a driver could not be chosen, recorded or probed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("no Vulkan driver is named `{name}`")]
    #[non_exhaustive]
    NoSuchDriver {
        name: String,
        chosen_by: Source,
        near: Vec<String>,
        available: Vec<String>,
    },
    #[error("the Vulkan driver manifest {manifest} cannot be used: {problem}")]
    #[non_exhaustive]
    Unusable {
        manifest: Utf8PathBuf,
        problem: Problem,
        chosen_by: Source,
    },
    #[error("{value:?} cannot be written to {path} so that it reads back the same")]
    #[non_exhaustive]
    Unrecordable { path: Utf8PathBuf, value: String },
    #[error("the values in {path} expand past the limit of {} MiB", limit >> 20)]
    #[non_exhaustive]
    ExpandsTooFar { path: Utf8PathBuf, limit: usize },
    #[error("cannot run the Vulkan probe: {0}")]
    Probe(std::io::Error),
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Fs(#[from] hlsl_fs::Error),
}

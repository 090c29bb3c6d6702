use camino::Utf8PathBuf;

use crate::Tool;

/// The result of work on the tools.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a tool cannot be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("the tools come from conda-forge, and there is no micromamba, mamba or conda")]
    #[non_exhaustive]
    NoConda {
        /// The command that gets one on this machine.
        fix: &'static str,
    },
    #[error("{0} is not taken from conda-forge on this system")]
    NotOnPlatform(Tool),
    #[error("compilers and linkers cannot work from {0}, which has a space, `,`, `:` or a quote")]
    UnusablePath(Utf8PathBuf),
    #[error("{program} could not get {tool}:\n{said}")]
    #[non_exhaustive]
    CondaFailed {
        program: Utf8PathBuf,
        tool: Tool,
        said: String,
    },
    #[error("the packages of {0} have no {1}")]
    Incomplete(Tool, String),
    #[error("the list of bootstrapped tools, {0}, is damaged: {1}")]
    Damaged(Utf8PathBuf, String),
    #[error("the bootstrapped {0} was removed as this command began")]
    Removed(Tool),
    #[error("the bootstrapped {0} is damaged: {1}")]
    Broken(Tool, String),
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Fs(hlsl_fs::Error),
}

impl From<hlsl_fs::Error> for Error {
    fn from(error: hlsl_fs::Error) -> Self {
        match error {
            hlsl_fs::Error::Interrupted => Self::Interrupted,
            hlsl_fs::Error::Damaged { path, cause } => Self::Damaged(path, cause),
            error => Self::Fs(error),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Fs(error.into())
    }
}

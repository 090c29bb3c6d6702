use std::process::ExitStatus;

use camino::Utf8PathBuf;
use hlsl_worktree::Kind;

/// The result of an operation on an index.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a worktree could not be indexed, or its `.gitignore` not changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("there is no `codegraph` program on PATH")]
    ProgramMissing,
    #[error("cannot run {program}: {cause}")]
    Spawn {
        program: String,
        cause: std::io::Error,
    },
    #[error("`{command}` failed ({status})\n{output}")]
    Failed {
        command: String,
        status: ExitStatus,
        output: String,
    },
    #[error("cannot understand what `{command}` printed: {cause}")]
    UnexpectedOutput { command: String, cause: String },
    #[error("{path} is a {kind} checkout, which has no code to index")]
    NoCode { path: Utf8PathBuf, kind: Kind },
    #[error("{path} is not a valid index scope: {cause}")]
    InvalidScope { path: Utf8PathBuf, cause: String },
    #[error("{path} has the unknown key `{key}`")]
    MisspeltKey {
        path: Utf8PathBuf,
        key: String,
        near: Vec<String>,
    },
    #[error("{path} is not another {kind} worktree, so it cannot be the seed")]
    NotASibling { path: Utf8PathBuf, kind: Kind },
    #[error("cannot seed from {path}: its index {defect}")]
    UnusableSeed { path: Utf8PathBuf, defect: Defect },
    #[error("CodeGraph finished, but the index of {path} {defect}")]
    UnusableResult { path: Utf8PathBuf, defect: Defect },
    #[error("CodeGraph uses the index of {found} for {path}")]
    ForeignIndex {
        path: Utf8PathBuf,
        found: Utf8PathBuf,
    },
    #[error("CodeGraph left {dir} out of the index, although it is in scope")]
    BackEndsMissing { dir: Utf8PathBuf },
    #[error("{path} has a `# >>> codegraph` line with no `# <<< codegraph <<<` after it")]
    UnterminatedBlock { path: Utf8PathBuf },
    #[error("{path} is a symbolic link, so a block added to it would land in another file")]
    LinkedGitignore { path: Utf8PathBuf },
    #[error("cannot use {path}: {cause}")]
    Database { path: Utf8PathBuf, cause: String },
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Worktree(#[from] hlsl_worktree::Error),
    #[error(transparent)]
    Fs(hlsl_fs::Error),
}

impl Error {
    /// Whether the program that failed was git, not CodeGraph.
    pub fn is_from_git(&self) -> bool {
        // Git is run by its bare name, and CodeGraph by its path.
        matches!(self, Self::Failed { command, .. } if command.starts_with("git "))
    }
}

impl From<hlsl_fs::Error> for Error {
    fn from(error: hlsl_fs::Error) -> Self {
        match error {
            hlsl_fs::Error::Interrupted => Self::Interrupted,
            error => Self::Fs(error),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Fs(error.into())
    }
}

/// Why an index can be neither synced nor copied. Reads after "the index".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Defect {
    #[error("does not exist")]
    Missing,
    #[error("is a symbolic link")]
    Linked,
    #[error("is corrupt ({cause})")]
    Corrupt { cause: String },
    #[error("is incomplete")]
    Incomplete,
    #[error("was made by CodeGraph {version}")]
    OtherVersion { version: String },
    #[error("reads {suffix} files as {found}, not {wanted}")]
    OtherLanguage {
        suffix: String,
        found: String,
        wanted: String,
    },
}

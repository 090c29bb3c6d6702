use camino::Utf8PathBuf;
use hlsl_worktree::Kind;

use crate::{Key, Source};

/// The result of resolving.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something did not resolve.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error(transparent)]
    Fs(#[from] hlsl_fs::Error),
    #[error(transparent)]
    Worktree(#[from] hlsl_worktree::Error),
    #[error("{dir} is not inside a checkout")]
    NoTarget { dir: Utf8PathBuf },
    #[error("`{value}` is not a {key}; the choices are {}", allowed.join(", "))]
    InvalidValue {
        key: Key,
        value: String,
        from: Source,
        allowed: &'static [&'static str],
    },
    /// `owner` is the worktree that the choice was made for, or that holds the pin.
    #[error("the {key} `{value}` (from: {from}) does not resolve: {cause}")]
    Unresolved {
        key: Key,
        value: String,
        from: Source,
        owner: Utf8PathBuf,
        cause: Box<Error>,
    },
    #[error("the choice of {key} has no effect on a worktree of {kind}")]
    NotApplicable { key: Key, kind: Kind },
    #[error("the choice of {key} has no effect in integrated mode, which uses LLVM's own tree")]
    NotInIntegratedMode { key: Key },
    #[error("the choice of {key} is empty")]
    Empty { key: Key },
    #[error("{path} is no longer there")]
    Gone { path: Utf8PathBuf },
    #[error("the worktree that was at {path} has been removed, and another has its name")]
    Replaced { path: Utf8PathBuf },
    #[error("{file} may hold the pins of {worktree} from before a move, or those of another")]
    UnclearPins {
        worktree: Utf8PathBuf,
        file: Utf8PathBuf,
    },
    #[error("several {kind} worktrees are on the branch {branch}")]
    SeveralOnBranch {
        kind: Kind,
        branch: String,
        matches: Vec<Utf8PathBuf>,
    },
    #[error("HLSL_DXC_PREBUILT_DIR is not set, and there is no dxc on PATH")]
    NoPrebuiltDxc,
    #[error("HLSL_DXC_PREBUILT_DIR is {dir}, which holds no dxc")]
    BadPrebuiltDir { dir: Utf8PathBuf },
    #[error("{dir} holds the worktree itself, or belongs to its distribution")]
    BadBuildDir { dir: Utf8PathBuf },
}

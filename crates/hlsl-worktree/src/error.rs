use camino::Utf8PathBuf;

use crate::{Breakage, Kind, Loss, Work};

/// The result of a workspace or git operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a workspace or git operation failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("no workspace holds {start}")]
    NoWorkspace { start: Utf8PathBuf },
    #[error("`{name}` is not one of the repositories llvm, dxc, offload and golden")]
    UnknownKind { name: String, near: Vec<String> },
    #[error("no {}worktree matches `{spec}`", kind.map(|kind| format!("{kind} ")).unwrap_or_default())]
    NoMatch {
        spec: String,
        kind: Option<Kind>,
        near: Vec<String>,
    },
    #[error("`{spec}` matches several worktrees:{}", indented(matches))]
    Ambiguous {
        spec: String,
        matches: Vec<Utf8PathBuf>,
    },
    #[error("the worktree {path} is broken: {breakage}")]
    Broken {
        path: Utf8PathBuf,
        breakage: Breakage,
    },
    #[error("`{revision}` names no commit of {path}, nor one that can be fetched")]
    NoSuchCommit { revision: String, path: Utf8PathBuf },
    #[error("the bad commit {bad:.12} does not come after the good commit {good:.12}")]
    BackwardRange { good: String, bad: String },
    #[error("no history leads from `{good}` to `{bad}`")]
    NoRange { good: String, bad: String },
    #[error("`{reference}` names no commit in {path}")]
    NoSuchRef {
        reference: String,
        path: Utf8PathBuf,
    },
    #[error("{path} has no history in common with `{reference}`")]
    NoMergeBase {
        reference: String,
        path: Utf8PathBuf,
    },
    #[error("the workspace has no checkout of {}", kind.directory())]
    NoCheckout { kind: Kind },
    #[error("the bare repository {repository} has no worktree of {branch}")]
    #[non_exhaustive]
    NoDefaultWorktree {
        repository: Utf8PathBuf,
        branch: String,
        place: Utf8PathBuf,
    },
    #[error("the sparse checkout {path} leaves out what a build needs: {}", missing.join(", "))]
    #[non_exhaustive]
    Sparse {
        path: Utf8PathBuf,
        missing: Vec<String>,
    },
    #[error(
        "`{text}` is neither KIND:NUMBER, such as llvm:123, nor the URL of a pull request to LLVM, DXC, the offload suite or its golden images"
    )]
    #[non_exhaustive]
    InvalidPullRequest { text: String },
    #[error("several pull requests are for {}, and a worktree holds one", kind.directory())]
    #[non_exhaustive]
    SeveralPullRequests { kind: Kind },
    #[error("no remote of {path} is {project}, which has the pull request")]
    #[non_exhaustive]
    NoProjectRemote { path: Utf8PathBuf, project: String },
    #[error("the remote `{remote}` of {path} has no pull request {number}")]
    #[non_exhaustive]
    NoSuchPullRequest {
        number: u32,
        remote: String,
        path: Utf8PathBuf,
    },
    #[error("the branch `{branch}` of {} follows {follows} already", kind.directory())]
    #[non_exhaustive]
    FollowsAnother {
        branch: String,
        kind: Kind,
        follows: String,
    },
    #[error(
        "{path} has uncommitted work in the way of the update:{}",
        indented(files)
    )]
    #[non_exhaustive]
    Uncommitted {
        path: Utf8PathBuf,
        files: Vec<Utf8PathBuf>,
    },
    #[error(
        "`{branch}` in {path} has commits that the pull request and other branches lack:{}",
        indented(commits)
    )]
    #[non_exhaustive]
    OwnCommits {
        path: Utf8PathBuf,
        branch: String,
        commits: Vec<String>,
    },
    #[error("the remotes {} of {} each have a different `{branch}`", remotes.join(", "), kind.directory())]
    #[non_exhaustive]
    SeveralRemotes {
        branch: String,
        kind: Kind,
        remotes: Vec<String>,
    },
    #[error("{path} is inside the checkout {checkout}, so it cannot be a workspace")]
    InsideCheckout {
        path: Utf8PathBuf,
        checkout: Utf8PathBuf,
    },
    #[error("{url} does not hold {}", kind.directory())]
    WrongRepository { url: String, kind: Kind },
    #[error("{path} is in the way")]
    Occupied { path: Utf8PathBuf },
    #[error("`{name}` is not a valid branch name")]
    InvalidBranch { name: String },
    #[error("`{revision}` names no commit in {}", kind.directory())]
    NoRevision { revision: String, kind: Kind },
    #[error("{} has a branch `{branch}` already, which is not at `{revision}`", kind.directory())]
    BranchExists {
        branch: String,
        revision: String,
        kind: Kind,
    },
    #[error("the branch `{branch}` is checked out in {path}")]
    BranchInUse { branch: String, path: Utf8PathBuf },
    #[error("{path} holds its repository's branches, so it is never removed")]
    NotLinked { path: Utf8PathBuf },
    #[error("{path} is no worktree of this workspace")]
    NotListed { path: Utf8PathBuf },
    #[error("{path} holds another worktree, {inner}")]
    HoldsWorktree {
        path: Utf8PathBuf,
        inner: Utf8PathBuf,
    },
    #[error("work would be lost:{}", indented(losses))]
    WouldLose { losses: Vec<Loss> },
    #[error("{dir} holds work that would be lost:{}", indented(work))]
    #[non_exhaustive]
    HoldsWork { dir: Utf8PathBuf, work: Vec<Work> },
    #[error(
        "these checkouts need git objects that {dir} holds:{}",
        indented(borrowers)
    )]
    #[non_exhaustive]
    Borrowed {
        dir: Utf8PathBuf,
        borrowers: Vec<Utf8PathBuf>,
    },
    #[error("{path} has no remote to fetch from")]
    NoRemote { path: Utf8PathBuf },
    #[error("the remote `{remote}` of {path} names no default branch")]
    NoDefaultBranch { path: Utf8PathBuf, remote: String },
    #[error(
        "truncating {path} would cut these off from their base:{}",
        indented(branches)
    )]
    WouldCut {
        path: Utf8PathBuf,
        branches: Vec<String>,
    },
    #[error("{path} is in the middle of a {operation}")]
    InProgress {
        path: Utf8PathBuf,
        operation: &'static str,
    },
    #[error("interrupted")]
    Interrupted,
    #[error("cannot start git: {cause}")]
    NoGit { cause: std::io::Error },
    #[error("`git {command}` failed in {dir}{}", indented(stderr.lines()))]
    Git {
        command: String,
        dir: Utf8PathBuf,
        stderr: String,
    },
    #[error(transparent)]
    Fs(hlsl_fs::Error),
}

pub(crate) const BISECTION: &str = "bisection";

impl Error {
    /// Whether a `git bisect` that has not been reset is in the way.
    pub fn is_bisection_in_progress(&self) -> bool {
        matches!(self, Self::InProgress { operation, .. } if *operation == BISECTION)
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

impl From<hlsl_process::Error> for Error {
    fn from(error: hlsl_process::Error) -> Self {
        match error {
            hlsl_process::Error::Interrupted => Self::Interrupted,
            error => Self::NoGit {
                cause: error.into(),
            },
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Fs(error.into())
    }
}

fn indented(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let lines = items.into_iter();
    lines.map(|item| format!("\n  {item}")).collect()
}

use hlsl_triage::bisect::Bisection;
use hlsl_worktree::{Kind, Worktree};

use crate::{BuildFlags, Target};

/// Asks for the first commit at which a check fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BisectRequest {
    /// The repository to search.
    pub kind: Kind,
    /// A commit at which the check passes.
    pub good: String,
    /// One at which it fails; with none, the worktree's `HEAD`.
    pub bad: Option<String>,
    /// What judges a commit.
    pub check: BisectCheck,
    /// More arguments for lit. Each is split as a shell would.
    pub lit_args: Vec<String>,
    /// Where the check would be made by hand, and against what.
    pub target: Target,
    /// How to run the programs.
    pub flags: BuildFlags,
}

/// What judges a commit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum BisectCheck {
    /// Offload tests, as [`Tests::Words`](crate::Tests::Words) names them.
    Test(Vec<String>),
    /// Tests by their source paths.
    Lit(Vec<String>),
    /// A build of these targets, or with none of all.
    Build(Vec<String>),
}

/// What a bisection found.
#[derive(Debug)]
#[non_exhaustive]
pub struct BisectOutcome {
    /// The worktree whose history was searched.
    pub worktree: Worktree,
    /// The first bad commit; `None` when skipped ones leave several candidates.
    pub first_bad: Option<String>,
    /// Each commit that it may be, with its subject.
    pub candidates: Vec<(String, String)>,
    /// Each commit that was tried, and the tests that decided.
    pub bisection: Bisection,
}

impl BisectRequest {
    /// A search from `good` to the current worktree's `HEAD`.
    pub fn new(kind: Kind, good: impl Into<String>, check: BisectCheck) -> Self {
        Self {
            kind,
            good: good.into(),
            bad: None,
            check,
            lit_args: Vec::new(),
            target: Target::default(),
            flags: BuildFlags::default(),
        }
    }
}

//! What a bisection and its caller tell each other.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Report;

/// What became of trying a commit.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Observation<'a> {
    /// The check succeeded.
    Passed,
    /// The check failed.
    Failed,
    /// Tests ran. Only those that fail at the bad end and not at the good one count.
    Tested(&'a Report),
    /// The check could not be made, for this reason.
    Untestable(&'a str),
}

/// What a commit was judged to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It comes before the fault.
    Good,
    /// It has the fault.
    Bad,
    /// It does not tell.
    Skipped,
}

/// A commit that was tried.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// Its id.
    pub commit: String,
    /// What it is.
    pub verdict: Verdict,
    /// Why, or empty.
    pub reason: String,
}

/// One of the two commits that the search starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The older one.
    Good,
    /// The newer one.
    Bad,
}

/// Where a search stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// Try this commit, then [record](Bisection::record) what happened.
    Try(Step),
    /// Nothing is left to try.
    Done(Finding),
}

/// A commit to try.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Its id.
    pub commit: String,
    /// The end that it is, if it is one.
    pub end: Option<End>,
    /// Which step this is, counting from 1.
    pub number: usize,
    /// How many more follow if no commit is skipped.
    pub left: usize,
    /// How many commits may still be the first bad one.
    pub suspects: usize,
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// This commit is bad, and its parents are good.
    FirstBad(String),
    /// Skipped commits leave these, oldest first. The last is known to be bad.
    OneOf(Vec<String>),
    /// An end is not what it was said to be, or could not be judged.
    WrongEnd(End, Trial),
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Skipped => "skipped",
        })
    }
}

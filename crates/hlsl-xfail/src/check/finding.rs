use std::fmt;

use camino::Utf8PathBuf;
use serde::Serialize;

/// How sure a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It is certainly a mistake.
    Error,
    /// It may be meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// What a [`Finding`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// lit rejects the line, and reports the test as unresolved.
    Rejected,
    /// A keyword lacks its colon, so lit ignores the line.
    MissingColon,
    /// No machine meets the condition, or one of its alternatives.
    NeverHolds,
    /// Known names are joined by `-` where an operator was meant.
    JoinedNames,
    /// Nothing is known to define a name.
    UnknownName,
    /// Other `XFAIL` lines hold wherever this one does.
    Covered,
    /// The test does not run anywhere that this `XFAIL` holds.
    Hidden,
    /// The `XFAIL` cites no issue.
    NoIssue,
    /// It is beyond a limit of this crate.
    Unchecked,
}

/// One thing that [`Suite::check`](crate::Suite::check) found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The test, or a `lit.local.cfg`.
    pub file: Utf8PathBuf,
    /// From 1.
    pub line: usize,
    /// How sure it is.
    pub severity: Severity,
    /// What it is about.
    pub kind: FindingKind,
    /// One sentence for people.
    pub message: String,
}

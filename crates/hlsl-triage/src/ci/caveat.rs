use std::collections::BTreeMap;
use std::fmt;

use super::Limit;
use crate::{RunState, Status};

/// Something that a job's results leave out or cannot show.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Caveat {
    /// The input stops before lit's summary, or before the end of its job.
    CutShort,
    /// The log starts after lit did.
    StartMissing,
    /// The job was cancelled, or lit stopped at a limit or on Ctrl-C.
    Stopped,
    /// lit gave up with this `message`.
    LitFailed { message: String },
    /// lit `counted` so many tests, with this `status` if there is one, and
    /// another number was `found`.
    CountsDiffer {
        status: Option<Status>,
        counted: usize,
        found: usize,
    },
    /// So many `tests` were counted but not named, and are not in the report:
    /// the passes under `lit -s` or `-q`, and GoogleTest's at any verbosity.
    /// `by_status` has those whose status lit gave.
    Unnamed {
        tests: usize,
        by_status: BTreeMap<Status, usize>,
    },
    /// So many `tests` failed with no output shown, as without `lit -v`.
    NoOutput { tests: usize },
    /// So many `tests` had output past [`Limit::Output`] or [`Limit::Line`].
    OutputShortened { tests: usize },
    /// xunit has one status for several of lit's. See
    /// [`Job::is_ambiguous`](super::Job::is_ambiguous).
    AmbiguousStatuses,
    /// So many `tests` have a `_` in their directory, where lit's own name may
    /// have a `.`. They are named as xunit spells them.
    AmbiguousNames { tests: usize },
}

impl Caveat {
    /// The best state that a job with this caveat can have.
    pub(super) fn state(&self) -> RunState {
        match self {
            Self::LitFailed { .. } => RunState::Error,
            Self::CutShort | Self::StartMissing | Self::Stopped | Self::CountsDiffer { .. } => {
                RunState::Interrupted
            }
            _ => RunState::Complete,
        }
    }

    /// Keeps one caveat of each kind, with the sum of their tests.
    pub(super) fn add_to(self, caveats: &mut Vec<Self>) {
        let kind = std::mem::discriminant(&self);
        let known = (caveats.iter_mut()).find(|it| std::mem::discriminant(*it) == kind);
        match (known, self) {
            (None, new) => caveats.push(new),
            (
                Some(Self::Unnamed { tests, by_status }),
                Self::Unnamed {
                    tests: more,
                    by_status: counts,
                },
            ) => {
                *tests = tests.saturating_add(more);
                for (status, more) in counts {
                    let count = by_status.entry(status).or_default();
                    *count = count.saturating_add(more);
                }
            }
            (Some(Self::NoOutput { tests }), Self::NoOutput { tests: more })
            | (Some(Self::OutputShortened { tests }), Self::OutputShortened { tests: more })
            | (Some(Self::AmbiguousNames { tests }), Self::AmbiguousNames { tests: more }) => {
                *tests += more;
            }
            _ => {}
        }
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutShort => write!(f, "it is cut short, so tests may be missing"),
            Self::StartMissing => write!(f, "its start is missing, so tests may be too"),
            Self::Stopped => write!(f, "the run was stopped early"),
            Self::LitFailed { message } => write!(f, "lit failed: {message}"),
            Self::CountsDiffer {
                status,
                counted,
                found,
            } => {
                write!(f, "lit counted {}", Tests(*counted))?;
                if let Some(status) = status {
                    write!(f, " as {status}")?;
                }
                write!(f, ", but the input accounts for {found}")
            }
            Self::Unnamed { tests, by_status } => {
                write!(f, "lit counted {} that it did not name", Tests(*tests))?;
                let counts = by_status.iter().map(|(code, n)| format!("{n} {code}"));
                match by_status.is_empty() {
                    true => Ok(()),
                    false => write!(f, " ({})", counts.collect::<Vec<_>>().join(", ")),
                }
            }
            Self::NoOutput { tests } => {
                write!(
                    f,
                    "it does not show the output of {} that failed",
                    Tests(*tests)
                )
            }
            Self::OutputShortened { tests } => write!(
                f,
                "the output of {} is shortened to {} and {}",
                Tests(*tests),
                Limit::Output,
                Limit::Line
            ),
            Self::AmbiguousStatuses => write!(
                f,
                "xunit does not tell PASS from XFAIL, nor FAIL from XPASS, TIMEOUT or UNRESOLVED"
            ),
            Self::AmbiguousNames { tests } => write!(
                f,
                "xunit writes `.` in a directory's name as `_`, so {} may be misnamed",
                Tests(*tests)
            ),
        }
    }
}

struct Tests(usize);

impl fmt::Display for Tests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} test{}", self.0, if self.0 == 1 { "" } else { "s" })
    }
}

/// Why an input holds no results.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Absence {
    /// It has nothing but white space.
    Empty,
    /// It is binary, and not a zip.
    NotText,
    /// It is text with none of lit's lines.
    NoLitOutput,
    /// lit gave up with this `message` before it ran a test.
    LitFailed { message: String },
    /// It is XML or HTML with none of lit's test cases.
    NoTestCases,
    /// It is a zip or a directory, and none of its `files` has results.
    InNoFile { files: usize },
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "it is empty"),
            Self::NotText => write!(
                f,
                "it is neither text nor a zip; unpack any other archive first"
            ),
            Self::NoLitOutput => write!(
                f,
                "it is not a lit report, and has none of lit's status lines or its summary"
            ),
            Self::LitFailed { message } => write!(f, "lit failed: {message}"),
            Self::NoTestCases => write!(f, "it is XML or HTML with no test case of lit's"),
            Self::InNoFile { files: 0 } => write!(f, "it has no files"),
            Self::InNoFile { files } => {
                write!(
                    f,
                    "no file in it is a log or report of lit's ({files} read)"
                )
            }
        }
    }
}

use std::fmt;

use serde::{Deserialize, Serialize};

/// A test's result code. It is displayed and serialised as lit spells it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
#[non_exhaustive]
pub enum Status {
    /// Passed.
    Pass,
    /// Passed on a retry.
    FlakyPass,
    /// Passed on a retry, after `--update-tests` had rewritten it.
    Fixed,
    /// Failed, as its `XFAIL` line expects.
    XFail,
    /// Passed although its `XFAIL` line expects a failure.
    XPass,
    /// Failed.
    Fail,
    /// Ran past its time limit.
    Timeout,
    /// lit could not run it, as when it has no `RUN` line.
    Unresolved,
    /// Not run: a `REQUIRES` or `UNSUPPORTED` line rules it out.
    Unsupported,
    /// Not run: lit stopped first.
    Skipped,
    /// Not run: a filter left it out.
    Excluded,
    /// A code that a suite defined for itself. It counts as a failure, since
    /// nothing shows that it is not one.
    Other(String),
}

impl Status {
    const STANDARD: [Self; 11] = [
        Self::Pass,
        Self::FlakyPass,
        Self::Fixed,
        Self::XFail,
        Self::XPass,
        Self::Fail,
        Self::Timeout,
        Self::Unresolved,
        Self::Unsupported,
        Self::Skipped,
        Self::Excluded,
    ];

    /// The code as lit spells it, such as `XFAIL`.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Pass => "PASS",
            Self::FlakyPass => "FLAKYPASS",
            Self::Fixed => "FIXED",
            Self::XFail => "XFAIL",
            Self::XPass => "XPASS",
            Self::Fail => "FAIL",
            Self::Timeout => "TIMEOUT",
            Self::Unresolved => "UNRESOLVED",
            Self::Unsupported => "UNSUPPORTED",
            Self::Skipped => "SKIPPED",
            Self::Excluded => "EXCLUDED",
            Self::Other(code) => code,
        }
    }

    /// Whether it makes a run red. An unexpected pass does, as in LLVM's own
    /// lit; Debian's lit is patched to exit 0 on one.
    pub fn is_failure(&self) -> bool {
        self.was_executed()
            && !matches!(
                self,
                Self::Pass | Self::FlakyPass | Self::Fixed | Self::XFail
            )
    }

    /// Whether lit tried to run the test.
    pub fn was_executed(&self) -> bool {
        !matches!(self, Self::Unsupported | Self::Skipped | Self::Excluded)
    }

    /// Whether the test's commands all succeeded, expectedly or not.
    pub(crate) fn commands_succeeded(&self) -> bool {
        matches!(
            self,
            Self::Pass | Self::FlakyPass | Self::Fixed | Self::XPass
        )
    }
}

impl From<String> for Status {
    fn from(code: String) -> Self {
        let standard = Self::STANDARD.iter().find(|known| known.as_str() == code);
        standard.cloned().unwrap_or(Self::Other(code))
    }
}

impl From<Status> for String {
    fn from(status: Status) -> Self {
        status.as_str().into()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

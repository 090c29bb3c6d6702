use crate::Machine;

/// A test's result, as far as a run tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// `PASS`.
    Pass,
    /// `FAIL`.
    Fail,
    /// `XFAIL`.
    XFail,
    /// `XPASS`.
    XPass,
    /// `FLAKYPASS`: it failed, then passed.
    FlakyPass,
    /// `TIMEOUT`.
    Timeout,
    /// `UNRESOLVED`.
    Unresolved,
    /// `UNSUPPORTED`, `SKIPPED` or `EXCLUDED`.
    NotRun,
    /// A success in xunit. The test's conditions tell which it was, so they
    /// must be those that the run had.
    PassOrXFail,
    /// A failure in xunit, told apart in the same way. Prefer
    /// [`from_xunit_failure`](Self::from_xunit_failure), which does not depend on them.
    FailOrXPass,
}

impl Status {
    /// From a code as lit spells it. `None` for one that says nothing about
    /// the test as it is written, such as `FIXED` or a suite's own.
    pub fn from_code(code: &str) -> Option<Self> {
        Some(match code {
            "PASS" => Self::Pass,
            "FAIL" => Self::Fail,
            "XFAIL" => Self::XFail,
            "XPASS" => Self::XPass,
            "FLAKYPASS" => Self::FlakyPass,
            "TIMEOUT" => Self::Timeout,
            "UNRESOLVED" => Self::Unresolved,
            "UNSUPPORTED" | "SKIPPED" | "EXCLUDED" => Self::NotRun,
            _ => return None,
        })
    }

    /// From the text of an xunit `<failure>`, which stands for `FAIL`, `XPASS`,
    /// `TIMEOUT` and `UNRESOLVED` alike. lit starts it with the exit code, if
    /// it ran the test.
    pub fn from_xunit_failure(output: &str) -> Self {
        let mut lines = output.trim_start().lines();
        let Some(first) = lines.next() else {
            return Self::FailOrXPass;
        };
        match first.trim().strip_prefix("Exit Code: ") {
            Some(_) if lines.next().is_some_and(|l| l.starts_with("Timeout: ")) => Self::Timeout,
            Some("0") => Self::XPass,
            Some(_) => Self::Fail,
            None => Self::Unresolved,
        }
    }
}

/// The results of one run on one machine.
#[derive(Clone, Debug)]
pub struct Observation {
    pub(super) machine: Machine,
    pub(super) results: Vec<(String, Status)>,
}

impl Observation {
    /// Each result has the test's name, with or without `Suite :: ` before it.
    pub fn new(
        machine: Machine,
        results: impl IntoIterator<Item = (impl AsRef<str>, Status)>,
    ) -> Self {
        let results = results.into_iter().map(|(name, status)| {
            let name = name.as_ref();
            let name = name.split_once(" :: ").map_or(name, |(_, name)| name);
            (name.replace('\\', "/"), status)
        });
        let results = results.collect();
        Self { machine, results }
    }
}

//! The lines that lit itself prints, in today's words and in those of DXC's lit.

use crate::Status;

/// Closes a test's output, and opens each list of tests.
pub(super) const STARS: &str = "********************";

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Header {
    pub selected: usize,
    pub discovered: usize,
    /// It says `threads`, as DXC's lit does, and not `workers`.
    pub old: bool,
}

/// `FAIL: Suite :: name (3 of 9)`
pub(super) struct StatusLine<'a> {
    pub code: &'a str,
    pub name: &'a str,
    pub index: usize,
    pub of: usize,
}

pub(super) enum LitLine<'a> {
    Header(Header),
    Status(StatusLine<'a>),
    /// Opens the output of a test that failed.
    Banner,
    /// `Failed Tests (2):`
    List(Status),
    TestingTime,
    Total(usize),
    /// `  Passed: 7 (77.78%)`
    Count(Status, usize),
    Stopped,
    Fatal(&'a str),
}

/// Stands for every code that a suite defines: the summary has only its label.
pub(super) const CUSTOM: Status = Status::Other(String::new());

impl<'a> LitLine<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let text = line.trim_ascii_start();
        if let Some(status) = StatusLine::parse(line) {
            Some(Self::Status(status))
        } else if let Some(header) = Header::parse(text) {
            Some(Self::Header(header))
        } else if is_banner(line) {
            Some(Self::Banner)
        } else if let Some(status) = list_heading(line) {
            Some(Self::List(status))
        } else if line.starts_with("Testing Time: ") {
            Some(Self::TestingTime)
        } else if let Some(total) = line.strip_prefix("Total Discovered Tests: ") {
            number(total).map(Self::Total)
        } else if line.ends_with(", skipping remaining tests") {
            Some(Self::Stopped)
        } else if line.starts_with("  ") {
            count(text)
        } else {
            fatal(line).map(Self::Fatal)
        }
    }
}

impl Header {
    /// `-- Testing: 3 of 9 tests, 2 workers --`
    pub(super) fn parse(text: &str) -> Option<Self> {
        let inner = text.strip_prefix("-- Testing: ")?.strip_suffix(" --")?;
        let (tests, workers) = inner.split_once(" tests, ")?;
        let (selected, discovered) = tests.split_once(" of ").unwrap_or((tests, tests));
        Some(Self {
            selected: number(selected)?,
            discovered: number(discovered)?,
            old: workers.ends_with("threads"),
        })
    }
}

impl<'a> StatusLine<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let line = line.strip_suffix(')')?;
        let rest = line.trim_start_matches(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_' | '-'));
        let code = &line[..line.len() - rest.len()];
        let (name, place) = rest.strip_prefix(": ")?.rsplit_once(" (")?;
        // After a retry it goes on with `, 2 of 3 attempts`.
        let (index, of) = place.split(',').next()?.split_once(" of ")?;
        let (index, of) = (number(index)?, number(of)?);
        let is_sound = !code.is_empty() && name.contains(" :: ") && (1..=of).contains(&index);
        is_sound.then_some(Self {
            code,
            name,
            index,
            of,
        })
    }
}

pub(super) fn is_banner(line: &str) -> bool {
    let title = (line.strip_prefix(STARS)).and_then(|it| it.strip_suffix(STARS));
    title.is_some_and(|it| it.starts_with(" TEST '") && it.ends_with("' FAILED "))
}

pub(super) fn list_heading(line: &str) -> Option<Status> {
    let (label, length) = line.strip_suffix("):")?.rsplit_once(" Tests (")?;
    number(length).map(|_| status_labelled(label).unwrap_or(CUSTOM))
}

fn count(text: &str) -> Option<LitLine<'_>> {
    let (label, value) = text.split_once(':')?;
    let (value, has_share) = match value.split_once(" (") {
        Some((value, share)) => (share.ends_with("%)").then_some(value)?, true),
        None => (value, false),
    };
    let status = status_labelled(label.trim_end()).or(has_share.then_some(CUSTOM))?;
    Some(LitLine::Count(status, number(value.trim_start())?))
}

fn status_labelled(label: &str) -> Option<Status> {
    Some(match label.strip_suffix(" Tests").unwrap_or(label) {
        "Passed" | "Expected Passes" => Status::Pass,
        "Passed With Retry" | "Passes With Retry" => Status::FlakyPass,
        "Passed After Update" => Status::Fixed,
        "Expectedly Failed" | "Expected Failures" | "Expected Failing" => Status::XFail,
        "Unexpectedly Passed" | "Unexpected Passes" | "Unexpected Passing" => Status::XPass,
        "Failed" | "Unexpected Failures" | "Failing" => Status::Fail,
        "Timed Out" | "Individual Timeouts" => Status::Timeout,
        "Unresolved" => Status::Unresolved,
        "Unsupported" => Status::Unsupported,
        "Skipped" => Status::Skipped,
        "Excluded" => Status::Excluded,
        _ => return None,
    })
}

/// `llvm-lit: lit.cfg.py:382: fatal: …`, or one of two errors with no program.
fn fatal(line: &str) -> Option<&str> {
    if let Some(error) = line.strip_prefix("error: ") {
        let causes = ["did not discover any tests", "filter did not match any"];
        let is_lits = causes.iter().any(|cause| error.starts_with(cause));
        return (is_lits && !error.contains("Suppressing error")).then_some(error);
    }
    let (program, rest) = line.split_once(':')?;
    let program = program.trim_end_matches(".py").trim_end_matches(".exe");
    let rest = (program.rsplit(['-', '_']).next() == Some("lit")).then_some(rest)?;
    Some(rest.split_once(": fatal: ")?.1)
}

/// Small enough that sums cannot overflow.
fn number(text: &str) -> Option<usize> {
    text.parse().ok().filter(|number| *number < 100_000_000)
}

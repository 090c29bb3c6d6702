//! Reads a report in bounded memory, whatever the file holds.

use std::fmt;
use std::io::Read;

use camino::Utf8Path;
use serde::de::IgnoredAny;

use super::window::Window;
use crate::{Error, Report, Result, TestResult};

/// A bound on a report. Together they keep two reports within 512 MB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The bytes of the whole file.
    File,
    /// The bytes that one test, or any other value, takes in the file.
    OneTest,
    /// The number of tests.
    Tests,
    /// The bytes that are kept: names, codes, and logs but those of passes.
    Kept,
}

impl Limit {
    /// The most that a report may have.
    pub const fn most(self) -> usize {
        match self {
            Self::File => 512 << 20,
            Self::OneTest => 16 << 20,
            Self::Tests => 250_000,
            Self::Kept => 128 << 20,
        }
    }
}

/// Where a report comes from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Outside,
    /// With the latest `version` that it may state. It has no [`Limit`], since
    /// whatever a release has stored must open.
    Store(u32),
}

impl Origin {
    pub(super) fn most(self, limit: Limit) -> usize {
        match self {
            Self::Outside => limit.most(),
            Self::Store(_) => usize::MAX,
        }
    }

    pub(super) fn check(self, limit: Limit, amount: usize) -> Result<(), Stop> {
        match amount > self.most(limit) {
            true => Err(Stop::Past(limit)),
            false => Ok(()),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mebibytes = self.most() >> 20;
        match self {
            Self::File => write!(f, "{mebibytes} MiB"),
            Self::OneTest => write!(f, "{mebibytes} MiB for one test"),
            Self::Tests => write!(f, "{} tests", self.most()),
            Self::Kept => write!(f, "{mebibytes} MiB for the logs of tests that did not pass"),
        }
    }
}

/// Why the reading stopped.
pub(super) enum Stop {
    /// With the length of the input.
    Cut(usize),
    Malformed(String),
    Past(Limit),
    Other(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

impl Stop {
    fn into_error(self, path: Option<&Utf8Path>) -> Error {
        let path = path.map(Into::into);
        match self {
            Self::Cut(length) => Error::TruncatedReport {
                path,
                cause: format!("it ends after {length} bytes"),
            },
            Self::Malformed(cause) => Error::NotAReport { path, cause },
            Self::Past(limit) => Error::ReportPastLimit { path, limit },
            Self::Other(error) => error,
        }
    }
}

pub(crate) fn read_file(path: &Utf8Path, origin: Origin) -> Result<Report> {
    let file = fs_err::File::open(path)?;
    // A pipe has no length, and is stopped when it gets this far.
    let length = file.metadata()?.len().try_into().unwrap_or(usize::MAX);
    origin
        .check(Limit::File, length)
        .and_then(|()| read(file, path, origin))
        .map_err(|stop| stop.into_error(Some(path)))
}

pub(super) fn read_bytes(json: &[u8]) -> Result<Report> {
    Report::read_stream(json, None)
}

impl Report {
    /// Reads a stream that is already open. `path` only names it in errors.
    pub(crate) fn read_stream(stream: impl Read, path: Option<&Utf8Path>) -> Result<Self> {
        read(stream, path.unwrap_or("the input".into()), Origin::Outside)
            .map_err(|stop| stop.into_error(path))
    }
}

fn read(stream: impl Read, path: &Utf8Path, origin: Origin) -> Result<Report, Stop> {
    let mut window = Window::open(stream, path, origin)?;
    let mut tests = None;
    each_member(&mut window, *b"{}", |window| {
        let key: String = window.value()?;
        window.mark(b":")?;
        match (key.as_str(), origin) {
            ("tests", _) if tests.is_some() => return Err(window.malformed("a second `tests`")),
            ("tests", _) => tests = Some(read_tests(window, origin)?),
            ("version", Origin::Store(supported)) => {
                check_format(path, window.value()?, supported)?
            }
            _ => _ = window.value::<IgnoredAny>()?,
        }
        Ok(())
    })?;
    if window.peek()?.is_some() {
        return Err(window.malformed("more follows its end"));
    }
    let tests = tests.ok_or_else(|| Stop::Malformed("it has no `tests`".into()))?;
    Ok(tests.into_iter().collect())
}

fn read_tests(window: &mut Window<impl Read>, origin: Origin) -> Result<Vec<TestResult>, Stop> {
    let (mut tests, mut kept) = (Vec::new(), 0);
    each_member(window, *b"[]", |window| {
        let test: TestResult = window.value()?;
        kept += test.size();
        tests.push(test);
        origin.check(Limit::Kept, kept)?;
        origin.check(Limit::Tests, tests.len())
    })?;
    Ok(tests)
}

/// Walks a list or an object.
fn each_member<'a, R: Read>(
    window: &mut Window<'a, R>,
    [open, close]: [u8; 2],
    mut read_member: impl FnMut(&mut Window<'a, R>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    window.mark(&[open])?;
    if window.peek()? == Some(close) {
        return window.mark(&[close]).map(drop);
    }
    loop {
        read_member(window)?;
        if window.mark(&[b',', close])? == close {
            return Ok(());
        }
    }
}

fn check_format(path: &Utf8Path, found: u32, supported: u32) -> hlsl_fs::Result<()> {
    match found > supported {
        true => Err(hlsl_fs::Error::NewerFormat {
            path: path.into(),
            found,
            supported,
        }),
        false => Ok(()),
    }
}

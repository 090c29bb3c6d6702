//! The bounds on one input, and what is left of them.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Read};

use camino::Utf8Path;

use crate::Error;

/// A bound on one input, all its files together. Past one the input is refused,
/// except where it says otherwise. A JSON report also has [its own](crate::Limit).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The bytes that are read, with a zip's files at their unpacked size.
    Bytes,
    /// The lines of logs, and the tags and texts of xunit.
    Lines,
    /// The entries of zips and directories.
    Files,
    /// The jobs, with or without results.
    Jobs,
    /// The number of results.
    Tests,
    /// The bytes that are kept: names, outputs, devices and features.
    Kept,
    /// The bytes of one tag or text in xunit.
    XmlNode,
    /// The bytes of a zip that must be held in memory: one that comes through a
    /// pipe, or lies in another.
    ZipInMemory,
    /// How many zips may lie one in another.
    ZipDepth,
    /// The bytes of one line. The rest of a longer one is dropped.
    Line,
    /// The bytes of one test's output. The middle of a longer one is dropped.
    Output,
}

impl Limit {
    /// The most that an input may have.
    pub const fn most(self) -> usize {
        match self {
            Self::Bytes => 512 << 20,
            Self::Lines => 10_000_000,
            Self::Files | Self::Jobs => 10_000,
            Self::Tests => 250_000,
            Self::Kept => 128 << 20,
            Self::XmlNode => 16 << 20,
            Self::ZipInMemory => 64 << 20,
            Self::ZipDepth => 2,
            Self::Line => 1 << 20,
            Self::Output => 4 << 20,
        }
    }

    pub(super) fn check(self, amount: usize) -> Result<(), Stop> {
        match amount > self.most() {
            true => Err(Stop::Past(self)),
            false => Ok(()),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (most, mebibytes) = (self.most(), self.most() >> 20);
        match self {
            Self::Bytes => write!(f, "{mebibytes} MiB, unpacked"),
            Self::Lines => write!(f, "{most} lines"),
            Self::Files => write!(f, "{most} files"),
            Self::Jobs => write!(f, "{most} jobs"),
            Self::Tests => write!(f, "{most} tests"),
            Self::Kept => write!(f, "{mebibytes} MiB for the tests' names and output"),
            Self::XmlNode => write!(f, "{mebibytes} MiB for one XML tag or text"),
            Self::ZipInMemory => write!(f, "{mebibytes} MiB for a zip in a pipe or another zip"),
            Self::ZipDepth => write!(f, "{most} levels of zips"),
            Self::Line => write!(f, "{mebibytes} MiB for one line"),
            Self::Output => write!(f, "{mebibytes} MiB for one test"),
        }
    }
}

/// Why the reading stopped.
pub(super) enum Stop {
    Past(Limit),
    Other(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

/// What has been used of the limits that add up over files.
#[derive(Default)]
pub(super) struct Budget {
    used: [Cell<usize>; Limit::Kept as usize + 1],
}

impl Budget {
    pub(super) fn spend(&self, limit: Limit, amount: usize) -> Result<(), Stop> {
        let used = &self.used[limit as usize];
        used.set(used.get().saturating_add(amount));
        limit.check(used.get())
    }

    /// Fails if so much more would be too much, without spending it.
    pub(super) fn foresee(&self, limit: Limit, amount: usize) -> Result<(), Stop> {
        limit.check(self.used[limit as usize].get().saturating_add(amount))
    }

    pub(super) fn meter<R: Read>(&self, stream: R) -> impl Read {
        Metered {
            stream,
            budget: self,
        }
    }

    pub(super) fn explain(&self, stop: Stop, path: Option<&Utf8Path>) -> Error {
        // A metered stream can only fail with an I/O error, which parsers wrap.
        match self.foresee(Limit::Bytes, 0).err().unwrap_or(stop) {
            Stop::Past(limit) => Error::LogPastLimit {
                path: path.map(Into::into),
                limit,
            },
            Stop::Other(error) => error,
        }
    }
}

struct Metered<'a, R> {
    stream: R,
    budget: &'a Budget,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        match self.budget.spend(Limit::Bytes, count) {
            Ok(()) => Ok(count),
            Err(_) => Err(io::ErrorKind::FileTooLarge.into()),
        }
    }
}

/// Drops the middle of an output that is past [`Limit::Output`], and gives the
/// number of bytes dropped. The start has the commands, and the end the error.
pub(super) fn shorten(output: &mut String) -> usize {
    let (length, half) = (output.len(), Limit::Output.most() / 2);
    if length <= 2 * half {
        return 0;
    }
    let middle = output.floor_char_boundary(half - 1)..output.ceil_char_boundary(length - half);
    output.replace_range(middle, "\n");
    length - output.len()
}

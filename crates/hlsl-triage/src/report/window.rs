//! Takes JSON values from a stream one at a time. `serde_json` alone would
//! either hold the whole file or read it several times slower, and could not
//! stop at a string that is too long.

use std::io::Read;

use camino::Utf8Path;
use serde::de::DeserializeOwned;

use super::reading::{Limit, Origin, Stop};

/// Read at a time. Far more than a test takes, so that few are parsed twice.
const CHUNK: usize = 256 << 10;

pub(super) struct Window<'a, R> {
    stream: R,
    path: &'a Utf8Path,
    origin: Origin,
    bytes: Vec<u8>,
    /// How much of `bytes` has been taken.
    taken: usize,
    /// How much of the stream came before `bytes`.
    dropped: usize,
}

impl<'a, R: Read> Window<'a, R> {
    pub(super) fn open(stream: R, path: &'a Utf8Path, origin: Origin) -> Result<Self, Stop> {
        let mut window = Self {
            stream,
            path,
            origin,
            bytes: Vec::new(),
            taken: 0,
            dropped: 0,
        };
        window.read_more()?;
        // As Windows PowerShell saves what is sent to a file with `>`.
        if window.bytes.starts_with(b"\xff\xfe") {
            return Err(Stop::Malformed("it is UTF-16 text, and not UTF-8".into()));
        }
        let byte_order_mark = "\u{feff}".as_bytes();
        if window.bytes.starts_with(byte_order_mark) {
            window.taken = byte_order_mark.len();
        }
        Ok(window)
    }

    /// The next byte that is not white space. `None` at the end.
    pub(super) fn peek(&mut self) -> Result<Option<u8>, Stop> {
        loop {
            self.taken = self.bytes.len() - self.rest().trim_ascii_start().len();
            if !self.rest().is_empty() || !self.read_more()? {
                return Ok(self.rest().first().copied());
            }
        }
    }

    /// Takes one of the punctuation `marks`.
    pub(super) fn mark(&mut self, marks: &[u8]) -> Result<u8, Stop> {
        match self.peek()? {
            Some(byte) if marks.contains(&byte) => {
                self.taken += 1;
                Ok(byte)
            }
            Some(_) => {
                let marks: Vec<_> = marks.iter().map(|&m| format!("`{}`", m as char)).collect();
                Err(self.malformed(&format!("expected {}", marks.join(" or "))))
            }
            None => Err(self.cut()),
        }
    }

    pub(super) fn value<T: DeserializeOwned>(&mut self) -> Result<T, Stop> {
        self.peek()?;
        loop {
            let mut values = serde_json::Deserializer::from_slice(self.rest()).into_iter();
            let (parsed, length) = (values.next(), values.byte_offset());
            drop(values);
            match parsed {
                // A number at the window's edge may go on, and a report ends with `}`.
                Some(Ok(value)) if length < self.rest().len() => {
                    hlsl_fs::check_nesting(&self.rest()[..length], self.path)?;
                    self.taken += length;
                    return Ok(value);
                }
                Some(Err(error)) if !self.is_at_edge(&error) => {
                    let text = error.to_string();
                    let cause = text.rsplit_once(" at line ").map_or(&*text, |it| it.0);
                    return Err(self.malformed(cause));
                }
                _ => {}
            }
            if !self.read_more()? {
                return Err(self.cut());
            }
        }
    }

    pub(super) fn malformed(&self, cause: &str) -> Stop {
        // It may quote a string of any length.
        let cause = &cause[..cause.floor_char_boundary(200)];
        Stop::Malformed(format!("{cause}, at byte {}", self.dropped + self.taken))
    }

    fn cut(&self) -> Stop {
        Stop::Cut(self.dropped + self.bytes.len())
    }

    /// Whether more input may mend the error. A skipped number that is cut
    /// after its point is called invalid, and not cut.
    fn is_at_edge(&self, error: &serde_json::Error) -> bool {
        let mut lines = self.rest().split(|&byte| byte == b'\n');
        error.is_eof()
            || (error.is_syntax()
                && !self.rest().ends_with(b"}")
                && lines.nth(error.line().saturating_sub(1)).map(<[u8]>::len)
                    == Some(error.column())
                && lines.next().is_none())
    }

    fn rest(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }

    /// At least doubles what is not yet taken, which keeps a long value linear.
    /// `false` at the end of the stream.
    fn read_more(&mut self) -> Result<bool, Stop> {
        self.bytes.drain(..self.taken);
        self.dropped += std::mem::take(&mut self.taken);
        let held = self.bytes.len();
        self.origin.check(Limit::OneTest, held)?;
        let room = self.origin.most(Limit::OneTest) - held;
        let wanted = held.max(CHUNK).min(room.saturating_add(1));
        self.bytes.reserve_exact(wanted);
        let mut part = self.stream.by_ref().take(wanted as u64);
        let read = part.read_to_end(&mut self.bytes)?;
        self.origin
            .check(Limit::File, self.dropped + self.bytes.len())?;
        Ok(read > 0)
    }
}

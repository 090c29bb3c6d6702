//! A test file cut into lines, with what each is to lit and to `split-file`.

use std::ops::Range;

use crate::{Error, Result};

/// Every keyword that lit looks for. The first on a line takes the rest of it.
const KEYWORDS: [&str; 8] = [
    "RUN:",
    "XFAIL:",
    "REQUIRES:",
    "UNSUPPORTED:",
    "ALLOW_RETRIES:",
    "DEFINE:",
    "REDEFINE:",
    "END.",
];
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Offsets are into the whole file.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) start: usize,
    /// Where the line end begins.
    pub(crate) text_end: usize,
    pub(crate) end: usize,
    pub(crate) keyword: Option<(usize, &'static str)>,
    /// It starts a `split-file` section.
    pub(crate) is_marker: bool,
    /// It is part of a file that `split-file` writes. By the suite's
    /// convention, nothing reads the one called `end`.
    pub(crate) in_section: bool,
}

impl Line {
    pub(crate) fn text(&self) -> Range<usize> {
        self.start..self.text_end
    }
}

pub(super) fn split(bytes: &[u8]) -> Vec<Line> {
    let body = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let mut start = bytes.len() - body.len();
    let mut in_section = false;
    let mut lines = Vec::new();
    for whole in body.split_inclusive(|&byte| byte == b'\n') {
        let ending = whole.iter().rev().take_while(|b| b"\r\n".contains(b));
        let text = &whole[..whole.len() - ending.count()];
        let section = section_name(text);
        in_section = section.map_or(in_section, |name| name != b"end");
        lines.push(Line {
            start,
            text_end: start + text.len(),
            end: start + whole.len(),
            keyword: find_keyword(text).map(|(at, keyword)| (start + at, keyword)),
            is_marker: section.is_some(),
            in_section,
        });
        start += whole.len();
    }
    lines
}

/// A marker is `//` or any one byte, then `--- ` and a name.
fn section_name(text: &[u8]) -> Option<&[u8]> {
    let rest = text.strip_prefix(b"//").or(text.get(1..))?;
    rest.strip_prefix(b"--- ").map(<[u8]>::trim_ascii)
}

fn find_keyword(text: &[u8]) -> Option<(usize, &'static str)> {
    text.iter().enumerate().find_map(|(at, byte)| {
        if !matches!(byte, b'R' | b'X' | b'U' | b'A' | b'D' | b'E') {
            return None;
        }
        let here = |keyword: &&str| text[at..].starts_with(keyword.as_bytes());
        KEYWORDS.into_iter().find(here).map(|keyword| (at, keyword))
    })
}

/// Refuses text that would be more than text once it is written into a test.
pub(crate) fn check_embeddable(text: &str) -> Result<()> {
    let breaks = |c: char| (c.is_control() && c != '\t') || "\u{2028}\u{2029}".contains(c);
    if text.contains(breaks) {
        return Err(Error::ControlCharacter { text: text.into() });
    }
    match find_keyword(text.as_bytes()) {
        Some((_, keyword)) => {
            let text = text.into();
            Err(Error::HoldsKeyword { text, keyword })
        }
        None => Ok(()),
    }
}

//! Takes off what GitHub, `gh` and terminals add to a program's lines.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use super::Limit;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Reads one line into `bytes`, and says whether its end was dropped. `None`
/// at the end of the stream.
pub(super) fn read(stream: &mut impl BufRead, bytes: &mut Vec<u8>) -> io::Result<Option<bool>> {
    bytes.clear();
    let most = Limit::Line.most();
    if stream.take(most as u64 + 1).read_until(b'\n', bytes)? == 0 {
        return Ok(None);
    }
    let too_long = bytes.len() > most && !bytes.ends_with(b"\n");
    if too_long {
        bytes.truncate(most);
        stream.skip_until(b'\n')?;
    }
    // A log that was converted twice ends its lines in two carriage returns.
    while bytes.pop_if(|byte| matches!(byte, b'\n' | b'\r')).is_some() {}
    Ok(Some(too_long))
}

/// What stands before each line of a log.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Margin {
    #[default]
    None,
    /// A time stamp, or MSBuild's number for the project.
    Stamp,
    /// The job and step, as `gh` puts them before the stamp.
    JobAndStep,
}

pub(super) struct Line<'a> {
    pub margin: Margin,
    pub job: Option<&'a str>,
    pub text: Cow<'a, str>,
}

impl<'a> Line<'a> {
    /// Takes off a margin up to `widest`. `gh` also names the `current_job`
    /// before the later lines of a message, which have no stamp.
    pub(super) fn parse(line: &'a str, widest: Margin, current_job: Option<&str>) -> Self {
        let line = line.trim_start_matches(BYTE_ORDER_MARK);
        let (margin, job, text) = if let Some(text) = after_any_stamp(line)
            && widest >= Margin::Stamp
        {
            (Margin::Stamp, None, text)
        } else if widest == Margin::JobAndStep
            && let Some((job, text)) = after_job_and_step(line, current_job)
        {
            (Margin::JobAndStep, Some(job), text)
        } else {
            (Margin::None, None, line)
        };
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        // `gh` spells out the escape character.
        let text = match job.is_some() && text.contains("^[") {
            true => without_escapes(&text.replace("^[", "\x1b"))
                .into_owned()
                .into(),
            false => without_escapes(text),
        };
        Self { margin, job, text }
    }
}

fn after_job_and_step<'a>(line: &'a str, current: Option<&str>) -> Option<(&'a str, &'a str)> {
    let (job, rest) = line.split_once('\t')?;
    let (_step, rest) = rest.split_once('\t')?;
    let rest = rest.trim_start_matches(BYTE_ORDER_MARK);
    let text = after_stamp(rest).or((current == Some(job)).then_some(rest))?;
    Some((job, text))
}

/// Also after `[2026-03-01T09:30:00Z] `, the `Sun, 01 Mar 2026 09:30:00 GMT ` of
/// GitHub's pages, and `12>`.
fn after_any_stamp(line: &str) -> Option<&str> {
    let bracketed = || {
        let (stamp, rest) = line.strip_prefix('[')?.split_once(']')?;
        after_stamp(stamp).map(|_| rest)
    };
    let spelled = || after_shape(line, b"AAA, 00 AAA 0000 00:00:00 GMT");
    let numbered = || {
        let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.strip_prefix('>').filter(|_| rest.len() < line.len())
    };
    let spaced = || {
        bracketed()
            .or_else(spelled)
            .map(|it| it.strip_prefix(' ').unwrap_or(it))
    };
    after_stamp(line).or_else(spaced).or_else(numbered)
}

/// In `shape`, `0` stands for a digit and `A` for a letter.
fn after_shape<'a>(line: &'a str, shape: &[u8]) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(shape.len())?;
    let fits = |(byte, &shape): (u8, &u8)| match shape {
        b'0' => byte.is_ascii_digit(),
        b'A' => byte.is_ascii_alphabetic(),
        _ => byte == shape,
    };
    start.bytes().zip(shape).all(fits).then_some(rest)
}

/// What follows a stamp such as `2026-03-01T09:30:00.1234567Z `.
fn after_stamp(line: &str) -> Option<&str> {
    let rest = after_shape(line, b"0000-00-00T00:00:00")?;
    let rest = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
    let rest = rest.strip_prefix('Z')?;
    rest.strip_prefix(' ').or(rest.is_empty().then_some(rest))
}

/// Drops colours and cursor movements.
fn without_escapes(text: &str) -> Cow<'_, str> {
    if memchr::memchr(0x1b, text.as_bytes()).is_none() {
        return text.into();
    }
    let mut parts = text.split('\x1b');
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| {
        let last_byte = match part.strip_prefix('[') {
            Some(control) => control.trim_start_matches(|c| matches!(c, ' '..='?')),
            // A window's title or a link, which a bell or the next escape ends.
            None if part.starts_with(']') => part.find('\x07').map_or("", |end| &part[end..]),
            None => part.trim_start_matches(|c| matches!(c, ' '..='/')),
        };
        // Some terminals shift in after they reset the colour.
        let after = last_byte.get(1..).unwrap_or(last_byte);
        after.trim_start_matches('\x0f')
    });
    [first].into_iter().chain(rest).collect::<String>().into()
}

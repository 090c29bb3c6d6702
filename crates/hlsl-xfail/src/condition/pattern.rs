//! Python's regular expressions, as far as they can be read with certainty.

use std::sync::OnceLock;

use fancy_regex::{Regex, RegexBuilder};

/// A regular expression that must match a whole feature.
#[derive(Debug)]
pub(crate) struct Pattern {
    text: String,
    /// In Rust's syntax. `None` when it uses syntax that is not translated.
    translated: Option<String>,
    compiled: OnceLock<Option<Regex>>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Pattern {
    /// Fails only where Python is sure to. `text` is how it is displayed.
    pub(crate) fn new(text: &str, python: &str) -> Result<Self, &'static str> {
        let translated = match translate(python) {
            Ok(rust) => Some(format!("^(?:{rust})$")),
            Err(Stop::Unsure) => None,
            Err(Stop::Invalid(cause)) => return Err(cause),
        };
        Ok(Self {
            text: text.into(),
            translated,
            compiled: OnceLock::new(),
        })
    }

    /// Finds `python` anywhere in a text, in any letter case.
    pub(crate) fn search(python: &str) -> Option<Self> {
        let rust = translate(python).ok()?;
        Some(Self {
            text: python.into(),
            translated: Some(format!("(?i){rust}")),
            compiled: OnceLock::new(),
        })
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// `None` when it cannot be told.
    pub(crate) fn matches(&self, feature: &str) -> Option<bool> {
        let compiled = self.compiled.get_or_init(|| {
            RegexBuilder::new(self.translated.as_ref()?)
                .backtrack_limit(10_000)
                .delegate_size_limit(1 << 16)
                .build()
                .ok()
        });
        compiled.as_ref()?.is_match(feature).ok()
    }
}

enum Stop {
    Invalid(&'static str),
    Unsure,
}

/// What a repetition would apply to.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Nothing,
    Item,
    Repetition,
    LazyRepetition,
}

fn take(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|tail| *rest = tail).is_some()
}

/// The two dialects give meaning to different characters, so all are escaped.
fn literal(c: char) -> String {
    format!("\\x{{{:x}}}", u32::from(c))
}

fn translate(mut rest: &str) -> Result<String, Stop> {
    let (mut rust, mut depth, mut previous) = (String::new(), 0usize, Previous::Nothing);
    while let Some(c) = take(&mut rest) {
        let repetition = match c {
            '*' | '+' | '?' => Some(c.to_string()),
            '{' => counted(&mut rest)?,
            _ => None,
        };
        if let Some(repetition) = repetition {
            previous = match (previous, c) {
                (Previous::Item, _) => Previous::Repetition,
                (Previous::Repetition, '?') => Previous::LazyRepetition,
                // Possessive from Python 3.11 on, and an error before.
                (Previous::Repetition, '+') => return Err(Stop::Unsure),
                _ => return Err(Stop::Invalid("a repetition of nothing")),
            };
            rust += &repetition;
            continue;
        }
        previous = match c {
            '(' | '|' | '^' | '$' => Previous::Nothing,
            _ => Previous::Item,
        };
        match c {
            '(' => {
                depth += 1;
                let kind = ["?:", "?=", "?!"].into_iter().find(|k| eat(&mut rest, k));
                if kind.is_none() && rest.starts_with('?') {
                    return Err(Stop::Unsure);
                }
                rust.extend(["(", kind.unwrap_or("?:")]);
            }
            ')' => {
                depth = depth.checked_sub(1).ok_or(Stop::Invalid("a stray `)`"))?;
                rust.push(c);
            }
            '|' | '^' | '$' | '.' => rust.push(c),
            '[' => rust += &class(&mut rest)?,
            _ => rust += &member(c, &mut rest)?.0,
        }
    }
    if depth > 0 {
        return Err(Stop::Invalid("an unclosed `(`"));
    }
    Ok(rust)
}

/// Reads `m,n}`. Any other brace is an ordinary character.
fn counted(rest: &mut &str) -> Result<Option<String>, Stop> {
    let Some((inner, tail)) = rest.split_once('}') else {
        return Ok(None);
    };
    if inner.is_empty() || !inner.chars().all(|c| c.is_ascii_digit() || c == ',') {
        return Ok(None);
    }
    // lit splits at commas, so a range hardly ever gets here.
    let count: u8 = inner.parse().map_err(|_| Stop::Unsure)?;
    *rest = tail;
    Ok(Some(format!("{{{count}}}")))
}

/// A character or an escape in Rust's syntax, and the character if it is one.
fn member(c: char, rest: &mut &str) -> Result<(String, Option<char>), Stop> {
    if c != '\\' {
        return Ok((literal(c), Some(c)));
    }
    // Feature names are ASCII, and Unicode's classes are slow to compile.
    let set = match take(rest).ok_or(Stop::Invalid("a backslash at its end"))? {
        'd' => "[0-9]",
        'D' => "[^0-9]",
        'w' => "[0-9A-Za-z_]",
        'W' => "[^0-9A-Za-z_]",
        c if c.is_ascii_alphanumeric() => return Err(Stop::Unsure),
        c => return Ok((literal(c), Some(c))),
    };
    Ok((set.into(), None))
}

/// Reads what follows `[`.
fn class(rest: &mut &str) -> Result<String, Stop> {
    let next = |rest: &mut &str| take(rest).ok_or(Stop::Invalid("an unclosed `[`"));
    let opening = if eat(rest, "^") { "[^" } else { "[" };
    let mut members = String::new();
    loop {
        let c = next(rest)?;
        if c == ']' && !members.is_empty() {
            return Ok(format!("{opening}{members}]"));
        }
        let (text, low) = member(c, rest)?;
        members += &text;
        if !rest.starts_with("-]") && eat(rest, "-") {
            let (text, high) = member(next(rest)?, rest)?;
            if low.zip(high).is_none_or(|(low, high)| low > high) {
                return Err(Stop::Invalid("a bad range"));
            }
            members.extend(["-", &text]);
        }
    }
}

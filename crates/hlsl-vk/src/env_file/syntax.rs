//! direnv's dialect of `.env`. The dotenv crates give no positions, which an
//! edit in place needs, and expand from the process's own environment.

use std::ops::Range;

use hlsl_fs::Environment;

struct Assignment<'a> {
    key: &'a str,
    /// Quotes included.
    value: Range<usize>,
    quote: Option<char>,
}

/// The most that a file's values may come to, once `$NAME` is filled in.
pub(super) const EXPANDED_LIMIT: usize = 16 << 20;

/// The values are past [`EXPANDED_LIMIT`].
pub(super) struct ExpandsTooFar;

/// The last value given to `key`, unless that is empty.
pub(super) fn value_of(
    key: &str,
    text: &str,
    env: &Environment,
) -> Result<Option<String>, ExpandsTooFar> {
    let mut scope = env.clone();
    let (mut found, mut room) = (None, EXPANDED_LIMIT);
    for assignment in assignments(text) {
        let written = &text[assignment.value];
        let value = match assignment.quote {
            Some('\'') => written[1..written.len() - 1].into(),
            Some(_) => expand(&written[1..written.len() - 1], true, &scope),
            None => expand(written, false, &scope),
        };
        room = room.checked_sub(value.len()).ok_or(ExpandsTooFar)?;
        scope.set(assignment.key, &value);
        if assignment.key == key {
            found = Some(value);
        }
    }
    Ok(found.filter(|value| !value.is_empty()))
}

/// `text` with `value` in every assignment to `key`, or in a new last line.
/// `None` when it would not read back the same.
pub(super) fn assign(key: &str, value: &str, text: &str) -> Option<String> {
    let mut edited = text.to_owned();
    let mut present = assignments(text);
    present.retain(|assignment| assignment.key == key);
    for assignment in present.iter().rev() {
        let mut spelt = spell(value, assignment.quote)?;
        // A shell would take a comment that touches the value as part of it.
        if text[assignment.value.end..].starts_with('#') {
            spelt.push(' ');
        }
        edited.replace_range(assignment.value.clone(), &spelt);
    }
    if present.is_empty() {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        if !text.ends_with('\n') && !text.trim_start_matches('\u{feff}').is_empty() {
            edited.push_str(newline);
        }
        edited.push_str(&format!("{key}={}{newline}", spell(value, None)?));
    }
    (value_of(key, &edited, &Environment::default()).ok()?? == value).then_some(edited)
}

/// A spelling that direnv and a shell read alike, in the given quotes if they
/// can hold it.
fn spell(value: &str, preferred: Option<char>) -> Option<String> {
    let holds = |quote: &Option<char>| match quote {
        None => (value.chars()).all(|c| c.is_ascii_alphanumeric() || "_-./+".contains(c)),
        Some('\'') => !value.contains(['\'', '\r', '\n']),
        Some(_) => !value.contains(['"', '$', '`', '\\', '\r', '\n']),
    };
    let quote = [preferred, Some('\''), Some('"')].into_iter().find(holds)?;
    let quote = String::from_iter(quote);
    Some(format!("{quote}{value}{quote}"))
}

fn assignments(text: &str) -> Vec<Assignment<'_>> {
    let mut found = Vec::new();
    let mut rest = text.trim_start_matches('\u{feff}');
    while !rest.is_empty() {
        if let Some((key, after_sign)) = split_key(rest) {
            let value = after_sign.trim_start_matches([' ', '\t']);
            let (length, quote) = measure(value);
            rest = if length == 0 { after_sign } else { value };
            let start = text.len() - rest.len();
            let value = start..start + length;
            found.push(Assignment { key, value, quote });
            rest = &rest[length..];
        }
        rest = rest.split_once(['\r', '\n']).map_or("", |(_, next)| next);
    }
    found
}

/// The key that a line starts with, and all that follows its `=` or `:`.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let mut line = line.trim_start_matches([' ', '\t']);
    if let Some(exported) = line.strip_prefix("export")
        && exported.starts_with([' ', '\t'])
    {
        line = exported.trim_start_matches([' ', '\t']);
    }
    let (key, rest) = line.split_at(line.find(|c| !is_name(c) && c != '.')?);
    let rest = rest.trim_start_matches([' ', '\t']);
    Some((key, rest.strip_prefix(['=', ':'])?)).filter(|_| !key.is_empty())
}

/// The length of the value that `text` starts with, and its quotes. A quoted
/// one may span lines.
fn measure(text: &str) -> (usize, Option<char>) {
    let bare_length = |text: &str| {
        let line = text.split(['#', '\r', '\n']).next().unwrap_or_default();
        line.trim_end().len()
    };
    if let Some(quote @ ('\'' | '"')) = text.chars().next() {
        let mut inside = text.char_indices().skip(1);
        while let Some((at, c)) = inside.next() {
            if c == '\\' && quote == '"' {
                inside.next();
            } else if c == quote {
                if bare_length(&text[at + 1..]) == 0 {
                    return (at + 1, Some(quote));
                }
                break;
            }
        }
    }
    (bare_length(text), None)
}

/// Fills in `$NAME`, `${NAME}` and `${NAME:-default}`.
fn expand(written: &str, has_escapes: bool, scope: &Environment) -> String {
    let mut value = String::new();
    let mut rest = written.chars().peekable();
    // Each line can double a value, so a short file could otherwise fill memory.
    while let Some(c) = rest.next().filter(|_| value.len() < 1 << 13) {
        match c {
            '\\' if has_escapes => value.extend(rest.next()),
            '$' => {
                let reference: String = match rest.next_if_eq(&'{') {
                    Some(_) => rest.by_ref().take_while(|&c| c != '}').collect(),
                    None => std::iter::from_fn(|| rest.next_if(|&c| is_name(c))).collect(),
                };
                let (name, default) = reference.split_once(":-").unwrap_or((&reference, ""));
                let absent = if name.is_empty() { "$" } else { default };
                value.push_str(scope.get(name).unwrap_or(absent));
            }
            _ => value.push(c),
        }
    }
    value
}

fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

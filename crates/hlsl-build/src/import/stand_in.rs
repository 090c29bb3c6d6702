//! Text that stands for something else: a manual's `<path to llvm>`, a CI system's
//! `${{ inputs.more }}`, or a shell's `$SRC`.

use std::sync::LazyLock;

use fancy_regex::Regex;

use super::lines;

/// How far one may reach, which keeps the reading linear.
const LONGEST: usize = 256;

/// The variables of POSIX shells, PowerShell and cmd that have no brackets.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    lines::pattern(concat!(
        r"^(?:\$(?:(?i:env):)?[A-Za-z0-9_]+|\$[@*]|![A-Za-z_][A-Za-z0-9_]+!",
        r"|%[A-Za-z_][A-Za-z0-9_]+(?::[^%\s]*)?%|%~[a-z]*[0-9]|%\*|%[0-9](?:$|[/\\ ]))",
    ))
});

/// The stand-in that `text` starts with, spaces and all.
pub(super) fn leading(text: &str) -> Option<&str> {
    let text = lines::first(&text[..text.floor_char_boundary(LONGEST)]);
    match text.as_bytes() {
        [b'$', b'(', ..] => bracketed(text, b'(', b')'),
        [b'$', b'{', ..] | [b'{', b'{', ..] => bracketed(text, b'{', b'}'),
        [b'$', b'[', ..] => bracketed(text, b'[', b']'),
        [b'`', ..] => text[1..].find('`').map(|end| &text[..end + 2]),
        [b'<', ..] => placeholder(text),
        [b'$' | b'%' | b'!', ..] => {
            let found = VARIABLE.find(text).ok()??;
            Some(found.as_str().trim_end_matches(['/', '\\', ' ']))
        }
        _ => None,
    }
}

/// The same at the start of a word, where `[options]`, `...` and `@args` count too.
pub(super) fn leading_word(text: &str) -> Option<&str> {
    let text = lines::first(&text[..text.floor_char_boundary(LONGEST)]);
    let word = text.split(char::is_whitespace).next()?;
    let is_splat = (word.strip_prefix('@'))
        .is_some_and(|name| !name.is_empty() && name.chars().all(is_in_name));
    match word {
        "..." | "…" => Some(word),
        _ if is_splat => Some(word),
        _ if word.starts_with('[') => bracketed(text, b'[', b']').filter(|it| !it.contains('"')),
        _ => leading(text),
    }
}

/// Each stand-in of a word, and where it starts.
pub(super) fn all(word: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    let openers = word.match_indices(['$', '%', '!', '<', '{', '`']);
    openers.filter_map(move |(at, _)| {
        let found = (at >= end).then(|| leading(&word[at..]))??;
        // `$<CONFIG>` is CMake's own.
        let is_generator_expression = found.starts_with('<') && word[..at].ends_with('$');
        end = at + found.len();
        (!is_generator_expression).then_some((at, found))
    })
}

pub(super) fn is_in(word: &str) -> bool {
    leading_word(word).is_some() || all(word).next().is_some()
}

/// Whether a value has a part that was never meant as text. A shell's variable may be:
/// `$ORIGIN` is the linker's.
pub(super) fn is_unfilled(value: &str) -> bool {
    // A rule of CMake's has words such as `<TARGET>`.
    let is_rule = ["<TARGET>", "<OBJECT>", "<SOURCE>"].map(|word| value.contains(word));
    let is_placeholder = |at: usize, found: &str| {
        let before = &value[..at];
        let starts_part = before.is_empty() || before.ends_with(['/', '\\', ';', '=', '-']);
        found.starts_with('<') && starts_part && !found.contains('@') && !is_rule.contains(&true)
    };
    let is_expression = |found: &str| ["${{", "$[", "{{"].iter().any(|it| found.starts_with(it));
    matches!(value, "..." | "…")
        || all(value).any(|(at, found)| is_placeholder(at, found) || is_expression(found))
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn bracketed(text: &str, open: u8, close: u8) -> Option<&str> {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        byte == close && depth == 0
    })?;
    Some(&text[..=end])
}

/// Tells `<build type>` and `< other options >` from `</dev/null >log` and `<<EOF`.
fn placeholder(text: &str) -> Option<&str> {
    let (inside, after) = text[1..].split_once('>')?;
    let is_padded = inside.ends_with(' ');
    let is_redirection = inside.trim_start().starts_with("/dev/")
        || inside.starts_with(' ') != is_padded
        || (is_padded && (inside.contains('/') || after.starts_with(is_in_name)));
    let is_words = !inside.trim().is_empty() && !inside.contains(['<', '"']);
    (is_words && !is_redirection).then(|| &text[..inside.len() + 2])
}

//! Takes a command out of the string or list that hands it to something else:
//! `cmd /c "…"`, `sh -c '…'`, a quoted YAML value, or a Dockerfile's `["cmake", …]`.
//! Every line keeps its number.

use std::sync::LazyLock;

use fancy_regex::Regex;

use super::{command, lines};

/// Each alternative ends at, or captures, the character that opens the wrapper.
static OPENER: LazyLock<Regex> = LazyLock::new(|| {
    let program = r"cmake3?(?:\.exe)?";
    let quoted = |quote: char| {
        let before = format!(r"(?:[^-{quote}\s](?:[^{quote}\n]|\\{quote})*?[\s/\\;&])?");
        format!(r"(?:^|[\s(,])({quote}){before}{program}[ \t]+(?:[^-\s]|-[^E])")
    };
    let alternatives = [
        r#"(?i:(?:^|[^a-z])cmd(?:\.exe)?"?(?: +/[a-z](?::[a-z]+)?)* +/[ck]) +(?<cmd>")"#.into(),
        r#"(?:sh|shell)(?:\.exe)?(?: +-[A-Za-z]+)* +-(?:[a-z]*c|(?i:command)) +(["'])"#.into(),
        format!(r#"(?<list>\[)\s*b?["'][^"'\n]*{program}["']\s*,"#),
        quoted('"'),
        quoted('\''),
    ];
    lines::pattern(&format!("(?m){}", alternatives.join("|")))
});

/// The input of Azure's CMake task, which is a command with no program.
static TASK: LazyLock<Regex> = LazyLock::new(|| {
    lines::pattern(r#"(?m)^([ \t]*)cmakeArgs:[ \t]*(?:[>|][-+]?[ \t]*$)?(["']?)"#)
});

pub(super) fn unwrapped(text: &str) -> String {
    let text = TASK.replace_all(text, "${1}${2}cmake ");
    let (mut out, mut rest) = (String::new(), &*text);
    while let Some(found) = OPENER.captures(rest).ok().flatten()
        && let Some(opener) = found.iter().skip(1).flatten().next()
    {
        let (before, inside) = (&rest[..opener.start()], &rest[opener.end()..]);
        let quote = if opener.as_str() == "'" { '\'' } else { '"' };
        let contents = match found.name("list") {
            Some(_) => list(inside),
            None => string(inside, quote, found.name("cmd").is_some()),
        };
        out.push_str(before);
        match contents {
            Some((command, after)) if holds_command(&command) => {
                out.push_str(&format!(" {command} &&"));
                rest = after;
            }
            Some(_) => {
                out.push_str(opener.as_str());
                rest = inside;
            }
            // The line's other quotes would only be searched again.
            None => {
                out.extend([opener.as_str(), lines::first(inside)]);
                rest = &inside[lines::first(inside).len()..];
            }
        }
    }
    out + rest
}

/// The quotes of `cmd /c "C:\bin\cmake.exe" …` are the program's own, and those of
/// `-DRUN="sh -c 'cmake -E true'"` are part of a value.
fn holds_command(contents: &str) -> bool {
    command::starts_in(&contents.replace("cmake -E", ""))
}

/// No command line is longer on Windows, and this keeps the reading linear.
fn within_reach(text: &str) -> &str {
    &text[..text.floor_char_boundary(32 << 10)]
}

/// A string's contents, and what follows it. cmd, and people, nest quotes without
/// escaping them, so the closing one is the first unpaired one that ends a word.
fn string(text: &str, quote: char, is_cmd: bool) -> Option<(String, &str)> {
    let (mut contents, mut is_nested) = (String::new(), false);
    let mut rest = within_reach(text);
    let reach = rest.len();
    let escapes: &[(&str, &str)] = match (quote, is_cmd) {
        ('\'', _) => &[(r"'\''", "'"), ("''", "'")],
        (_, true) => &[("\\\"", "\""), ("`\"", "\"")],
        _ => &[("\\\"", "\""), ("`\"", "\""), (r"\\", r"\"), (r"\$", "$")],
    };
    while let Some(c) = rest.chars().next() {
        let escape = escapes
            .iter()
            .find(|(written, _)| rest.starts_with(written));
        if let Some((written, meant)) = escape.filter(|_| !is_nested) {
            contents.push_str(meant);
            rest = &rest[written.len()..];
            continue;
        }
        rest = &rest[c.len_utf8()..];
        let ends_word = rest.is_empty()
            || rest.starts_with(char::is_whitespace)
            || (rest.starts_with(['.', ',', ';', ')', ']', '`'])
                && !contents.ends_with([' ', '=']));
        if c == quote && !is_nested && ends_word {
            return Some((contents, &text[reach - rest.len()..]));
        } else if c == '\n' && (rest.starts_with("```") || is_nested) {
            break;
        }
        is_nested ^= c == quote;
        contents.push(c);
    }
    None
}

/// The strings of a list as one command, and what follows the list.
fn list(text: &str) -> Option<(String, &str)> {
    let (mut command, mut quote, mut is_escaped) = (String::new(), None, false);
    for (at, c) in within_reach(text).char_indices() {
        match (c, quote) {
            (_, Some(open)) => {
                command.push(c);
                quote = quote.filter(|_| c != open || is_escaped);
                is_escaped = c == '\\' && !is_escaped;
            }
            ('"' | '\'', None) => {
                command.push(c);
                quote = Some(c);
            }
            (']', None) => return Some((command, &text[at + 1..])),
            ('\n', None) => command.push_str(" \\\n"),
            // Python's logs put `b` before each string.
            (',' | ' ' | '\t' | '\\' | 'b', None) => command.push(' '),
            _ => return None,
        }
    }
    None
}

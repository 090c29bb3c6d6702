//! PowerShell's rules for the arguments of a program.

use std::sync::LazyLock;

use fancy_regex::Regex;

/// Any of them begins or ends a string, and stands for itself when doubled.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

pub(super) fn word(word: &str) -> String {
    // After one dash it is read as a parameter's name, which a dot or a colon ends.
    let is_parameter = word.starts_with('-') && !word.starts_with("--");
    let is_plain = |c: char| match c {
        '.' | ':' => !is_parameter,
        _ => c.is_alphanumeric() || r"-_=+/\".contains(c),
    };
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into(),
        false => string(word),
    }
}

pub(super) fn string(text: &str) -> String {
    let copies = |c| std::iter::repeat_n(c, 1 + usize::from(SINGLE_QUOTES.contains(&c)));
    format!("'{}'", String::from_iter(text.chars().flat_map(copies)))
}

/// A line that begins with a string would only print it.
pub(super) fn called(line: String) -> String {
    match line.starts_with('\'') {
        true => format!("& {line}"),
        false => line,
    }
}

/// lit's shell on Windows has both kinds of quote, and a backslash is text outside them.
pub(super) fn lit_line(line: &str) -> String {
    const PIECE: &str = r#""((?:\\.|[^"\\])*)"|'([^']*)'|([^\s|&;<>"']+)"#;
    const OPERATOR: &str = r"\d?>&\d|\d?>>?|\|\|?|&&|[;<]";
    static PIECES: LazyLock<Regex> = LazyLock::new(|| Regex::new(PIECE).expect("it is valid"));
    static TOKENS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("({OPERATOR})|(?:{PIECE})+")).expect("it is valid"));
    let unquoted = |token: &str| {
        let pieces = PIECES.captures_iter(token).flatten();
        String::from_iter(pieces.map(|it| match (it.get(1), it.get(2)) {
            (Some(double), _) => unescaped(double.as_str()),
            (_, Some(single)) => single.as_str().into(),
            _ => it[0].into(),
        }))
    };
    let (mut text, mut command, mut input) = (String::new(), Vec::new(), String::new());
    let mut tokens = TOKENS.captures_iter(line).flatten();
    loop {
        let token = tokens.next();
        match token.as_ref().map(|it| (&it[0], it.get(1).is_some())) {
            Some(("/dev/null", _)) => command.push("$null".into()),
            Some((text, false)) => command.push(word(&unquoted(text))),
            // PowerShell has no `<`.
            Some(("<", _)) => {
                let file = tokens.next().map_or(String::new(), |it| unquoted(&it[0]));
                input = format!("Get-Content -LiteralPath {} | ", word(&file));
            }
            Some((redirect, _)) if redirect.contains('>') => command.push(redirect.into()),
            end => {
                text += &std::mem::take(&mut input);
                text += &called(std::mem::take(&mut command).join(" "));
                let Some((operator, _)) = end else {
                    return text;
                };
                text += &format!(" {operator} ");
            }
        }
    }
}

/// Between double quotes, a backslash escapes only such a quote, or itself.
fn unescaped(text: &str) -> String {
    Vec::from_iter(text.split(r"\\").map(|it| it.replace("\\\"", "\""))).join(r"\")
}

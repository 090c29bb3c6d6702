//! Takes off what a log or a terminal puts around a line.

use std::sync::LazyLock;

use fancy_regex::Regex;

/// Colours, and the other escape sequences of a terminal.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;?]*[A-Za-z]"));

static MARGIN: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:[.,][0-9]+)?(?:Z|[+-][0-9:]{4,5})?";
    let margins = [
        // `gh run view --log` names the job and the step first.
        &format!(r"(?:[^\t]+\t[^\t]+\t)?[0-9]{{4}}[-/][0-9]{{2}}[-/][0-9]{{2}}[T ]{clock}:?"),
        &format!(r"(?:[A-Z][a-z]{{2}} +[0-9]{{1,2}} )?{clock}:?"),
        // `[12:00:01]`, `[  42s]`, `[2026-01-02T12:00:01Z]`
        r"\[[ +]*[0-9][-0-9:.,/+ TZms]*\]",
        // Docker's step number and seconds.
        r"#[0-9]+ [0-9]+\.[0-9]+",
        // A quoted reply, and the prompts of a continued line.
        r">+|More\?",
    ];
    pattern(&format!("^(?:(?:{})(?: |$))+", margins.join("|")))
});

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a pattern written here")
}

/// The text with `\n` for line ends, and no colours, time stamps or `>` margins.
pub(super) fn bare(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let text = ESCAPE.replace_all(&text, "");
    let lines = text.split(['\n', '\r']);
    let lines: Vec<_> = lines.map(|line| MARGIN.replace(line, "")).collect();
    lines.join("\n")
}

/// The first line of `text`.
pub(super) fn first(text: &str) -> &str {
    text.split('\n').next().unwrap_or(text)
}

/// A space within a line, or a character of no width that a web page left there.
pub(super) fn is_blank(c: char) -> bool {
    (c.is_whitespace() && c != '\n') || matches!(c, '\u{200b}' | '\u{feff}')
}

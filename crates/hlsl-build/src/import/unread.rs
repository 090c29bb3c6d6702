//! Finds the options that stand in or by a command, and were not read as part of it.

use std::sync::LazyLock;

use fancy_regex::Regex;

use super::continuation::{starts_another_command, starts_with_option};
use super::lines;

/// Only what is surely cmake's: `ninja -C build` has no option to miss.
static OPTION: LazyLock<Regex> = LazyLock::new(|| {
    lines::pattern(concat!(
        r#"(?:^|[\s"'“‘`\[(#;&|])([-–—](?:D ?[^\s=]+=|[GU] ?["A-Z]|C.*\.cmake"#,
        r"|W(?:no-)?(?:dev|deprecated)|-(?:toolchain|preset|install-prefix)))",
    ))
});

/// What CMake and Ninja print, and a traced command.
static OUTPUT: LazyLock<Regex> =
    LazyLock::new(|| lines::pattern(r"^(?:-- |\[[ 0-9]+[/%]|\+ [^-\s])"));

/// A line from its first option on.
pub(super) fn options_in(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|c| lines::is_blank(c) || c == '#');
    let start = match starts_with_option(line) {
        true => 0,
        false => OPTION.captures(line).ok()??.get(1)?.start(),
    };
    Some(line[start..].trim_end_matches(|c| lines::is_blank(c) || "\\^`".contains(c)))
}

/// The options between a command's end and whatever is clearly another matter: a
/// command, its output, the end of the code, or a paragraph that starts with no option.
pub(super) fn after_command(text: &str) -> impl Iterator<Item = &str> {
    let mut follows_gap = false;
    let near = text
        .split('\n')
        .enumerate()
        .take_while(move |&(number, line)| {
            let is_blank = line.trim().is_empty();
            let uncommented = line.trim_start().trim_start_matches('#');
            let is_apart = follows_gap && !is_blank && !starts_with_option(uncommented);
            follows_gap = is_blank && number > 0;
            let is_output = OUTPUT.is_match(line.trim_start()).unwrap_or(false);
            number == 0 || !(is_apart || is_output || starts_another_command(line))
        });
    near.filter_map(|(_, line)| options_in(line))
}

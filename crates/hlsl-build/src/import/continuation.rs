//! Whether a command goes on in the next line. A paste is seldom what its shell would
//! take: marks are missing, or have a space, a comment or an empty line after them.

use super::shell::Shell;
use super::{command, lines, stand_in};

/// These begin the next command.
const NEXT_COMMANDS: [&str; 10] = [
    "cd", "cmake", "ctest", "done", "echo", "fi", "make", "ninja", "popd", "then",
];

/// How a line of a command ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Marked,
    /// With a mark that its shell would not honour.
    Damaged,
    Unmarked,
}

/// The text from the command's next line on, if it has one, and the comment lines
/// before that. `rest` starts at the end of a line.
pub(super) fn next_line(
    mut rest: &str,
    mut ending: Ending,
    shell: Shell,
) -> Option<(&str, Vec<&str>)> {
    let mut comments = Vec::new();
    loop {
        let next = rest.strip_prefix('\n')?;
        let line = lines::first(next);
        if is_comment(line.trim(), shell) && !command::starts_in(line) {
            comments.push(line);
        } else if !line.trim().is_empty() {
            return continues(next, ending).then_some((next, comments));
        } else if ending == Ending::Unmarked {
            return None;
        }
        if ending == Ending::Marked {
            ending = Ending::Damaged;
        }
        rest = &next[line.len()..];
    }
}

/// cmd has no `#`, but people who annotate a paste use it all the same.
pub(super) fn is_comment(text: &str, shell: Shell) -> bool {
    let word = text.split(char::is_whitespace).next().unwrap_or("");
    let is_cmds = word.starts_with("::") || word.eq_ignore_ascii_case("rem");
    word.starts_with('#') || (shell == Shell::Cmd && is_cmds)
}

/// Whether only blanks or a comment are left of the line, after a mark.
pub(super) fn ends_line(after_mark: &str) -> bool {
    let text = after_mark.trim_start_matches(lines::is_blank);
    let remark = text.strip_prefix("& ").unwrap_or(text);
    let is_spaced = text.len() < after_mark.len();
    text.is_empty()
        || text.starts_with('\n')
        || text.starts_with("# ")
        || (is_spaced && (is_comment(remark, Shell::Cmd) || remark.starts_with("// ")))
}

pub(super) fn starts_with_option(line: &str) -> bool {
    let text = line.trim_start_matches(|c| lines::is_blank(c) || "\"'“‘".contains(c));
    match text.strip_prefix(['–', '—']) {
        Some(name) => name.starts_with(|c: char| c.is_ascii_uppercase()),
        None => matches!(
            text.as_bytes(),
            [b'-', b'A'..=b'Z', ..] | [b'-', b'-', b'a'..=b'z', ..]
        ),
    }
}

pub(super) fn starts_with_command(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or("");
    NEXT_COMMANDS.contains(&word) || word == "$"
}

pub(super) fn starts_another_command(line: &str) -> bool {
    starts_with_command(line) || command::fence_language(line).is_some()
}

/// YAML, and a log that prints one option to a line, have no marks.
fn continues(text: &str, ending: Ending) -> bool {
    let line = lines::first(text);
    if starts_with_option(line) {
        return true;
    } else if starts_another_command(line) {
        return false;
    }
    let is_indented = line.starts_with(lines::is_blank);
    let options_follow = starts_with_option(text[line.len()..].strip_prefix('\n').unwrap_or(""));
    let is_lone_word = !line.trim().contains(char::is_whitespace);
    match ending {
        Ending::Marked => true,
        Ending::Damaged => has_only_arguments(line) || (is_indented && is_lone_word),
        Ending::Unmarked => (is_indented || options_follow) && has_only_arguments(line),
    }
}

/// Directories and stand-ins, up to the line's end, a mark, an operator or an option.
fn has_only_arguments(line: &str) -> bool {
    let (mut rest, mut count) = (line.trim(), 0);
    loop {
        let word = first_word(rest);
        let bare = word.trim_matches(['"', '\'']);
        let is_end = matches!(word, "" | "\\" | "^" | "`" | "&&" | "|") || word.starts_with('#');
        if is_end || ["-D", "-G"].iter().any(|option| bare.starts_with(option)) {
            return count > 0;
        }
        let is_variable = bare.contains('_') && !bare.contains(char::is_lowercase);
        let is_directory = bare.contains(['/', '\\']) || matches!(bare, "." | ".." | "llvm");
        let is_argument = is_directory || stand_in::is_in(bare) || (is_variable && count > 0);
        if !is_argument || (count == 0 && is_statement(bare)) {
            return false;
        }
        (rest, count) = (rest[word.len()..].trim_start(), count + 1);
    }
}

/// A script's next line: a program to run, or a variable to set.
fn is_statement(word: &str) -> bool {
    let endings = [".sh", ".bat", ".cmd", ".ps1", ".py", ".exe"];
    let name = word.split('=').next().unwrap_or(word);
    word.contains("bin/")
        || endings.iter().any(|ending| word.ends_with(ending))
        || (name != word && name.chars().all(stand_in::is_in_name))
}

/// Up to the first space that is not inside a stand-in.
fn first_word(text: &str) -> &str {
    let mut end = stand_in::leading_word(text).map_or(0, str::len);
    while let Some(c) = text[end..].chars().next().filter(|c| !c.is_whitespace()) {
        end += stand_in::leading(&text[end..]).map_or(c.len_utf8(), str::len);
    }
    &text[..end]
}

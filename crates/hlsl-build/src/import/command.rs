//! Finds the cmake commands in a text.

use std::sync::LazyLock;

use fancy_regex::Regex;
use hlsl_fs::TEXT_LIMIT;

use super::shell::Shell;
use super::words::{Reader, Unclosed};
use super::{Error, lines};

/// How many calls of cmake a text may hold, besides those in [`OTHER_MODES`].
const MOST_COMMANDS: usize = 1000;

/// With one of these, cmake does something other than configure.
const OTHER_MODES: [&str; 9] = [
    "--build",
    "--install",
    "--open",
    "--workflow",
    "--find-package",
    "--version",
    "--help",
    "-E",
    "-P",
];

/// The program's name, then an option or a path, perhaps after one bare word.
/// That tells a command from a sentence about CMake.
static START: LazyLock<Regex> = LazyLock::new(|| {
    lines::pattern(concat!(
        r#"(?m)(?:^|[\s>$(`"'/\\;&])((?:cmake3?|CMAKE)(?:\.exe|\.EXE)?["']?)"#,
        r"(?:[ \t]*\n[ \t]*-[DGSBC]|[ \t\u{a0}]+",
        r#"(?:["']?(?:-|\.|[$%~]|[^\s"']*[/\\])|[\^`]\s|\w+ +-[DGBC]))"#,
    ))
});

/// One cmake command that configures a build, as it was pasted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    line: usize,
    arguments: Vec<String>,
    pub(super) variables: Vec<String>,
}

impl Command {
    /// The line of the text on which it starts, counting from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What follows `cmake`, without its quotes.
    pub fn arguments(&self) -> &[String] {
        &self.arguments
    }
}

/// The commands of a comment, a log or a script that configure a build, in
/// order: at least one. The text may hold [`hlsl_fs::TEXT_LIMIT`] bytes,
/// and 1,000 such commands.
pub fn commands(text: &str) -> Result<Vec<Command>, Error> {
    if text.len() as u64 > TEXT_LIMIT {
        return Err(Error::TooLarge { limit: TEXT_LIMIT });
    }
    let text = lines::bare(text);
    let (mut found, mut calls) = (Vec::new(), 0);
    let (mut rest, mut line, mut fence) = (text.as_str(), 1, None);
    while let Some(program) = START.captures(rest).ok().flatten().and_then(|c| c.get(1)) {
        let (skipped, arguments) = (&rest[..program.start()], &rest[program.end()..]);
        let mut fences = skipped.rsplit('\n').filter_map(fence_language);
        fence = fences.next().map_or(fence, Shell::of_fence);
        let before = skipped.rsplit('\n').next().unwrap_or(skipped);
        let mut unread = arguments;
        let line_of = |tail: &str| line + rest[..rest.len() - tail.len()].matches('\n').count();
        let first_word = arguments.split_whitespace().next().unwrap_or("");
        if !OTHER_MODES.contains(&first_word) {
            calls += 1;
            if calls > MOST_COMMANDS {
                return Err(Error::TooManyCommands {
                    limit: MOST_COMMANDS,
                });
            }
            let mut reader = Reader {
                rest: arguments,
                shell: (Shell::of_continuation(arguments))
                    .or_else(|| Shell::of_prompt(before))
                    .or(fence)
                    .unwrap_or_else(|| Shell::of_paths(arguments)),
                closer: closer(before),
            };
            let words = reader.words().map_err(|Unclosed { quote, after }| {
                let near = lines::first(after).chars().take(40).collect();
                let line = line_of(after);
                Error::UnclosedQuote { line, quote, near }
            })?;
            unread = reader.rest;
            if configures(&words, before) {
                found.push(Command {
                    line: line_of(arguments),
                    arguments: words,
                    variables: variables(before),
                });
            }
        }
        (line, rest) = (line_of(unread), unread);
    }
    if found.is_empty() {
        return Err(Error::NoCommand);
    }
    Ok(found)
}

fn fence_language(line: &str) -> Option<&str> {
    let line = line.trim_start();
    (line.strip_prefix("```")).or_else(|| line.strip_prefix("~~~"))
}

fn closer(before: &str) -> Option<char> {
    if before.matches('`').count() % 2 == 1 {
        Some('`')
    } else {
        (before.matches('(').count() > before.matches(')').count()).then_some(')')
    }
}

/// Rules out `cmake -DX=1 -P script`, `apt install cmake -y` and `cp -r a/cmake /b`.
fn configures(words: &[String], before: &str) -> bool {
    let is_setting = |word: &String| {
        let options = ["-D", "-G", "-S", "-B", "-C", "--preset", "--toolchain"];
        options.iter().any(|option| word.starts_with(option))
    };
    let stands_first = before
        .trim_end()
        .ends_with(['$', '#', '%', '+', '>', '&', '`']);
    let only_a_source = matches!(words, [only] if !only.starts_with('-'))
        && (stands_first || before.trim().is_empty());
    !words.iter().any(|word| word == "-P") && (only_a_source || words.iter().any(is_setting))
}

/// The names in `CC=clang CXX=clang++ cmake …`.
fn variables(before: &str) -> Vec<String> {
    let names = before.split_whitespace().filter_map(|word| {
        let (name, _) = word.split_once('=')?;
        let is_name = name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        (is_name && !name.is_empty()).then(|| name.to_owned())
    });
    names.collect()
}

//! Finds the cmake commands in a text.

use std::sync::LazyLock;

use fancy_regex::{Match, Regex};
use hlsl_fs::TEXT_LIMIT;

use super::definitions::Definitions;
use super::note::{Note, NoteKind};
use super::shell::Shell;
use super::words::{Reader, Unclosed};
use super::{Error, lines, stand_in, unread, wrappers};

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

/// The program's name or a variable for it, then an option, a path or a stand-in,
/// perhaps after one bare word. That tells a command from a sentence about CMake.
static START: LazyLock<Regex> = LazyLock::new(|| {
    lines::pattern(concat!(
        r#"(?m)(?:^|[\s>$(`"'/\\;&])((?:(?:cmake3?|CMAKE)(?:\.exe|\.EXE)?"#,
        r"|[$%][{(]?(?:env:)?(?i:cmake(?:_?(?:bin|exe|path|command|executable))?)[})%]?)",
        r#"["']?)(?:[\\^`]?[ \t]*(?:#.*)?\n(?:[ \t]+\S.*\n)?[ \t]*-[DGSBC]|[ \t\u{a0}]+"#,
        r#"(?:["'“]?(?:[-–—.…$%!~<\[{@]|[^\s"']*[/\\])|[\^`]\s|\w+\s+(?:-[DGBC]|[\\^`<$%])))"#,
    ))
});

/// One cmake command that configures a build, as it was pasted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    line: usize,
    arguments: Vec<String>,
    /// What was left out or filled in while it was read.
    pub(super) notes: Vec<Note>,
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
    let text = wrappers::unwrapped(&lines::bare(text));
    let mut definitions = Definitions::of(&text);
    let (mut found, mut calls) = (Vec::new(), 0);
    let (mut rest, mut line, mut fence) = (text.as_str(), 1, None);
    while let Some(program) = next_program(rest) {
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
            let shell = (Shell::of_continuation(arguments))
                .or_else(|| Shell::of_prompt(before))
                .or(fence)
                .unwrap_or_else(|| Shell::of_paths(arguments));
            let mut reader = Reader::new(arguments, shell, closer(before));
            let words = reader.words().map_err(|Unclosed { quote, after }| {
                let near = lines::first(after).chars().take(40).collect();
                let line = line_of(after);
                Error::UnclosedQuote { line, quote, near }
            })?;
            unread = reader.rest;
            let (line, mut notes) = (line_of(arguments), left_out(before, &reader));
            let arguments = definitions.fill_in(words, line, &mut notes);
            // A command that something cut short is still one, and its notes say so.
            let is_cut =
                notes.iter().any(|it| it.kind == NoteKind::AfterEnd) && stands_first(before);
            if configures(&arguments, before) || (is_cut && !arguments.contains(&"-P".into())) {
                found.push(Command {
                    line,
                    arguments,
                    notes,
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

fn next_program(text: &str) -> Option<Match<'_>> {
    let mut programs = START
        .captures_iter(text)
        .flatten()
        .filter_map(|it| it.get(1));
    // The `cmake` of `-DLLVM_DIR=/usr/lib/cmake` is a directory.
    programs.find(|program| {
        let near =
            &text[text.ceil_char_boundary(program.start().saturating_sub(256))..program.start()];
        let word = near.rsplit(char::is_whitespace).next().unwrap_or(near);
        !word.trim_start_matches(['"', '\'']).starts_with('-')
    })
}

pub(super) fn starts_in(line: &str) -> bool {
    next_program(line).is_some()
}

/// What stood around a command and is no part of it.
fn left_out(before: &str, reader: &Reader) -> Vec<Note> {
    let after = next_program(reader.rest).map_or(reader.rest, |it| &reader.rest[..it.start()]);
    let commented = reader
        .comments
        .iter()
        .filter_map(|it| unread::options_in(it));
    let parts = (variables(before).map(|it| (NoteKind::Variable, it)))
        .chain(commented.map(|it| (NoteKind::Comment, it)))
        .chain(unread::after_command(after).map(|it| (NoteKind::AfterEnd, it)));
    Vec::from_iter(parts.map(|(kind, text)| Note {
        kind,
        argument: text.into(),
    }))
}

pub(super) fn fence_language(line: &str) -> Option<&str> {
    let line = line.trim_start();
    (line.strip_prefix("```")).or_else(|| line.strip_prefix("~~~"))
}

fn closer(before: &str) -> Option<char> {
    let runs = before.replace("```", "`").replace("``", "`");
    if runs.matches('`').count() % 2 == 1 {
        Some('`')
    } else {
        (before.matches('(').count() > before.matches(')').count()).then_some(')')
    }
}

/// Rules out `cmake -DX=1 -P script`, `apt install cmake -y` and `cp -r a/cmake /b`.
fn configures(words: &[String], before: &str) -> bool {
    let is_setting = |word: &String| {
        let options = [
            "-D",
            "-G",
            "-S",
            "-B",
            "-C",
            "-U",
            "--preset",
            "--toolchain",
        ];
        options.iter().any(|option| word.starts_with(option))
    };
    let has_no_option = !words.is_empty() && words.iter().all(|word| !word.starts_with('-'));
    let is_short = words.iter().filter(|word| !stand_in::is_in(word)).count() <= 1;
    let only_a_source = has_no_option && is_short && stands_first(before);
    !words.iter().any(|word| word == "-P") && (only_a_source || words.iter().any(is_setting))
}

fn stands_first(before: &str) -> bool {
    let before = before.trim();
    matches!(before, "" | "-" | "RUN" | "run:")
        || before.ends_with(['$', '#', '%', '+', '>', '&', '`'])
}

/// The names in `CC=clang CXX=clang++ cmake …`.
fn variables(before: &str) -> impl Iterator<Item = &str> {
    before.split_whitespace().filter_map(|word| {
        let (name, _) = word.split_once('=')?;
        let is_name = name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        (is_name && !name.is_empty()).then_some(name)
    })
}

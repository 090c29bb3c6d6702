//! The variables that a text gives one value, and one only. Any other stays as written.

use std::collections::HashMap;
use std::sync::LazyLock;

use fancy_regex::Regex;
use hlsl_fs::TEXT_LIMIT;

use super::continuation::starts_with_option;
use super::note::{Note, NoteKind};
use super::shell::Shell;
use super::words::{Reader, Word};
use super::{lines, stand_in};

/// How many values deep a value may refer to others.
const DEEPEST: usize = 4;

/// Whatever may change a variable, in a branch or a loop too.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let name = "([A-Za-z_][A-Za-z0-9_]*)";
    lines::pattern(&format!(
        r"(?m)(?:for|read|ENV|ARG) +{name}[ =]?|{name}(?: *\+?=|:(?: |$))"
    ))
});

/// What stands before the name, on the line of a plain definition.
static LEAD: LazyLock<Regex> = LazyLock::new(|| {
    lines::pattern(
        r#"^\s*(?:[-$] )?(?:|export |local |readonly |declare -a |ENV |ARG |@?(?i:set) "?|\$(?i:env:)?)$"#,
    )
});

/// `$X`, `${X}`, `${X[@]}`, `$(X)`, `$env:X`, `%X%`, `!X!`, `@X` and `${{ env.X }}`.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    lines::pattern(
        r"^[$%!@][{(]* *(?:(?i:env)[:.]|variables\.)?([A-Za-z_][A-Za-z0-9_]*)(?:\[@\])? *[})%!]*$",
    )
});

enum Value {
    Text(String, Shell),
    List(Vec<String>),
}

impl Value {
    /// What a program would print, as in `` `pwd`/llvm ``, says less than its name does.
    fn is_telling(&self) -> bool {
        let Self::Text(text, _) = self else {
            return true;
        };
        let is_plain = |(_, found): (_, &str)| {
            found.starts_with('<') || REFERENCE.is_match(found).unwrap_or(false)
        };
        text.starts_with('-') || stand_in::all(text).all(is_plain)
    }
}

pub(super) struct Definitions<'a> {
    /// Each with the line after which it holds; `None` for one that is not certain.
    values: HashMap<&'a str, Option<(usize, Value)>>,
    /// The bytes that values may still add.
    room: usize,
}

impl<'a> Definitions<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let (mut values, mut start) = (HashMap::new(), 0);
        for (line, number) in text.split('\n').zip(1..) {
            for (nth, found) in ASSIGNMENT.captures_iter(line).flatten().enumerate() {
                let (Some(whole), Some(name)) = (found.get(0), found.get(1).or(found.get(2)))
                else {
                    continue;
                };
                let (lead, sign) = (&line[..name.start()], &line[name.end()..whole.end()]);
                let is_plain = nth == 0
                    && !values.contains_key(name.as_str())
                    && LEAD.is_match(lead).unwrap_or(false);
                let value = is_plain.then(|| value(lead, sign, &text[start + whole.end()..]));
                // A CI file's variables hold throughout it.
                let from = if sign.starts_with(':') { 0 } else { number };
                values.insert(
                    name.as_str(),
                    value
                        .flatten()
                        .filter(Value::is_telling)
                        .map(|value| (from, value)),
                );
            }
            start += line.len() + 1;
        }
        let room = TEXT_LIMIT as usize;
        Self { values, room }
    }

    /// The words of the command on `line`, with a note for each variable filled in.
    pub(super) fn fill_in(
        &mut self,
        words: Vec<Word>,
        line: usize,
        notes: &mut Vec<Note>,
    ) -> Vec<String> {
        let mut filled = Vec::new();
        for Word { text, raw } in words {
            let is_literal =
                raw.starts_with('\'') || ["='", "\\$", "`$"].iter().any(|it| raw.contains(it));
            let mut words = vec![text.clone()];
            for depth in 0..if is_literal { 0 } else { DEEPEST } {
                let splits = depth > 0 || !raw.starts_with('"');
                words =
                    Vec::from_iter(words.into_iter().flat_map(|it| self.fill(it, line, splits)));
            }
            if words != [text.as_str()] {
                let argument = format!("{text} is {}", words.join(" "));
                notes.push(Note {
                    kind: NoteKind::FilledIn,
                    argument,
                });
            }
            filled.extend(words);
        }
        filled
    }

    fn fill(&mut self, word: String, line: usize, splits: bool) -> Vec<String> {
        match self.take(&word, line) {
            Some(Value::List(words)) => return words.clone(),
            Some(Value::Text(text, shell)) if splits => {
                let text = text.replace('\n', " ");
                return read(&text, *shell, None)
                    .filter(|(_, rest)| rest.is_empty())
                    .map_or(vec![word], |(words, _)| words);
            }
            _ => {}
        }
        let (mut filled, mut end) = (String::new(), 0);
        for (at, found) in stand_in::all(&word) {
            if let Some(Value::Text(text, _)) = self.take(found, line) {
                filled.extend([&word[end..at], text]);
                end = at + found.len();
            }
        }
        vec![filled + &word[end..]]
    }

    fn take(&mut self, reference: &str, line: usize) -> Option<&Value> {
        let name = REFERENCE.captures(reference).ok()??.get(1)?.as_str();
        let (_, value) = self
            .values
            .get(name)?
            .as_ref()
            .filter(|(from, _)| *from < line)?;
        self.room = self.room.checked_sub(match value {
            Value::Text(text, _) => text.len(),
            Value::List(words) => words.iter().map(|word| word.len() + 1).sum(),
        })?;
        Some(value)
    }
}

/// The value at the start of `text`, unless more than a value stands there.
fn value(lead: &str, sign: &str, text: &str) -> Option<Value> {
    let text = &text[..text.floor_char_boundary(4 << 10)];
    let (line, lead) = (lines::first(text).trim(), lead.to_ascii_lowercase());
    let shell = match lead.ends_with('$') || lead.ends_with("env:") {
        true => Shell::Power,
        false => Shell::Posix,
    };
    let is_quoted = line.starts_with(['"', '\'']);
    if sign.contains('+') {
        return None;
    } else if lead.trim_end_matches([' ', '"']).ends_with("set") {
        let line = if lead.ends_with('"') {
            line.strip_suffix('"')?
        } else {
            line
        };
        return (!line.ends_with('^')).then(|| Value::Text(line.into(), Shell::Cmd));
    } else if sign.starts_with(':') && !is_quoted {
        // YAML's blocks, lists and values of several lines are left alone.
        let goes_on = starts_with_option(text.split('\n').nth(1).unwrap_or(""));
        let is_plain =
            !(line.is_empty() || line.starts_with(['|', '>', '[', '{', '*', '&']) || goes_on);
        return is_plain
            .then(|| Value::Text(line.split(" #").next().unwrap_or(line).into(), shell));
    } else if let Some(items) = text.trim_start_matches([' ', '@']).strip_prefix('(') {
        let (words, rest) = read(items, shell, Some(')'))?;
        let item = |word: &String| word.trim_end_matches(',').to_owned();
        return (rest.trim_start().starts_with(')'))
            .then(|| Value::List(words.iter().map(item).collect()));
    }
    let (words, _) = read(text, shell, None)?;
    let is_value = words.len() <= 1 && (shell == Shell::Posix || is_quoted);
    is_value.then(|| Value::Text(words.concat(), shell))
}

fn read(text: &str, shell: Shell, closer: Option<char>) -> Option<(Vec<String>, &str)> {
    let mut reader = Reader::new(text, shell, closer);
    let words = reader.words().ok()?.into_iter().map(|word| word.text);
    Some((words.collect(), reader.rest))
}

//! Splits one command into words. Quotes work as in its shell, but nothing is
//! expanded, and `;` is text: logs print lists without quoting them.

use super::lines;
use super::shell::Shell;

/// How far a `$(…)` may reach, which keeps the reading linear.
const LONGEST_SUBSTITUTION: usize = 256;

/// After `-DX=1;`, these begin the next command; anything else leaves the `;`
/// at the end of a list.
const NEXT_COMMANDS: [&str; 10] = [
    "cd", "cmake", "ctest", "done", "echo", "fi", "make", "ninja", "popd", "then",
];

/// A quote that is never closed, and the text after it.
pub(super) struct Unclosed<'a> {
    pub quote: char,
    pub after: &'a str,
}

pub(super) struct Reader<'a> {
    /// What has not been read.
    pub rest: &'a str,
    pub shell: Shell,
    /// What ends a command that stands in `(…)` or in inline code.
    pub closer: Option<char>,
}

impl<'a> Reader<'a> {
    /// Reads to the end of the command.
    pub(super) fn words(&mut self) -> Result<Vec<String>, Unclosed<'a>> {
        let mut words: Vec<String> = Vec::new();
        while self.find_word() {
            let start = self.rest;
            let mut word = self.word()?;
            let raw = &start[..start.len() - self.rest.len()];
            let is_option = word.starts_with('-') || words.last().is_some_and(|last| last == "-D");
            let next = self.rest.split_whitespace().next().unwrap_or("");
            let ends_command = (!is_option || NEXT_COMMANDS.contains(&next))
                && self.shell != Shell::Cmd
                && (raw.strip_suffix(';')).is_some_and(|raw| !raw.ends_with(self.shell.escape()));
            if ends_command {
                word.pop();
            }
            words.push(word);
            if ends_command {
                break;
            }
        }
        Ok(words)
    }

    /// Moves to the next word of this command, if it has one.
    fn find_word(&mut self) -> bool {
        loop {
            self.rest = self.rest.trim_start_matches(is_blank);
            if let Some(after) = self.rest.strip_prefix(self.shell.escape())
                && self.closer != Some(self.shell.escape())
                && let after = after.trim_start_matches(is_blank)
                && (after.is_empty() || after.starts_with('\n'))
            {
                self.rest = after.strip_prefix('\n').unwrap_or(after);
            } else if self.rest.starts_with('#') && self.shell != Shell::Cmd {
                self.rest = &self.rest[lines::first(self.rest).len()..];
            } else if let Some(next) = self.rest.strip_prefix('\n') {
                if !continues_unmarked(lines::first(next)) {
                    return false;
                }
                self.rest = next;
            } else {
                let operator = self.rest.trim_start_matches(['1', '2']).starts_with('>')
                    || self.rest.starts_with(['&', '|', ';', '<'])
                    || self.rest.starts_with("```");
                return !(operator || self.at_closer() || self.rest.is_empty());
            }
        }
    }

    fn at_closer(&self) -> bool {
        (self.closer).is_some_and(|closer| self.rest.starts_with(closer))
    }

    fn word(&mut self) -> Result<String, Unclosed<'a>> {
        let mut word = String::new();
        while !self.rest.starts_with(char::is_whitespace) && !self.at_closer() {
            if let Some(text) = self.substitution() {
                word.push_str(text);
                continue;
            }
            match (self.next(), self.shell) {
                (None, _) => break,
                (Some('"'), _) => self.quoted('"', &mut word)?,
                (Some('\''), Shell::Posix | Shell::Power) => self.quoted('\'', &mut word)?,
                (Some('\\'), Shell::Cmd) => self.windows_backslashes(&mut word),
                (Some(c), shell) if c == shell.escape() => self.escaped(&mut word),
                (Some(c), _) => word.push(c),
            }
        }
        Ok(word)
    }

    /// A `$(…)`, `${…}` or `` `…` `` stays in one piece, with its spaces.
    fn substitution(&mut self) -> Option<&'a str> {
        let (open, close) = match self.rest.as_bytes() {
            [b'$', b'(', ..] => (b'(', b')'),
            [b'$', b'{', ..] => (b'{', b'}'),
            [b'`', ..] if self.shell == Shell::Posix && self.closer.is_none() => (0, b'`'),
            _ => return None,
        };
        let mut depth = i32::from(close == b'`');
        let inside = self.rest.bytes().take(LONGEST_SUBSTITUTION).skip(1);
        let length = inside.take_while(|&byte| byte != b'\n').position(|byte| {
            depth += i32::from(byte == open) - i32::from(byte == close);
            depth == 0
        })?;
        let (text, rest) = self.rest.split_at(length + 2);
        self.rest = rest;
        Some(text)
    }

    /// What follows an escape character outside quotes.
    fn escaped(&mut self, word: &mut String) {
        // No shell needs these escaped, so this is `..\llvm` or a pattern.
        let is_plain = |c: char| c.is_alphanumeric() || "._-/".contains(c);
        if self.shell == Shell::Posix && self.rest.starts_with(is_plain) {
            word.push('\\');
        } else {
            word.extend(self.next().filter(|&c| c != '\n'));
        }
    }

    /// Reads on from an opening quote.
    fn quoted(&mut self, quote: char, word: &mut String) -> Result<(), Unclosed<'a>> {
        let after = self.rest;
        let mut spans_lines = false;
        while let Some(c) = self.next() {
            match (c, self.shell) {
                (_, Shell::Power | Shell::Cmd) if c == quote && self.eat(quote) => word.push(c),
                // On a later line, this is the apostrophe of some sentence.
                _ if c == quote && spans_lines && self.rest.starts_with(char::is_alphanumeric) => {
                    break;
                }
                _ if c == quote => return Ok(()),
                ('\n', _) if self.rest.starts_with("```") || self.rest.starts_with('\n') => break,
                ('\n', Shell::Cmd) => break,
                ('\\', Shell::Cmd) => self.windows_backslashes(word),
                ('\\', Shell::Posix)
                    if quote == '"' && self.rest.starts_with(['"', '\\', '$', '`', '\n']) =>
                {
                    self.escaped(word);
                }
                ('`', Shell::Power) if quote == '"' => self.escaped(word),
                _ => {
                    spans_lines |= c == '\n';
                    word.push(c);
                }
            }
        }
        Err(Unclosed { quote, after })
    }

    /// Windows programs take backslashes as text, but before a quote: there
    /// each pair is one, and an odd one makes the quote text.
    fn windows_backslashes(&mut self, word: &mut String) {
        let mut count = 1;
        while self.eat('\\') {
            count += 1;
        }
        if !self.rest.starts_with('"') {
            word.push_str(&"\\".repeat(count));
            return;
        }
        word.push_str(&"\\".repeat(count / 2));
        if count % 2 == 1 {
            word.extend(self.next());
        }
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let c = chars.next();
        self.rest = chars.as_str();
        c
    }

    fn eat(&mut self, c: char) -> bool {
        self.rest.starts_with(c) && self.next().is_some()
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

/// Whether a line belongs to the command above although no mark says so, as
/// in YAML and in a log that prints one option to a line.
fn continues_unmarked(line: &str) -> bool {
    let text = line.trim();
    let is_option = matches!(
        text.trim_start_matches(['"', '\'']).as_bytes(),
        [b'-', b'A'..=b'Z', ..] | [b'-', b'-', b'a'..=b'z', ..]
    );
    let is_lone_path = line.starts_with(is_blank)
        && text.contains(['/', '\\'])
        && !text.contains(char::is_whitespace);
    is_option || is_lone_path
}

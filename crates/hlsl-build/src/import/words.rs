//! Splits one command into words. Quotes work as in its shell, but nothing is
//! expanded, and `;` is text: logs print lists without quoting them.

use super::continuation::{self, Ending};
use super::lines::{self, is_blank};
use super::shell::Shell;
use super::stand_in;

/// A quote that is never closed, and the text after it.
pub(super) struct Unclosed<'a> {
    pub quote: char,
    pub after: &'a str,
}

pub(super) struct Word<'a> {
    pub text: String,
    /// As it was written, with its quotes.
    pub raw: &'a str,
}

pub(super) struct Reader<'a> {
    /// What has not been read.
    pub rest: &'a str,
    /// Those that stood within the command.
    pub comments: Vec<&'a str>,
    shell: Shell,
    /// What ends a command that stands in `(…)` or in inline code.
    closer: Option<char>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(rest: &'a str, shell: Shell, closer: Option<char>) -> Self {
        Self {
            rest,
            comments: Vec::new(),
            shell,
            closer,
        }
    }

    /// Reads to the end of the command.
    pub(super) fn words(&mut self) -> Result<Vec<Word<'a>>, Unclosed<'a>> {
        let mut words: Vec<Word> = Vec::new();
        while self.find_word() {
            let start = self.rest;
            let mut text = self.word()?;
            let raw = &start[..start.len() - self.rest.len()];
            let is_option = text.starts_with('-') || words.last().is_some_and(|it| it.text == "-D");
            // After `-DX=1;` anything but a command leaves the `;` at the end of a list.
            let ends_command = self.shell != Shell::Cmd
                && (raw.strip_suffix(';')).is_some_and(|raw| !raw.ends_with(self.shell.escape()))
                && (!is_option || continuation::starts_with_command(self.rest));
            if ends_command {
                text.pop();
            }
            words.push(Word { text, raw });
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
            let ending = if let Some(comment) = self.enclosed_comment() {
                self.skip_comment(comment);
                continue;
            } else if let Some(after) = self.after_mark() {
                self.rest = after.trim_start_matches(is_blank);
                // A mark within a line is what is left of lines that were joined.
                if !continuation::ends_line(after) {
                    continue;
                }
                match self.skip_comment(lines::first(self.rest)) {
                    "" => Ending::Marked,
                    _ => Ending::Damaged,
                }
            } else if self.rest.starts_with(['#', '\n']) {
                let comment = self.skip_comment(lines::first(self.rest));
                match comment.trim_end().ends_with(self.shell.escape()) {
                    true => Ending::Damaged,
                    false => Ending::Unmarked,
                }
            } else {
                let operator = self.rest.trim_start_matches(['1', '2']).starts_with('>')
                    || self.rest.starts_with(['&', '|', ';'])
                    || (self.rest.starts_with('<') && stand_in::leading(self.rest).is_none())
                    || self.rest.starts_with("```");
                return !(operator || self.at_closer() || self.rest.is_empty());
            };
            let Some((next, comments)) = continuation::next_line(self.rest, ending, self.shell)
            else {
                return false;
            };
            self.rest = next;
            self.comments.extend(comments);
        }
    }

    /// What follows a continuation mark that stands here. Pastes mix the shells' marks,
    /// and Markdown doubles a backslash.
    fn after_mark(&self) -> Option<&'a str> {
        let mut marks = ["\\\\", "\\", "^", "`"].into_iter();
        let after = marks.find_map(|mark| self.rest.strip_prefix(mark))?;
        let is_alone = after.starts_with(is_blank)
            && (!self.rest.starts_with('`')
                || self.shell == Shell::Power
                || continuation::starts_with_option(after));
        ((is_alone || continuation::ends_line(after)) && !self.at_closer()).then_some(after)
    }

    /// The comments that can stand before a mark: `` `# so` `` and `<# so #>`.
    fn enclosed_comment(&self) -> Option<&'a str> {
        let is_comment = self.rest.starts_with("`#") || self.rest.starts_with("<#");
        let end = if self.rest.starts_with('`') {
            "`"
        } else {
            "#>"
        };
        let line = is_comment.then(|| lines::first(self.rest))?;
        line[2..].find(end).map(|at| &line[..2 + at + end.len()])
    }

    fn skip_comment(&mut self, comment: &'a str) -> &'a str {
        self.rest = &self.rest[comment.len()..];
        self.comments.push(comment);
        comment
    }

    /// Whether a mark stands against the end of a word, and does not go on with it.
    fn at_attached_mark(&self) -> bool {
        let Some(after) = self.rest.strip_prefix(self.shell.escape()) else {
            return false;
        };
        match after.strip_prefix('\n') {
            Some(next) => {
                next.starts_with(char::is_whitespace) || continuation::starts_with_option(next)
            }
            // `C\#` and `a\ b` are escapes.
            None => {
                let text = after.trim_start_matches(is_blank);
                let is_comment = text.len() < after.len() && text.starts_with("# ");
                text.is_empty() || text.starts_with('\n') || is_comment
            }
        }
    }

    fn at_closer(&self) -> bool {
        (self.closer).is_some_and(|closer| self.rest.starts_with(closer))
    }

    fn word(&mut self) -> Result<String, Unclosed<'a>> {
        let mut word = String::new();
        // A word processor's dash.
        if let Some(name) = self.rest.strip_prefix(['–', '—']) {
            let is_long = name.starts_with(|c: char| c.is_ascii_lowercase());
            word.push_str(if is_long { "--" } else { "-" });
            self.rest = name;
        } else if self.rest.starts_with('[') {
            self.take(stand_in::leading_word(self.rest), &mut word);
        }
        while !(self.rest.starts_with(|c| is_blank(c) || c == '\n')
            || self.at_closer()
            || self.at_attached_mark())
        {
            let is_escape = self.rest.starts_with('`') && self.shell != Shell::Posix;
            let may_stand_in = !is_escape && self.rest.starts_with(['$', '<', '{', '`']);
            if may_stand_in && self.take(stand_in::leading(self.rest), &mut word) {
                continue;
            }
            match (self.next(), self.shell) {
                (None, _) => break,
                (Some('"'), _) => self.quoted('"', &mut word)?,
                (Some('\''), Shell::Posix | Shell::Power) => self.quoted('\'', &mut word)?,
                (Some('“' | '”'), _) => self.quoted('”', &mut word)?,
                (Some('‘'), _) => self.quoted('’', &mut word)?,
                (Some('\\'), Shell::Cmd) => self.windows_backslashes(&mut word),
                (Some(c), shell) if c == shell.escape() => self.escaped(&mut word),
                (Some(c), _) => word.push(c),
            }
        }
        Ok(word)
    }

    /// A stand-in stays in one piece, with its spaces and quotes.
    fn take(&mut self, stand_in: Option<&str>, word: &mut String) -> bool {
        word.extend(stand_in);
        self.rest = &self.rest[stand_in.map_or(0, str::len)..];
        stand_in.is_some()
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
        loop {
            let expands = quote == '"' && self.shell != Shell::Cmd && self.rest.starts_with('$');
            if expands && self.take(stand_in::leading(self.rest), word) {
                continue;
            }
            let Some(c) = self.next() else { break };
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

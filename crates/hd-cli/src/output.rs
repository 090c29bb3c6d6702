//! Results on stdout; progress, notes and errors on stderr.

use std::cell::{Cell, OnceCell};
use std::fmt::{Display, Write as _};
use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use camino::Utf8Path;
use hlsl_build::Runner;
use serde::Serialize;
use serde_json::json;

use crate::{Failure, Outcome};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

const JSON_VERSION: u32 = 1;

/// Styles may be written freely: they are dropped off a terminal, and under `NO_COLOR`.
pub struct Output {
    json: bool,
    has_result: Cell<bool>,
    root: OnceCell<String>,
}

#[derive(Serialize)]
struct Document<T> {
    version: u32,
    #[serde(flatten)]
    result: T,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            has_result: Cell::new(false),
            root: OnceCell::new(),
        }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Prints the command's one result: `value`, a map, under `--json`, else `text`.
    pub fn result(&self, value: impl Serialize, text: impl FnOnce() -> String) -> Outcome {
        self.has_result.set(true);
        let written = if self.json {
            let document = Document {
                version: JSON_VERSION,
                result: value,
            };
            let json = serde_json::to_string_pretty(&document).map_err(std::io::Error::from)?;
            std::io::stdout().write_all((json + "\n").as_bytes())
        } else {
            let text = text();
            let end = if text.is_empty() || text.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            anstream::stdout().write_all((text + end).as_bytes())
        };
        match written {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::failed(
                "io",
                format!("cannot write the result: {error}"),
            )),
            _ => Ok(()),
        }
    }

    /// Ends a command that changes things: with the steps of a dry run, else
    /// with its result.
    pub fn finish(
        &self,
        runner: &Runner,
        value: impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Outcome {
        let Some(steps) = runner.rehearsed() else {
            return self.result(value, text);
        };
        self.result(json!({ "steps": steps }), || {
            let mut text = String::from(if steps.is_empty() {
                "nothing to do"
            } else {
                ""
            });
            for step in &steps {
                let _ = writeln!(text, "{BOLD}would{BOLD:#} {}", self.shorten(step.reason()));
                if !step.argv().is_empty() {
                    let _ = writeln!(text, "  {}", shell_line(step.argv()));
                }
            }
            text
        })
    }

    /// Says what is being done.
    pub fn step(&self, text: impl Display) {
        say(ACCENT.bold(), "==>", &self.shorten(text));
    }

    pub fn note(&self, text: impl Display) {
        say(ACCENT, "note:", &self.shorten(text));
    }

    pub fn warn(&self, text: impl Display) {
        say(WARN, "warning:", &self.shorten(text));
    }

    pub fn failure(&self, failure: &Failure) {
        let Failure {
            kind,
            message,
            hints,
            ..
        } = failure;
        if !message.is_empty() {
            say(BAD, "error:", message);
        }
        for hint in hints {
            match &hint.command {
                None => say(ACCENT, "hint:", &hint.text),
                Some(command) => {
                    say(ACCENT, "hint:", &format!("{}:", hint.text));
                    let _ = writeln!(anstream::stderr(), "        {BOLD}{command}{BOLD:#}");
                }
            }
        }
        if self.json && !self.has_result.get() {
            let error = json!({ "error": { "kind": kind, "message": message, "hints": hints } });
            let _ = self.result(error, String::new);
        }
    }

    pub fn shorten_under(&self, root: &Utf8Path) {
        if root.parent().is_some() {
            self.root
                .get_or_init(|| format!("{root}{}", std::path::MAIN_SEPARATOR));
        }
    }

    /// The text with its paths relative to the workspace.
    pub fn shorten(&self, text: impl Display) -> String {
        let text = text.to_string();
        self.root
            .get()
            .map_or_else(|| text.clone(), |root| text.replace(root, ""))
    }
}

/// The terminal's columns, or `None` when stderr is not one.
pub fn width() -> Option<usize> {
    terminal_size::terminal_size_of(std::io::stderr()).map(|(width, _)| width.0.into())
}

fn say(style: Style, label: &str, text: &str) {
    // One write, so that commands sharing a terminal do not interleave.
    let _ = anstream::stderr().write_all(paragraph(style, label, text).as_bytes());
}

/// Text under a label, wrapped to the terminal. Paths and flags are never broken.
pub fn paragraph(style: Style, label: &str, text: &str) -> String {
    let indent = " ".repeat(label.len() + 1);
    let options = textwrap::Options::new(
        width().map_or(usize::MAX, |width| width.saturating_sub(indent.len())),
    )
    .break_words(false)
    .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let text = textwrap::wrap(text, options).join(&format!("\n{indent}"));
    format!("{style}{label}{style:#} {text}\n")
}

/// Words as a POSIX shell would need them typed.
pub fn shell_line<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quote = |word: S| {
        let word = word.as_ref();
        // shlex also quotes these, which would make every CMake option harder to read.
        let plain = !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "-_=+./:,@%".contains(c));
        match shlex::try_quote(word) {
            Ok(quoted) if !plain => quoted.into_owned(),
            _ => word.into(),
        }
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// Rows in aligned columns. Cells may carry styles.
pub fn columns(rows: &[Vec<String>]) -> String {
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        // A row's last cell may run on without widening its column.
        for (width, cell) in widths.iter_mut().zip(&row[..row.len().saturating_sub(1)]) {
            *width = textwrap::core::display_width(cell).max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        for (cell, width) in row.iter().zip(&widths) {
            text += cell;
            text += &" ".repeat(width.saturating_sub(textwrap::core::display_width(cell)) + 2);
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

/// `1 compile`, `2 compiles`.
pub fn counted(count: impl Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

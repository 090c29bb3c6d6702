//! Results on stdout; progress, notes and errors on stderr.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use camino::{Utf8Path, Utf8PathBuf};
use hlsl_engine::Step;
pub use hlsl_engine::{Shell, shell_line, shell_words};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Failure, Outcome};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

const JSON_VERSION: u32 = 1;

/// What stdout holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    /// One document.
    Json,
    /// A line of JSON for each event, and then one for the result.
    Events,
}

impl Form {
    /// What a command line asks for, whether or not it can be parsed.
    pub fn of(words: &[impl PartialEq<str>]) -> Self {
        let own = || words.iter().take_while(|it| **it != *"--");
        let forms = [("--events", Self::Events), ("--json", Self::Json)];
        let found = forms.iter().find(|(flag, _)| own().any(|it| *it == **flag));
        found.map_or(Self::Text, |it| it.1)
    }
}

/// Styles may be written freely: they are dropped off a terminal, and under `NO_COLOR`.
pub struct Output {
    form: Form,
    has_result: AtomicBool,
    is_muted: AtomicBool,
    /// Among events, the result waits for the exit status.
    last_event: Mutex<Option<Value>>,
    root: OnceLock<String>,
    log: OnceLock<Utf8PathBuf>,
}

#[derive(Serialize)]
struct Document<'a, T> {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<&'a Utf8PathBuf>,
    #[serde(flatten)]
    result: T,
}

impl Output {
    pub fn new(form: Form) -> Self {
        Self {
            form,
            is_muted: AtomicBool::new(false),
            last_event: Mutex::default(),
            has_result: AtomicBool::new(false),
            root: OnceLock::new(),
            log: OnceLock::new(),
        }
    }

    pub fn form(&self) -> Form {
        self.form
    }

    pub fn is_json(&self) -> bool {
        self.form != Form::Text
    }

    /// Prints the command's one result: `value`, a map, under `--json`, else `text`.
    pub fn result(&self, value: impl Serialize, text: impl FnOnce() -> String) -> Outcome {
        let document = Document {
            version: JSON_VERSION,
            log: self.log.get(),
            result: value,
        };
        self.result_as_it_is(|| match self.form {
            Form::Text => {
                let mut text = text();
                text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
                anstream::stdout().write_all(text.as_bytes())
            }
            Form::Json => {
                let json = serde_json::to_string_pretty(&document)?;
                std::io::stdout().write_all((json + "\n").as_bytes())
            }
            Form::Events => {
                let mut last = self
                    .last_event
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner);
                *last = Some(serde_json::to_value(&document)?);
                Ok(())
            }
        })
    }

    /// Takes what `write` puts on stdout for the result.
    pub fn result_as_it_is(&self, write: impl FnOnce() -> std::io::Result<()>) -> Outcome {
        if self.is_muted.load(SeqCst) {
            return Ok(());
        }
        self.has_result.store(true, SeqCst);
        match write().and_then(|()| std::io::stdout().flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::failed(
                "io",
                format!("cannot write the result: {error}"),
            )),
            _ => Ok(()),
        }
    }

    /// Runs a command for its refusals alone.
    pub fn without_result(&self, command: impl FnOnce() -> Outcome) -> Outcome {
        self.is_muted.store(true, SeqCst);
        let outcome = command();
        self.is_muted.store(false, SeqCst);
        outcome
    }

    /// A reader that has gone does not stop the work.
    pub fn event(&self, event: impl FnOnce() -> Option<Value>) {
        if let Some(event) = (self.form == Form::Events).then(event).flatten() {
            let _ = std::io::stdout().write_all(format!("{event}\n").as_bytes());
        }
    }

    /// The last words of a command. Gives its exit status.
    pub fn end(&self, failure: Option<&Failure>) -> u8 {
        failure.inspect(|it| self.failure(it));
        let status = failure.map_or(0, |it| it.status);
        self.event(|| {
            let result = self.last_event.lock().ok()?.take()?;
            Some(json!({ "event": "result", "status": status, "result": result }))
        });
        status
    }

    /// Prints the steps of a dry run, as its result.
    pub fn steps(&self, steps: &[Step]) -> Outcome {
        self.result(json!({ "steps": steps }), || match steps {
            [] => "nothing to do".into(),
            _ => steps.iter().map(|step| self.would(step, "")).collect(),
        })
    }

    pub fn would(&self, step: &Step, indent: &str) -> String {
        let reason = self.shorten(&step.reason);
        let text = format!("{indent}{BOLD}would{BOLD:#} {reason}\n");
        match step.argv.is_empty() {
            true => text,
            false => format!("{text}{indent}  {}\n", shell_line(&step.argv)),
        }
    }

    /// Says what is being done.
    pub fn step(&self, text: impl Display) {
        say(ACCENT.bold(), "==>", &self.shorten(text));
    }

    pub fn sign_of_life(&self, text: impl Display) {
        say(DIM, "   ", &text.to_string());
    }

    /// The path is whole, so that it can be opened from anywhere.
    pub fn log_is_at(&self, path: &Utf8Path) {
        say(DIM, "log:", self.log.get_or_init(|| path.into()).as_str());
    }

    pub fn note(&self, text: impl Display) {
        say(ACCENT, "note:", &self.shorten(text));
    }

    pub fn warn(&self, text: impl Display) {
        say(WARN, "warning:", &self.shorten(text));
    }

    fn failure(&self, failure: &Failure) {
        if !failure.message.is_empty() {
            say(BAD, "error:", &failure.message);
        }
        for hint in &failure.hints {
            match &hint.command {
                None => say(ACCENT, "hint:", &hint.text),
                Some(command) => {
                    say(ACCENT, "hint:", &format!("{}:", hint.text));
                    let _ = writeln!(anstream::stderr(), "        {BOLD}{command}{BOLD:#}");
                }
            }
        }
        if self.is_json() && !self.has_result.load(SeqCst) {
            let mut error = json!(failure);
            if failure.diagnostics.is_some() {
                error["log"] = json!(self.log.get());
            }
            self.is_muted.store(false, SeqCst);
            let _ = self.result(json!({ "error": error }), String::new);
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
        (self.root.get()).map_or_else(|| text.clone(), |root| text.replace(root, ""))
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
    let room = width().map_or(usize::MAX, |width| width.saturating_sub(indent.len()));
    let options = textwrap::Options::new(room)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let text = textwrap::wrap(text, options).join(&format!("\n{indent}"));
    format!("{style}{label}{style:#} {text}\n")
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

pub fn coloured_diff(diff: &str) -> String {
    let coloured = |line: &str| {
        let style = match line.chars().next() {
            Some('-') => BAD,
            Some('+') => GOOD,
            Some('@') => ACCENT,
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}\n")
    };
    diff.lines().map(coloured).collect()
}

/// `1 compile`, `2 compiles`.
pub fn counted(count: impl Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// `4.2 s`, `3 min 7 s`.
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        ..60 => format!("{:.1} s", time.as_secs_f64()),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

pub fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().si().to_string()
}

pub fn aligned_size(bytes: u64) -> String {
    format!("{:>8}", size(bytes))
}

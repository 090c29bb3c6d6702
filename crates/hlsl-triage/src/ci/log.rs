//! Splits a log into jobs, and follows GitHub's runner through each.

use std::io::BufRead;

use super::limit::{Budget, Limit, Stop};
use super::line::{self, Line, Margin};
use super::lit::Console;
use super::{Absence, Caveat, Job};

/// One log, which may come in several files.
pub(super) struct Log<'a> {
    budget: &'a Budget,
    /// The last line's, outside any test's output.
    margin: Margin,
    /// The spaces before the last of lit's headers, as in a quotation.
    indent: &'static str,
    current: Section<'a>,
    found: Found,
}

/// The jobs of one log. One that the log does not name has an empty label.
#[derive(Default)]
pub(super) struct Found {
    pub jobs: Vec<Job>,
    /// Those with no results, and what there is to say of each.
    pub without_results: Vec<Job>,
}

/// The lines of one job.
struct Section<'a> {
    /// As `gh` puts it before each line.
    prefix: Option<String>,
    /// As the runner gives it.
    name: Option<String>,
    /// The log is a whole job's from its first line, so it must show the end too.
    /// lit's summary is not enough: the job may go on to run lit again.
    has_start: bool,
    has_end: bool,
    cancelled: bool,
    console: Console<'a>,
}

/// A line of the runner's own, between the output of two steps.
#[derive(Clone, Copy, PartialEq)]
enum Event {
    JobStarts,
    StepStarts,
    JobEnds,
    Cancelled,
}

/// A header that is further in is the centred one of a progress bar.
const WIDEST_INDENT: &str = "        ";

const LABEL_BYTES: usize = 512;

impl<'a> Log<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            margin: Margin::None,
            indent: "",
            current: Section::new(budget, None),
            found: Found::default(),
        }
    }

    pub(super) fn read(&mut self, mut stream: impl BufRead) -> Result<(), Stop> {
        let mut bytes = Vec::new();
        while let Some(too_long) = line::read(&mut stream, &mut bytes)? {
            self.budget.spend(Limit::Lines, 1)?;
            // The strict check is several times faster, and nearly always passes.
            match str::from_utf8(&bytes) {
                Ok(text) => self.read_line(text)?,
                Err(_) => self.read_line(&String::from_utf8_lossy(&bytes))?,
            }
            if too_long {
                self.current.console.note_shortened_line();
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Found, Stop> {
        self.start_job(None)?;
        Ok(self.found)
    }

    fn read_line(&mut self, raw: &str) -> Result<(), Stop> {
        // A test may print stamps and tabs of its own.
        let in_output = self.current.console.is_within_output();
        let widest = if in_output {
            self.margin
        } else {
            Margin::JobAndStep
        };
        let line = Line::parse(raw, widest, self.current.prefix.as_deref());
        if !in_output && !raw.is_empty() {
            self.margin = line.margin;
        }
        if line.job.is_some() && line.job != self.current.prefix.as_deref() {
            self.start_job(line.job)?;
        }
        if let Some(event) = Event::of(&line.text)
            && (!in_output || line.margin != Margin::None)
        {
            return self.follow(event, line.job);
        }
        if let Some(name) = line.text.strip_prefix("Complete job name: ")
            && !in_output
        {
            self.current.name = Some(label(name));
        }
        if !in_output && line.text.trim_ascii_start().starts_with("-- Testing: ") {
            let width = line.text.len() - line.text.trim_ascii_start().len();
            self.indent = WIDEST_INDENT.get(..width).unwrap_or_default();
        }
        match without_annotation(line.text.strip_prefix(self.indent).unwrap_or(&line.text)) {
            Some(text) => self.current.console.read(text),
            None => Ok(()),
        }
    }

    fn follow(&mut self, event: Event, prefix: Option<&str>) -> Result<(), Stop> {
        self.current.console.end_step()?;
        if event == Event::JobStarts && (self.current.has_start || self.current.console.has_run()) {
            self.start_job(prefix)?;
        }
        let job = &mut self.current;
        job.has_start |= event == Event::JobStarts;
        job.cancelled |= event == Event::Cancelled;
        job.has_end = matches!(event, Event::JobEnds | Event::Cancelled);
        Ok(())
    }

    fn start_job(&mut self, prefix: Option<&str>) -> Result<(), Stop> {
        self.budget.spend(Limit::Jobs, 1)?;
        let mut ended = std::mem::replace(&mut self.current, Section::new(self.budget, prefix));
        ended.console.end_step()?;
        let has_run = ended.console.has_run();
        let name = ended.prefix.as_deref().map(label).or(ended.name);
        let mut job = ended.console.into_job(name.unwrap_or_default());
        if ended.cancelled {
            Caveat::Stopped.add_to(&mut job.caveats);
        } else if ended.has_start && !ended.has_end {
            Caveat::CutShort.add_to(&mut job.caveats);
        }
        match has_run {
            true => self.found.jobs.push(job),
            false => self.found.without_results.push(job),
        }
        Ok(())
    }
}

impl Found {
    pub(super) fn absence(&self) -> Absence {
        let mut caveats = self.without_results.iter().flat_map(Job::caveats);
        let failure = caveats.find_map(|caveat| match caveat {
            Caveat::LitFailed { message } => Some(message.clone()),
            _ => None,
        });
        failure.map_or(Absence::NoLitOutput, |message| Absence::LitFailed {
            message,
        })
    }
}

impl<'a> Section<'a> {
    fn new(budget: &'a Budget, prefix: Option<&str>) -> Self {
        Self {
            prefix: prefix.map(Into::into),
            name: None,
            has_start: false,
            has_end: false,
            cancelled: false,
            console: Console::new(budget),
        }
    }
}

impl Event {
    fn of(line: &str) -> Option<Self> {
        const STARTS: [(&str, Event); 7] = [
            ("Current runner version: ", Event::JobStarts),
            ("##[group]Run ", Event::StepStarts),
            ("Post job cleanup.", Event::JobEnds),
            ("Cleaning up orphan processes", Event::JobEnds),
            ("##[error]Process completed with exit code ", Event::JobEnds),
            ("##[error]The operation was canceled.", Event::Cancelled),
            (
                "##[error]The runner has received a shutdown",
                Event::Cancelled,
            ),
        ];
        let found = STARTS.iter().find(|(start, _)| line.starts_with(start));
        found.map(|(_, event)| *event)
    }
}

/// The runner marks the lines that a problem matcher knows, such as a compiler's
/// errors. `None` for a line that is all its own.
fn without_annotation(line: &str) -> Option<&str> {
    match line.strip_prefix("##[").and_then(|it| it.split_once(']')) {
        Some(("endgroup" | "debug", _)) => None,
        Some(("group" | "error" | "warning" | "notice", text)) => Some(text),
        _ => Some(line),
    }
}

fn label(name: &str) -> String {
    let name = name[..name.floor_char_boundary(LABEL_BYTES)].trim();
    name.replace(char::is_control, " ")
}

//! Shows what the engine and its programs are doing.

use std::io::{Write, stderr, stdout};
use std::sync::{Arc, Mutex, PoisonError};

use hlsl_build::cache::Compiles;
use hlsl_engine::{Event, Stream};

use crate::explain::{because, end_name};
use crate::output::{BOLD, counted, duration};
use crate::progress::{Counts, Progress};
use crate::{Failure, Output};

/// How much of the programs' own output is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    /// Its excerpts, on stderr.
    Quiet,
    /// All of it, on the stream that it came on.
    Verbose,
    /// All of it on stderr, since stdout is for something else.
    VerboseOnStderr,
}

pub struct EventPrinter {
    out: Arc<Output>,
    verbosity: Verbosity,
    /// Whether stderr is a terminal that can show a bar.
    draws: bool,
    progress: Mutex<Option<Progress>>,
}

impl EventPrinter {
    pub fn new(out: Arc<Output>, verbosity: Verbosity, draws: bool) -> Self {
        Self {
            out,
            verbosity,
            draws,
            progress: Mutex::default(),
        }
    }

    pub fn show(&self, event: Event<'_>) {
        self.out
            .event(|| crate::event_lines::json(event, self.verbosity));
        if self.verbosity != Verbosity::Quiet {
            return self.print(event);
        }
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let count = |done, total, failed| {
            let counts = Counts {
                done,
                total,
                failed,
            };
            progress.iter().for_each(|it| it.set(counts));
        };
        match event {
            Event::Output(..) => {}
            Event::Progress { done, total, .. } => count(done, total, 0),
            Event::Tested {
                done,
                total,
                failed,
            } => count(done, total, failed),
            Event::Exited => *progress = None,
            Event::Started if self.draws => *progress = Some(Progress::as_bar()),
            Event::Started => *progress = Some(Progress::as_lines(self.out.clone())),
            _ => match &*progress {
                Some(progress) => progress.around(|| self.print(event)),
                None => self.print(event),
            },
        }
    }

    fn print(&self, event: Event<'_>) {
        let out = &self.out;
        match event {
            Event::Workspace(root) => out.shorten_under(root),
            Event::Log(path) => out.log_is_at(path),
            Event::Step { step, is_brief } if !is_brief => out.step(&step.reason),
            Event::Progress { line, .. } => self.write(Stream::Stdout, line),
            Event::Output(stream, line) => self.write(stream, line),
            Event::Excerpt(line) if self.verbosity == Verbosity::Quiet => {
                self.write(Stream::Stderr, line);
            }
            Event::Meter(bytes) => drop(stderr().write_all(bytes)),
            Event::Compiled(compiles) => self.compiled(compiles),
            Event::Waiting { what, holders: [] } => {
                out.note(format!("waiting for {what}, which another program holds"));
            }
            Event::Waiting { what, holders } => {
                let holders = holders.join(" and ");
                out.note(format!("waiting for {what}, held by {holders}"));
            }
            Event::WaitingForRepositories([]) => out.note("waiting for another program"),
            Event::WaitingForRepositories(holders) => {
                out.note(format!("waiting for {}", holders.join(" and ")));
            }
            Event::WaitingForOrphans(dir, programs) => out.note(format!(
                "waiting for {}, which a killed command left running in {dir}",
                programs.join(", ")
            )),
            Event::Trying(step, subject) => {
                let end = step.end.map(|end| format!("the {} end", end_name(end)));
                let what = end.unwrap_or_else(|| format!("{} suspects", step.suspects));
                out.step(format!(
                    "{BOLD}step {}, about {} left{BOLD:#} ({what}): {:.12} {subject}",
                    step.number, step.left, step.commit
                ));
            }
            Event::Tried(it) => out.note(format!(
                "{:.12} is {}{}",
                it.commit,
                it.verdict,
                because(it)
            )),
            Event::Note(text) => out.note(text),
            Event::Warning(text) => out.warn(text),
            Event::Problem(error) => {
                let Failure { message, hints, .. } = error.into();
                let fixes = hints.into_iter().filter_map(|hint| hint.command);
                out.warn(fixes.fold(message, |text, fix| format!("{text}\nto avoid it: {fix}")));
            }
            _ => {}
        }
    }

    fn compiled(&self, compiles: &Compiles) {
        if compiles.team_cache_failed {
            (self.out).warn("the team cache was not reached, so this build went on without it");
        }
        let time = duration(compiles.elapsed);
        let hits = compiles.hits.map_or(String::new(), |hits| {
            let percent = 100 * hits / compiles.count;
            format!(", {} ({percent}%)", counted(hits, "cache hit"))
        });
        let count = counted(compiles.count, "compile");
        self.out.step(format!("built in {time}: {count}{hits}"));
    }

    /// A reader that has gone does not stop the build.
    fn write(&self, stream: Stream, line: &str) {
        let text = format!("{line}\n");
        let _ = match (stream, self.verbosity) {
            (Stream::Stdout, Verbosity::Verbose) => stdout().write_all(text.as_bytes()),
            _ => stderr().write_all(text.as_bytes()),
        };
    }
}

//! Shows what the engine and its programs are doing.

use std::io::{Write, stderr, stdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hlsl_build::cache::Compiles;
use hlsl_engine::{Event, Stream};

use crate::explain::{because, end_name};
use crate::output::{BOLD, counted, width};
use crate::{Failure, Output};

const ERASE_LINE: &str = "\r\x1b[K";

pub struct EventPrinter {
    out: Arc<Output>,
    /// Whether Ninja's status lines replace each other, as on a terminal.
    draws: bool,
    has_status_line: AtomicBool,
}

impl EventPrinter {
    pub fn new(out: Arc<Output>, draws: bool) -> Self {
        let has_status_line = AtomicBool::new(false);
        Self {
            out,
            draws,
            has_status_line,
        }
    }

    pub fn show(&self, event: Event<'_>) {
        let out = &self.out;
        if self.has_status_line.swap(false, Relaxed) {
            self.write(Stream::Stdout, ERASE_LINE);
        }
        match event {
            Event::Workspace(root) => out.shorten_under(root),
            Event::Step { step, is_brief } if !is_brief => out.step(&step.reason),
            Event::Progress { line, .. } if self.draws => {
                let room = width().map_or(usize::MAX, |width| width.saturating_sub(1));
                self.write(Stream::Stdout, &String::from_iter(line.chars().take(room)));
                self.has_status_line.store(true, Relaxed);
            }
            Event::Progress { line, .. } => self.write(Stream::Stdout, &format!("{line}\n")),
            Event::Output(_, line) if self.draws && line.starts_with("ninja: Entering") => {}
            Event::Output(stream, line) => self.write(stream, &format!("{line}\n")),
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
        let time = match compiles.elapsed.as_secs() {
            ..60 => format!("{:.1} s", compiles.elapsed.as_secs_f64()),
            seconds => format!("{} min {} s", seconds / 60, seconds % 60),
        };
        let hits = compiles.hits.map_or(String::new(), |hits| {
            let percent = 100 * hits / compiles.count;
            format!(", {} ({percent}%)", counted(hits, "cache hit"))
        });
        let count = counted(compiles.count, "compile");
        self.out.step(format!("built in {time}: {count}{hits}"));
    }

    /// A reader that has gone does not stop the build.
    fn write(&self, stream: Stream, text: &str) {
        let _ = match stream {
            Stream::Stdout if !self.out.is_json() => {
                write!(stdout(), "{text}").and(stdout().flush())
            }
            _ => stderr().write_all(text.as_bytes()),
        };
    }
}

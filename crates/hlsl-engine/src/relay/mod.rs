//! Turns what a build tree's runner reports into the engine's events, and its log.

mod log;
mod sieve;

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::LazyLock;

use fancy_regex::Regex;
use hlsl_build::{Event as TreeEvent, StepKind, Stream};

pub(crate) use self::log::Log;
pub(crate) use self::sieve::Sieve;
use crate::context::Context;
use crate::{Event, shell_line};

pub(crate) struct Relay<'a> {
    ctx: &'a Context,
    sieve: RefCell<Sieve>,
    stderr: RefCell<String>,
    /// For each stream, the start of a line whose end has not come yet.
    unfinished: RefCell<[Vec<u8>; 2]>,
}

impl<'a> Relay<'a> {
    pub(crate) fn new(ctx: &'a Context, sieve: Sieve) -> Self {
        Self {
            ctx,
            sieve: sieve.into(),
            stderr: RefCell::default(),
            unfinished: RefCell::default(),
        }
    }

    pub(crate) fn pass_on(&self, event: TreeEvent<'_>) {
        let ctx = self.ctx;
        match event {
            TreeEvent::Waiting(tree, holders) => ctx.waiting(tree.dir().as_str(), holders),
            TreeEvent::WaitingForOrphans(tree, programs) => {
                ctx.emit(Event::WaitingForOrphans(tree.dir(), programs));
            }
            TreeEvent::Started(step) => {
                let (is_brief, step) = (step.kind() == StepKind::Link, &step.description());
                if step.argv.is_empty() {
                    return ctx.emit(Event::Step { step, is_brief });
                }
                ctx.log(&format!("==> {}\n{}", step.reason, shell_line(&step.argv)));
                ctx.emit(Event::Step { step, is_brief });
                ctx.emit(Event::Started);
            }
            TreeEvent::Output(stream, bytes) => {
                let pending = &mut self.unfinished.borrow_mut()[stream as usize];
                for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
                    pending.extend(piece);
                    if piece.ends_with(b"\n") {
                        self.lines(stream, &std::mem::take(pending));
                    }
                }
            }
            TreeEvent::Exited => {
                let [stdout, stderr] = self.unfinished.take();
                self.lines(Stream::Stdout, &stdout);
                self.lines(Stream::Stderr, &stderr);
                ctx.emit(Event::Exited);
            }
            _ => {}
        }
    }

    /// For a program that has failed: its last words, if it has given no error.
    pub(crate) fn explain_failure(&self) {
        for line in self.sieve.borrow_mut().last_words() {
            self.ctx.emit(Event::Excerpt(&line));
        }
    }

    /// All that the program has written to stderr.
    pub(crate) fn into_stderr(self) -> String {
        self.stderr.into_inner()
    }

    fn lines(&self, stream: Stream, bytes: &[u8]) {
        let (text, mut sieve) = (String::from_utf8_lossy(bytes), self.sieve.borrow_mut());
        if stream == Stream::Stderr {
            self.stderr.borrow_mut().push_str(&text);
        }
        for line in text.lines() {
            self.ctx.log(line);
            sieve.take(stream, line, &|event| self.ctx.emit(event));
        }
    }
}

fn without_colours(line: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*[mK]").expect("the pattern is fixed"));
    match line.contains('\x1b') {
        true => COLOUR.replace_all(line, ""),
        false => line.into(),
    }
}

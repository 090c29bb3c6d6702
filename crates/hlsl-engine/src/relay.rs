//! Turns what a build tree's runner reports into the engine's events.

use std::cell::{Cell, RefCell};

use hlsl_build::{Event as TreeEvent, StepKind, Stream};

use crate::{Engine, Event};

pub(crate) struct Relay<'a> {
    engine: &'a Engine,
    /// Gets a copy of the program's stderr.
    stderr: Option<&'a RefCell<String>>,
    is_ninja: Cell<bool>,
    /// For each stream, the start of a line whose end has not come yet.
    unfinished: RefCell<[Vec<u8>; 2]>,
}

impl<'a> Relay<'a> {
    pub(crate) fn new(engine: &'a Engine, stderr: Option<&'a RefCell<String>>) -> Self {
        Self {
            engine,
            stderr,
            is_ninja: Cell::new(false),
            unfinished: RefCell::default(),
        }
    }

    pub(crate) fn pass_on(&self, event: TreeEvent<'_>) {
        let engine = self.engine;
        match event {
            TreeEvent::Waiting(tree, holders) => engine.waiting(tree.dir().as_str(), holders),
            TreeEvent::WaitingForOrphans(tree, programs) => {
                engine.emit(Event::WaitingForOrphans(tree.dir(), programs));
            }
            TreeEvent::Started(step) => {
                let (kind, step) = (step.kind(), &step.description());
                let is_brief = kind == StepKind::Link;
                (self.is_ninja).set(matches!(kind, StepKind::Build | StepKind::Install));
                engine.emit(Event::Step { step, is_brief });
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
                engine.emit(Event::Exited);
            }
            _ => {}
        }
    }

    fn lines(&self, stream: Stream, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        if let (Stream::Stderr, Some(stderr)) = (stream, self.stderr) {
            stderr.borrow_mut().push_str(&text);
        }
        // lit notes each of the hundred programs that these tests did not need built.
        let is_noise =
            |line: &&str| stream == Stream::Stderr && line.contains(": note: Did not find ");
        for line in text.lines().filter(|line| !is_noise(line)) {
            let progress = ninja_status(line).filter(|_| self.is_ninja.get());
            (self.engine).emit(progress.unwrap_or(Event::Output(stream, line)));
        }
    }
}

fn ninja_status(line: &str) -> Option<Event<'_>> {
    let (done, total) = line.strip_prefix('[')?.split_once(']')?.0.split_once('/')?;
    let (done, total) = (done.parse().ok()?, total.parse().ok()?);
    Some(Event::Progress { done, total, line })
}

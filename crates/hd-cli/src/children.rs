//! Shows what a runner and its programs are doing.

use std::cell::{Cell, RefCell};
use std::io::{IsTerminal, Write};

use hlsl_build::{Event, StepKind, Stream};

use crate::Output;

const ERASE_LINE: &[u8] = b"\r\x1b[K";

pub struct Display<'a> {
    out: &'a Output,
    /// The terminal's width, while Ninja's status lines replace each other.
    status_width: Cell<Option<usize>>,
    unfinished_line: RefCell<Vec<u8>>,
}

impl<'a> Display<'a> {
    pub fn new(out: &'a Output) -> Self {
        Self {
            out,
            status_width: Cell::new(None),
            unfinished_line: RefCell::default(),
        }
    }

    pub fn show(&self, event: Event<'_>) {
        match event {
            Event::Waiting(tree, []) => self.out.note(format!(
                "waiting for {}, which another program holds",
                tree.dir()
            )),
            Event::Waiting(tree, holders) => self.out.note(format!(
                "waiting for {}, held by {}",
                tree.dir(),
                holders.join(" and ")
            )),
            Event::WaitingForOrphans(tree, programs) => self.out.note(format!(
                "waiting for {}, which a killed command left running in {}",
                programs.join(", "),
                tree.dir()
            )),
            Event::Started(step) => {
                if step.kind() != StepKind::Link {
                    self.out.step(step.reason());
                }
                let is_ninja = matches!(step.kind(), StepKind::Build | StepKind::Install);
                self.status_width
                    .set(crate::output::width().filter(|_| is_ninja && draws(self.out)));
            }
            Event::Output(stream, bytes) => match self.status_width.get() {
                Some(width) => self.redraw(bytes, width),
                None => self.write(stream, bytes),
            },
            Event::Exited if self.status_width.take().is_some() => {
                self.write(
                    Stream::Stdout,
                    &[ERASE_LINE, &self.unfinished_line.take()].concat(),
                );
            }
            _ => {}
        }
    }

    /// Ninja writes to a pipe, so that a failure can be explained and a closed
    /// stdout cannot kill it. On a terminal its one status line is kept here.
    fn redraw(&self, bytes: &[u8], width: usize) {
        let mut pending = self.unfinished_line.borrow_mut();
        pending.extend(bytes);
        let whole = pending
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |end| end + 1);
        for line in String::from_utf8_lossy(&pending[..whole]).lines() {
            let counter = line.strip_prefix('[').and_then(|rest| rest.split_once('/'));
            let shown = match counter.is_some_and(|(done, _)| done.parse::<u32>().is_ok()) {
                true => line.chars().take(width.saturating_sub(1)).collect(),
                false if line.starts_with("ninja: Entering directory") => continue,
                false => format!("{line}\n"),
            };
            self.write(Stream::Stdout, &[ERASE_LINE, shown.as_bytes()].concat());
        }
        pending.drain(..whole);
    }

    /// A reader that has gone does not stop the build.
    fn write(&self, stream: Stream, bytes: &[u8]) {
        let _ = match stream {
            Stream::Stdout if !self.out.is_json() => {
                let mut stdout = std::io::stdout();
                stdout.write_all(bytes).and_then(|()| stdout.flush())
            }
            _ => std::io::stderr().write_all(bytes),
        };
    }
}

/// Whether the programs' output goes to a terminal.
pub fn draws(out: &Output) -> bool {
    std::io::stderr().is_terminal() && (out.is_json() || std::io::stdout().is_terminal())
}

//! Finds where one test's output ends.
//!
//! lit ends it with a row of stars, but a test may print those too, or a whole
//! run of lit. So a row is only a possible end, until the next result of the same
//! run confirms it, or nothing later turns out to be the end instead.

use super::syntax::{self, STARS};
use crate::ci::limit::{Limit, shorten};

/// How far past a possible end a later one is looked for.
const LOOK_AHEAD: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Block {
    /// Every line so far, also those past the end.
    text: String,
    end: Option<End>,
    /// The end before the last line, if that was a row of stars.
    end_before_stars: Option<Option<End>>,
    /// A stream's text stands between two `--` lines, and cannot hold the end.
    dashes_due: u8,
    /// The test's own banners that no row of stars has closed.
    nested: usize,
    /// DXC's lit prints no stars after what `-a` shows.
    has_no_stars: bool,
    pub shortened: bool,
}

#[derive(Clone, Copy)]
struct End {
    output: usize,
    rest: usize,
    /// It probably closes a banner that the test printed.
    doubtful: bool,
}

impl Block {
    pub(super) fn without_stars() -> Self {
        Self {
            has_no_stars: true,
            ..Self::default()
        }
    }

    pub(super) fn push(&mut self, line: &str) {
        let start = self.text.len();
        self.text.extend([line, "\n"]);
        let line = line.trim_ascii_end();
        let end_before_stars = self.end_before_stars.take();
        if line.starts_with("Command Output (") {
            self.dashes_due = 2;
        } else if line == "--" {
            self.dashes_due = self.dashes_due.saturating_sub(1);
        } else if syntax::is_banner(line) {
            self.nested += 1;
        } else if let Some(Some(end)) = end_before_stars
            && syntax::list_heading(line).is_some()
        {
            // Those stars opened a list.
            self.end = Some(end);
        }
        if self.dashes_due == 0 {
            self.note_end(line, start);
        }
        if self.text.len() > 2 * Limit::Output.most() && self.end.is_none() {
            self.shortened |= shorten(&mut self.text) > 0;
        }
    }

    fn note_end(&mut self, line: &str, start: usize) {
        let rest = self.text.len();
        let output = if self.has_no_stars {
            let may_be_last = start == 0 || line == "--" || line.starts_with("Exit Code: ");
            may_be_last.then_some(rest)
        } else if line == STARS {
            self.end_before_stars = Some(self.end);
            // lit adds a line break of its own.
            Some(start.saturating_sub(1))
        } else {
            None
        };
        if let Some(output) = output {
            let doubtful = self.nested > 0;
            self.nested = self.nested.saturating_sub(1);
            self.end = Some(End {
                output,
                rest,
                doubtful,
            });
        }
    }

    pub(super) fn may_have_ended(&self) -> bool {
        self.end.is_some() && self.dashes_due == 0
    }

    pub(super) fn has_likely_ended(&self) -> bool {
        self.may_have_ended() && self.end.is_some_and(|end| !end.doubtful)
    }

    pub(super) fn is_far_past_end(&self) -> bool {
        (self.end).is_some_and(|end| self.text.len() - end.rest > LOOK_AHEAD)
            || (self.end.is_some() && self.text.len() > 4 * Limit::Output.most())
    }

    /// The test's output, and the lines that came after it.
    pub(super) fn split(&mut self) -> (String, String) {
        let mut output = std::mem::take(&mut self.text);
        let mut rest = String::new();
        if let Some(end) = self.end {
            rest = output.split_off(end.rest);
            output.truncate(end.output);
        }
        self.shortened |= shorten(&mut output) > 0;
        output.shrink_to_fit();
        (output, rest)
    }
}

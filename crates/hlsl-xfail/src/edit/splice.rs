//! Where a line goes in a file, and what goes with it when it is removed.
//!
//! A new line gets a blank line after it exactly where removal takes one, so
//! the two undo each other.

use std::ops::Range;

use crate::{Citation, Directive, Script};

/// New text for a range of bytes.
pub(crate) type Splice = (Range<usize>, String);

impl Script {
    pub(crate) fn spliced(&self, mut splices: Vec<Splice>) -> Vec<u8> {
        splices.sort_by_key(|(range, _)| range.start);
        let (mut bytes, mut done) = (Vec::new(), 0);
        for (range, text) in splices {
            bytes.extend(&self.bytes[done..range.start.max(done)]);
            bytes.extend(text.as_bytes());
            done = range.end.max(done);
        }
        bytes.extend(&self.bytes[done..]);
        bytes
    }

    pub(crate) fn is_in_section(&self, directive: &Directive) -> bool {
        let mut lines = directive.lines.iter().map(|&index| &self.lines[index]);
        lines.any(|line| line.in_section || line.is_marker)
    }

    fn starts_paragraph(&self, index: usize) -> bool {
        index == 0 || self.is_blank(index - 1)
    }

    fn first_run(&self) -> Option<usize> {
        (self.lines.iter()).position(|line| matches!(line.keyword, Some((_, "RUN:"))))
    }

    /// Above the paragraph of the first `RUN` line, as is the custom. Where
    /// that is inside a section or a continued line, the top of the file.
    fn place_for_xfail(&self) -> usize {
        let mut index = self.first_run().unwrap_or(0);
        while let Some(above) = index.checked_sub(1)
            && (self.leader(above).is_some() || self.starts_with_keyword(above))
        {
            index = above;
        }
        let spans =
            |xfail: &Directive| xfail.lines[0] < index && xfail.lines.last() >= Some(&index);
        let line = &self.lines[index];
        if line.in_section || line.is_marker || self.xfails().any(spans) {
            return 0;
        }
        index
    }

    /// The file with one more `XFAIL`. It must have a line.
    pub(crate) fn with_xfail(&self, condition: &str, citation: Option<&Citation>) -> Vec<u8> {
        let index = self.place_for_xfail();
        let leader = self
            .first_run()
            .and_then(|run| self.leader(run))
            .unwrap_or("#");
        // Only the last line can lack an end; then the one above it decides.
        let mut nearby = self.lines[..=index].iter().rev();
        let ended = nearby.find(|line| self.bytes[..line.end].ends_with(b"\n"));
        let is_crlf = ended.is_some_and(|line| self.bytes[..line.end].ends_with(b"\r\n"));
        let end = if is_crlf { "\r\n" } else { "\n" };

        let comment = citation.map(|citation| format!("{leader} {citation}{end}"));
        let gap = if self.starts_paragraph(index) {
            end
        } else {
            ""
        };
        let text = format!(
            "{}{leader} XFAIL: {condition}{end}{gap}",
            comment.unwrap_or_default()
        );
        let at = self.lines[index].start;
        self.spliced(vec![(at..at, text)])
    }

    /// Takes out a keyword with its value, and the line if that is all it has.
    fn cut(&self, index: usize) -> Splice {
        let line = &self.lines[index];
        let range = match line.keyword {
            Some((at, _)) if !self.starts_with_keyword(index) => at..line.text_end,
            _ => line.start..line.end,
        };
        (range, String::new())
    }

    /// Takes out `directives`, which are in the file's order, and their comments.
    pub(crate) fn removal(&self, directives: &[&Directive]) -> Vec<Splice> {
        let mut splices = Vec::new();
        // The line after the last that went, and whether a paragraph starts there.
        let mut previous = None;
        for directive in directives {
            splices.extend(directive.lines.iter().map(|&index| self.cut(index)));
            if !directive
                .lines
                .iter()
                .all(|&index| self.starts_with_keyword(index))
            {
                continue;
            }
            let first = directive.lines[0] - directive.comment.own_lines;
            splices.extend((first..directive.lines[0]).map(|index| self.cut(index)));
            let next = directive.lines[0] + directive.lines.len();
            let is_paragraph = self.starts_paragraph(first) || previous == Some((first, true));
            let is_unbroken = directive.lines.last() == Some(&(next - 1));
            if is_paragraph && is_unbroken && next < self.lines.len() && self.is_blank(next) {
                splices.push(self.cut(next));
            }
            previous = Some((next, is_paragraph));
        }
        splices
    }

    /// Gives a directive new text, on its first line.
    pub(crate) fn rewrite(&self, directive: &Directive, text: &str) -> Vec<Splice> {
        let line = &self.lines[directive.lines[0]];
        let value = line
            .keyword
            .map_or(line.text_end, |(at, word)| at + word.len());
        let rest = directive.lines[1..].iter().map(|&index| self.cut(index));
        rest.chain([(value..line.text_end, format!(" {text}"))])
            .collect()
    }
}

//! The comment that belongs to a directive, and comments that look like one.

use std::borrow::Cow;

use super::{Keyword, Script};
use crate::{Condition, Issue};

const LEADERS: [&str; 3] = ["#", "//", ";"];
/// A longer run of comment lines is a description of the test, or worse.
const MOST_LINES: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Comment {
    pub(crate) text: String,
    pub(crate) issues: Vec<Issue>,
    /// How many lines above the directive go when it does: the paragraph that
    /// cites its issue, and those below.
    pub(crate) own_lines: usize,
}

/// A line such as `# REQUIRES Half`.
pub(crate) struct Colonless {
    pub(crate) keyword: Keyword,
    pub(crate) condition: Condition,
    /// Punctuation stands where the colon belongs, as in `XFAIL :`.
    pub(crate) is_punctuated: bool,
}

impl Script {
    pub(crate) fn text_of(&self, index: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes[self.lines[index].text()])
    }

    pub(crate) fn is_blank(&self, index: usize) -> bool {
        self.text_of(index).trim().is_empty()
    }

    /// The characters that make a line a comment.
    pub(crate) fn leader(&self, index: usize) -> Option<&'static str> {
        let text = self.bytes[self.lines[index].text()].trim_ascii_start();
        let leader = LEADERS.into_iter().find(|l| text.starts_with(l.as_bytes()));
        leader.filter(|_| !self.lines[index].is_marker)
    }

    /// The words of a line that is a comment and nothing to lit.
    pub(crate) fn prose(&self, index: usize) -> Option<String> {
        self.leader(index)?;
        let is_prose = self.lines[index].keyword.is_none();
        is_prose.then(|| without_leader(&self.text_of(index)).into())
    }

    /// Whether only a comment leader comes before the line's keyword.
    pub(crate) fn starts_with_keyword(&self, index: usize) -> bool {
        let line = &self.lines[index];
        line.keyword.is_some_and(|(at, _)| {
            without_leader(&String::from_utf8_lossy(&self.bytes[line.start..at])).is_empty()
        })
    }

    pub(super) fn comment_above(&self, index: usize) -> Comment {
        // Under `// XFAIL`, an `#include` is no comment.
        let style = self.leader(index);
        let belongs = |&above: &usize| {
            style.is_none_or(|style| self.leader(above) == Some(style))
                && self.colonless(above).is_none()
        };
        let above = (0..index).rev().take(MOST_LINES).take_while(belongs);
        let mut lines: Vec<String> = above.map_while(|above| self.prose(above)).collect();
        lines.reverse();

        let cites = |line: &String| Issue::cited_in(line).next().is_some();
        let cited = lines.iter().position(cites).unwrap_or(lines.len());
        let gap = lines[..cited].iter().rposition(String::is_empty);
        let mut issues: Vec<Issue> = lines.iter().flat_map(|l| Issue::cited_in(l)).collect();
        issues.sort();
        issues.dedup();
        Comment {
            own_lines: lines.len() - gap.map_or(0, |gap| gap + 1),
            text: lines.join("\n").trim().into(),
            issues,
        }
    }

    pub(crate) fn colonless(&self, index: usize) -> Option<Colonless> {
        let line = &self.lines[index];
        let first = self.bytes[line.text()]
            .iter()
            .find(|b| b.is_ascii_alphabetic());
        if line.keyword.is_some() || !matches!(first, Some(b'X' | b'R' | b'U')) {
            return None;
        }
        let text = self.text_of(index);
        let words = without_leader(&text);
        let (keyword, rest) = (Keyword::ALL.into_iter())
            .find_map(|keyword| Some((keyword, words.strip_prefix(keyword.as_str())?)))?;
        let punctuated = rest.trim_start().strip_prefix([':', ';']);
        let rest = punctuated.or(rest.strip_prefix([' ', '\t']))?;
        Some(Colonless {
            keyword,
            condition: Condition::parse_list(rest).ok()?,
            is_punctuated: punctuated.is_some(),
        })
    }
}

fn without_leader(text: &str) -> &str {
    text.trim().trim_start_matches(['#', '/', ';']).trim_start()
}

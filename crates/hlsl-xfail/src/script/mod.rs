//! The conditions in one test file.

mod commands;
mod comment;
mod lines;
mod scan;

use std::fmt;

use serde::Serialize;

use comment::Comment;
use lines::Line;
pub(crate) use lines::check_embeddable;

use crate::condition::{Expr, Fault};
use crate::{Condition, Issue, Machine};

/// The size of the largest file that is read.
pub(crate) const MOST_BYTES: usize = 4 << 20;

/// A keyword that takes conditions. It is displayed without its colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keyword {
    /// The test is expected to fail where any condition holds.
    Xfail,
    /// The test is not run where any condition holds.
    Unsupported,
    /// The test is run only where all conditions hold.
    Requires,
}

impl Keyword {
    const ALL: [Self; 3] = [Self::Xfail, Self::Unsupported, Self::Requires];

    fn with_colon(self) -> &'static str {
        match self {
            Self::Xfail => "XFAIL:",
            Self::Unsupported => "UNSUPPORTED:",
            Self::Requires => "REQUIRES:",
        }
    }

    fn as_str(self) -> &'static str {
        self.with_colon().trim_end_matches(':')
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// An `XFAIL`, `UNSUPPORTED` or `REQUIRES` line, with its continuations.
#[derive(Clone, Debug)]
pub struct Directive {
    keyword: Keyword,
    conditions: Vec<Condition>,
    /// Indices, from 0.
    pub(crate) lines: Vec<usize>,
    /// Every item, even one that could not be parsed.
    pub(crate) text: String,
    /// Every item could be parsed.
    pub(crate) is_whole: bool,
    pub(crate) comment: Comment,
}

impl Directive {
    /// Which kind of line it is.
    pub fn keyword(&self) -> Keyword {
        self.keyword
    }

    /// The number of its first line, from 1.
    pub fn line(&self) -> usize {
        self.lines[0] + 1
    }

    /// Its items, less any that lit rejects.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The comment lines directly above it, without `#` or `//`.
    pub fn comment(&self) -> &str {
        &self.comment.text
    }

    /// The issues that its comment cites.
    pub fn issues(&self) -> &[Issue] {
        &self.comment.issues
    }

    pub(crate) fn expr(&self) -> Expr {
        let items = self.conditions.iter().map(|item| item.expr.clone());
        match self.keyword {
            Keyword::Requires => Expr::all(items),
            Keyword::Xfail | Keyword::Unsupported => Expr::any(items),
        }
    }
}

/// What lit makes of a test on a machine, before it runs any command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Expectation {
    /// It runs, and should pass.
    Pass,
    /// It runs, and should fail.
    Fail,
    /// It does not run.
    Unsupported,
    /// The file has a line that lit rejects.
    Unresolved,
}

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// From 1.
    pub(crate) line: usize,
    pub(crate) fault: Fault,
}

impl Problem {
    fn new(index: usize, fault: Fault) -> Self {
        let line = index + 1;
        Self { line, fault }
    }
}

/// The contents of a test file.
#[derive(Clone, Debug)]
pub struct Script {
    pub(crate) bytes: Vec<u8>,
    /// Up to `END.`, where lit stops reading.
    pub(crate) lines: Vec<Line>,
    pub(crate) problems: Vec<Problem>,
    directives: Vec<Directive>,
}

impl Script {
    /// Reads any bytes. What lit rejects shows in [`expectation`](Self::expectation)
    /// and in [`Suite::check`](crate::Suite::check).
    pub fn parse(bytes: impl Into<Vec<u8>>) -> Self {
        let mut script = Self {
            bytes: bytes.into(),
            lines: Vec::new(),
            problems: Vec::new(),
            directives: Vec::new(),
        };
        if script.bytes.len() > MOST_BYTES {
            let cause = format!("the file is larger than {} MiB", MOST_BYTES >> 20);
            script.problems.push(Problem::new(0, Fault::Limit(cause)));
            return script;
        }
        script.lines = lines::split(&script.bytes);
        let scan = scan::scan(&script.bytes, &script.lines);
        script.lines.truncate(scan.lines_read);
        script.problems = scan.problems;
        for mut directive in scan.directives {
            directive.comment = script.comment_above(directive.lines[0]);
            script.directives.push(directive);
        }
        script
    }

    /// Its conditions, in the file's order.
    pub fn directives(&self) -> &[Directive] {
        &self.directives
    }

    /// What lit expects of it on `machine`. `None` when that cannot be told.
    pub fn expectation(&self, machine: &Machine) -> Option<Expectation> {
        if !self.problems.is_empty() {
            let is_certain = |problem: &Problem| matches!(problem.fault, Fault::Syntax(_));
            return (self.problems.iter().any(is_certain)).then_some(Expectation::Unresolved);
        }
        if !machine.decide(&self.runs())? {
            return Some(Expectation::Unsupported);
        }
        Some(match machine.decide(&self.fails())? {
            true => Expectation::Fail,
            false => Expectation::Pass,
        })
    }

    pub(crate) fn with_keyword(&self, keyword: Keyword) -> impl Iterator<Item = &Directive> {
        self.directives.iter().filter(move |d| d.keyword == keyword)
    }

    pub(crate) fn xfails(&self) -> impl Iterator<Item = &Directive> {
        self.with_keyword(Keyword::Xfail)
    }

    /// Where it is expected to fail, if it runs.
    pub(crate) fn fails(&self) -> Expr {
        Expr::any(self.xfails().map(Directive::expr))
    }

    /// Where its own lines let it run.
    pub(crate) fn runs(&self) -> Expr {
        let required = self.with_keyword(Keyword::Requires).map(Directive::expr);
        let unsupported = self.with_keyword(Keyword::Unsupported);
        Expr::all(required.chain(unsupported.map(|line| line.expr().negated())))
    }
}

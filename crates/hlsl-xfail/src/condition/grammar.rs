//! lit's syntax for one expression.

use std::sync::Arc;

use super::{Expr, Pattern};

const MOST_BYTES: usize = 4096;
const MOST_LEVELS: usize = 64;

/// Why text could not be read.
#[derive(Clone, Debug)]
pub(crate) enum Fault {
    /// lit rejects it too.
    Syntax(String),
    /// It is too large for this crate. lit may accept it.
    Limit(String),
}

/// Python counts four separator characters as space that Unicode does not.
fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// The items of a line. A comma splits it even inside `{{…}}`.
pub(crate) fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(trim).filter(|item| !item.is_empty())
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-+=._".contains(c)
}

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_char)
}

pub(super) fn check_length(text: &str) -> Result<(), Fault> {
    if text.len() > MOST_BYTES {
        let cause = format!("a condition is longer than {MOST_BYTES} bytes");
        return Err(Fault::Limit(cause));
    }
    Ok(())
}

pub(super) fn parse(text: &str) -> Result<Expr, Fault> {
    check_length(text)?;
    let mut parser = Parser { rest: text };
    let expr = parser.alternatives(0)?;
    if !trim(parser.rest).is_empty() {
        return Err(parser.wanted("`&&` or `||`"));
    }
    Ok(expr)
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = trim(self.rest);
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn wanted(&self, what: &str) -> Fault {
        let found: String = trim(self.rest).chars().take(30).collect();
        Fault::Syntax(match found.as_str() {
            "" => format!("{what} is missing at the end"),
            _ => format!("{what} is missing before {found:?}"),
        })
    }

    fn alternatives(&mut self, level: usize) -> Result<Expr, Fault> {
        let mut terms = Vec::new();
        loop {
            let mut factors = vec![self.operand(level)?];
            while self.eat("&&") {
                factors.push(self.operand(level)?);
            }
            terms.push(Expr::all(factors));
            if !self.eat("||") {
                return Ok(Expr::any(terms));
            }
        }
    }

    fn operand(&mut self, level: usize) -> Result<Expr, Fault> {
        if level > MOST_LEVELS {
            let cause = format!("a condition is nested deeper than {MOST_LEVELS} levels");
            return Err(Fault::Limit(cause));
        }
        if self.eat("!") {
            return Ok(self.operand(level + 1)?.negated());
        }
        if self.eat("(") {
            let inner = self.alternatives(level + 1)?;
            if !self.eat(")") {
                return Err(self.wanted("`)`"));
            }
            return Ok(inner);
        }
        self.atom()
    }

    /// A run of name characters and `{{…}}` groups is one atom.
    fn atom(&mut self) -> Result<Expr, Fault> {
        let start = self.rest;
        let mut python = String::new();
        loop {
            if let Some(c) = self.rest.chars().next().filter(|&c| is_name_char(c)) {
                if "-+.".contains(c) {
                    python.push('\\');
                }
                python.push(c);
                self.rest = &self.rest[1..];
            } else if let Some((regex, rest)) = braced(self.rest) {
                python.extend(["(?:", regex, ")"]);
                self.rest = rest;
            } else {
                break;
            }
        }
        match &start[..start.len() - self.rest.len()] {
            "" => Err(self.wanted("a feature")),
            "true" => Ok(Expr::TRUE),
            name if is_name(name) => Ok(Expr::name(name)),
            text => match Pattern::new(text, &python) {
                Ok(pattern) => Ok(Expr::Pattern(Arc::new(pattern))),
                Err(cause) => Err(Fault::Syntax(format!("{text:?} has {cause}"))),
            },
        }
    }
}

/// Splits `{{regex}}rest`. The regex has at least one character, even a brace.
fn braced(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix("{{")?;
    let first = inner.chars().next()?.len_utf8();
    let end = first + inner[first..].find("}}")?;
    Some((&inner[..end], &inner[end + 2..]))
}

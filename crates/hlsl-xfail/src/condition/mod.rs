//! Boolean expressions over features.

mod expr;
mod grammar;
mod pattern;
mod solve;

use std::fmt;

use serde::{Serialize, Serializer};

pub(crate) use expr::Expr;
pub(crate) use grammar::{Fault, is_name, items, trim};
pub(crate) use pattern::Pattern;
pub(crate) use solve::{is_possible, is_possible_on};

use crate::features::Rules;
use crate::{Error, Machine, Result};

/// What follows `XFAIL:`, or one item of it.
#[derive(Clone, Debug)]
pub struct Condition {
    text: String,
    pub(crate) expr: Expr,
}

impl Condition {
    /// Parses the text of one `XFAIL` line: expressions or `*`, with commas
    /// between them.
    pub fn parse(text: &str) -> Result<Self> {
        crate::script::check_embeddable(text)?;
        Self::parse_list(text).map_err(|fault| match fault {
            Fault::Syntax(cause) => {
                let condition = text.into();
                Error::Rejected { condition, cause }
            }
            Fault::Limit(cause) => Error::BeyondLimit { cause },
        })
    }

    pub(crate) fn parse_list(text: &str) -> Result<Self, Fault> {
        grammar::check_length(text)?;
        let parsed = items(text).map(|item| Self::parse_item(item).map(|item| item.expr));
        let parsed = parsed.collect::<Result<Vec<_>, _>>()?;
        if parsed.is_empty() {
            return Err(Fault::Syntax("it is empty".into()));
        }
        Ok(Self {
            text: trim(text).into(),
            expr: Expr::any(parsed),
        })
    }

    pub(crate) fn parse_item(text: &str) -> Result<Self, Fault> {
        let expr = match text {
            "*" => Expr::TRUE,
            _ => grammar::parse(text)?,
        };
        let text = text.into();
        Ok(Self { text, expr })
    }

    /// The condition as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it holds on `machine`. `None` when that depends on a feature
    /// that is not known, or on a regular expression that only Python reads.
    pub fn holds_on(&self, machine: &Machine) -> Option<bool> {
        machine.decide(&self.expr)
    }

    /// Whether any machine could meet it, given one compiler, one API and one
    /// vendor at a time. `None` when it is too large to decide.
    pub fn can_hold(&self) -> Option<bool> {
        is_possible(&self.expr, Rules::Certain)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Serialize for Condition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

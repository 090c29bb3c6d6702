//! One finding, and how a list of them is shown.

use std::fmt::Display;

use serde::Serialize;

use crate::Failure;
use crate::output::{BAD, BOLD, GOOD, WARN, counted, paragraph};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Warning,
    /// It would stop a build or a test.
    Error,
}

#[derive(Serialize)]
pub struct Check {
    name: &'static str,
    pub status: Status,
    message: String,
    /// What to type.
    fix: Option<String>,
}

impl Check {
    pub fn new(status: Status, name: &'static str, message: impl Display) -> Self {
        Self {
            name,
            status,
            message: message.to_string(),
            fix: None,
        }
    }

    pub fn ok(name: &'static str, message: impl Display) -> Self {
        Self::new(Status::Ok, name, message)
    }

    pub fn warning(name: &'static str, message: impl Display) -> Self {
        Self::new(Status::Warning, name, message)
    }

    pub fn error(name: &'static str, message: impl Display) -> Self {
        Self::new(Status::Error, name, message)
    }

    /// What another command would fail with, and the commands that it suggests.
    pub fn failure(name: &'static str, failure: Failure) -> Self {
        let mut check = Self::error(name, failure.message);
        for hint in failure.hints {
            match (hint.command, &mut check.fix) {
                (Some(command), Some(fix)) => *fix += &format!("; {command}"),
                (Some(command), fix) => *fix = Some(command),
                (None, _) => check.message += &format!("\n{}", hint.text),
            }
        }
        check
    }

    pub fn fix(mut self, command: impl Display) -> Self {
        self.fix = Some(command.to_string());
        self
    }
}

/// The findings, or one line to say that there are none.
pub fn or_ok(findings: Vec<Check>, name: &'static str, all_is_well: &str) -> Vec<Check> {
    match findings.is_empty() {
        true => vec![Check::ok(name, all_is_well)],
        false => findings,
    }
}

pub fn text(checks: &[Check]) -> String {
    let width = checks
        .iter()
        .map(|check| check.name.len())
        .max()
        .unwrap_or(0);
    let mut text = String::new();
    for check in checks {
        let (style, word) = match check.status {
            Status::Ok => (GOOD, "ok"),
            Status::Warning => (WARN, "warning"),
            Status::Error => (BAD, "error"),
        };
        let label = format!("{word:7} {:width$} ", check.name);
        text += &paragraph(style, &label, &check.message);
        if let Some(fix) = &check.fix {
            text += &format!("{:>1$} {BOLD}{fix}{BOLD:#}\n", "fix: ", label.len());
        }
    }
    let count = |status, noun| {
        let count = checks.iter().filter(|check| check.status == status).count();
        counted(count, noun)
    };
    text + &format!(
        "\n{}, {}.\n",
        count(Status::Error, "error"),
        count(Status::Warning, "warning")
    )
}

use std::fmt::Display;

use serde::Serialize;

use crate::Error;

/// How much a [`Check`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CheckStatus {
    /// All is well.
    Ok,
    /// It is worth mending.
    Warning,
    /// It would stop a build or a test.
    Error,
}

/// One finding about the machine or the workspace.
#[derive(Debug)]
#[non_exhaustive]
pub struct Check {
    /// What was checked, such as `cmake`.
    pub name: &'static str,
    /// How that went.
    pub status: CheckStatus,
    /// What was found. With an `error`, only what goes before that.
    pub message: String,
    /// What to type.
    pub fix: Option<String>,
    /// What another operation would fail with.
    pub error: Option<Error>,
}

impl Check {
    pub(crate) fn new(status: CheckStatus, name: &'static str, message: impl Display) -> Self {
        Self {
            name,
            status,
            message: message.to_string(),
            fix: None,
            error: None,
        }
    }

    pub(crate) fn ok(name: &'static str, message: impl Display) -> Self {
        Self::new(CheckStatus::Ok, name, message)
    }

    pub(crate) fn warning(name: &'static str, message: impl Display) -> Self {
        Self::new(CheckStatus::Warning, name, message)
    }

    pub(crate) fn error(name: &'static str, message: impl Display) -> Self {
        Self::new(CheckStatus::Error, name, message)
    }

    pub(crate) fn of_error(name: &'static str, error: Error) -> Self {
        Self {
            error: Some(error),
            ..Self::error(name, "")
        }
    }

    pub(crate) fn fix(mut self, command: impl Display) -> Self {
        self.fix = Some(command.to_string());
        self
    }
}

/// The findings, or one line to say that there are none.
pub(crate) fn or_ok(findings: Vec<Check>, name: &'static str, all_is_well: &str) -> Vec<Check> {
    match findings.is_empty() {
        true => vec![Check::ok(name, all_is_well)],
        false => findings,
    }
}

use std::fmt::Display;

use camino::Utf8PathBuf;
use hlsl_bootstrap::Tool;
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
    /// What [`Engine::plan_bootstrap`](crate::Engine::plan_bootstrap) would get for it.
    pub remedy: Option<Tool>,
    /// What to type to have that from the system instead.
    pub other_fix: Option<String>,
    /// Where the tool is that was checked.
    pub path: Option<Utf8PathBuf>,
    /// Whether that is a bootstrapped one.
    pub is_bootstrapped: bool,
}

pub(crate) const BOOTSTRAP: &str = "hd bootstrap";

impl Check {
    pub(crate) fn new(status: CheckStatus, name: &'static str, message: impl Display) -> Self {
        Self {
            name,
            status,
            message: message.to_string(),
            fix: None,
            error: None,
            remedy: None,
            other_fix: None,
            path: None,
            is_bootstrapped: false,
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

    /// Puts bootstrapping `tool` ahead of the fix that it has, where that can be had.
    pub(crate) fn or_bootstrap(mut self, tool: impl Into<Option<Tool>>) -> Self {
        self.remedy =
            (tool.into()).filter(|it| it.is_available() && self.status != CheckStatus::Ok);
        if self.remedy.is_some() {
            self.other_fix = self.fix.replace(BOOTSTRAP.into());
        }
        self
    }

    pub(crate) fn at(mut self, path: impl Into<Utf8PathBuf>) -> Self {
        self.path = Some(path.into());
        self
    }

    /// Its first line, which may be its error's.
    pub(crate) fn summary(&self) -> String {
        let error = self.error.as_ref().map(Error::to_string);
        let text = self.message.clone() + &error.unwrap_or_default();
        text.lines().next().unwrap_or_default().into()
    }
}

/// The findings, or one line to say that there are none.
pub(crate) fn or_ok(findings: Vec<Check>, name: &'static str, all_is_well: &str) -> Vec<Check> {
    match findings.is_empty() {
        true => vec![Check::ok(name, all_is_well)],
        false => findings,
    }
}

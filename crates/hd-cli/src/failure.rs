//! How a command ends when it does not succeed.

use std::fmt::Display;

use hlsl_build::Diagnostic;

pub const FAILED: u8 = 1;
pub const REFUSED: u8 = 2;
/// As timeout(1) has it.
pub const TIMED_OUT: u8 = 124;

pub type Outcome = Result<(), Failure>;

#[derive(Debug, serde::Serialize)]
pub struct Failure {
    /// For scripts: `error.kind` in JSON.
    pub kind: &'static str,
    /// Empty when the command's result has said it all.
    pub message: String,
    pub hints: Vec<Hint>,
    /// Of a failed build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagnostics: Option<Vec<Diagnostic>>,
    #[serde(skip)]
    pub status: u8,
}

#[derive(Debug, serde::Serialize)]
pub struct Hint {
    pub text: String,
    /// What to type, shown on a line of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

impl Failure {
    /// The request cannot be carried out as it stands.
    pub fn refused(kind: &'static str, message: impl Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
            hints: Vec::new(),
            diagnostics: None,
            status: REFUSED,
        }
    }

    /// A build, test or check was tried, and failed.
    pub fn failed(kind: &'static str, message: impl Display) -> Self {
        Self {
            status: FAILED,
            ..Self::refused(kind, message)
        }
    }

    /// As [`Self::failed`], after a result that shows what failed.
    pub fn reported(kind: &'static str) -> Self {
        Self::failed(kind, "")
    }

    pub fn with_diagnostics(self, diagnostics: Option<Vec<Diagnostic>>) -> Self {
        Self {
            diagnostics,
            ..self
        }
    }

    pub fn hint(mut self, text: impl Display) -> Self {
        let (text, command) = (text.to_string(), None);
        self.hints.push(Hint { text, command });
        self
    }

    /// A hint with the next command to type.
    pub fn suggest(mut self, text: impl Display, command: impl Display) -> Self {
        let (text, command) = (text.to_string(), Some(command.to_string()));
        self.hints.push(Hint { text, command });
        self
    }

    /// The message and its hints, for a listing that carries on.
    pub fn one_line(self) -> String {
        let hints = self.hints.iter().map(|hint| match &hint.command {
            Some(command) => format!("; {}: `{command}`", hint.text),
            None => format!("; {}", hint.text),
        });
        self.message + &String::from_iter(hints)
    }

    /// "Did you mean", if there are any near misses.
    pub fn near(self, names: &[String]) -> Self {
        let quoted: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
        match quoted.is_empty() {
            true => self,
            false => self.hint(format!("did you mean {}?", quoted.join(" or "))),
        }
    }
}

//! Which stage of a test failed, and with what message.

mod crash;
mod group;
mod invalid_module;
pub(crate) mod layer;
mod message;
mod mismatch;
mod stage;

pub use group::FailureGroup;
pub use invalid_module::InvalidModule;
pub use mismatch::{Mismatch, WrongElement};
pub use stage::Stage;

use crate::transcript::{Process, Transcript};
use crate::{Status, TestResult};
use stage::Program;

/// Where and how a test's commands failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    stage: Stage,
    message: String,
    excerpt: String,
    mismatch: Option<Mismatch>,
    program: Option<String>,
}

/// Enough for a diagnostic with its notes, or the head of a stack dump.
const EXCERPT_LINES: usize = 24;

/// A message is one line for people, and is copied into lists and groups.
const MESSAGE_BYTES: usize = 4096;

impl TestResult {
    /// Where and how its commands failed, expectedly or not. `None` when they
    /// succeeded or were never run.
    pub fn failure(&self) -> Option<Failure> {
        let Some(invalid) = self.invalid_module() else {
            return self.failure_in_log();
        };
        let printed = Vec::from_iter(invalid.output.lines());
        Some(Failure::new(Stage::Validate, invalid.message(), &printed))
    }

    /// The same, whatever a validator has said since.
    pub(crate) fn failure_in_log(&self) -> Option<Failure> {
        let failed = self.status().was_executed() && !self.status().commands_succeeded();
        failed.then(|| Failure::of(self))
    }
}

impl Failure {
    /// The stage that failed.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The cause in one line, with no file position; or, where the program
    /// gave none, how it ended.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The first lines of what the failing program printed.
    pub fn excerpt(&self) -> &str {
        &self.excerpt
    }

    /// The wrong result buffer, if that is the failure.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.mismatch.as_ref()
    }

    /// The name of the program that failed, where the log says.
    pub fn program(&self) -> Option<&str> {
        self.program.as_deref()
    }

    fn of(test: &TestResult) -> Self {
        let transcript = Transcript::parse(test.output());
        match (transcript.culprit(), &transcript.objected_to) {
            (Some(process), _) | (None, Some(process)) => Self::of_process(process),
            (None, None) => Self::of_trace(&transcript, test.status()),
        }
    }

    fn of_process(process: &Process) -> Self {
        let program = Program::of(process.command_line);
        let printed = match process.stderr.is_empty() {
            true => &process.stdout,
            false => &process.stderr,
        };
        let (stage, mismatch) = (program.stage(printed), Mismatch::of(printed));
        let message = message::of_process(&program, process, printed, mismatch.as_ref());
        Self {
            mismatch,
            program: Some(program.name),
            ..Self::new(stage, message, printed)
        }
    }

    /// With no exit statuses to go by, only the messages can tell which
    /// program of a pipeline failed.
    fn of_trace(transcript: &Transcript, status: &Status) -> Self {
        let printed = &transcript.loose_lines;
        let error = message::cause_in(printed, "the command");
        let from_file_check = error.as_deref().is_some_and(message::is_from_file_check);
        let programs = transcript.last_pipeline.iter();
        let stages = programs.map(|process| Program::of(process.command_line).stage(printed));
        let stage = match stages.filter(|stage| *stage != Stage::Compare).min() {
            _ if from_file_check => Stage::Compare,
            Some(stage) => stage,
            None if transcript.last_pipeline.is_empty() => Stage::Unknown,
            None => Stage::Compare,
        };
        let message = match status {
            Status::Timeout => "timed out".into(),
            _ => error.unwrap_or_else(|| printed.first().unwrap_or(&"no output").trim().into()),
        };
        Self::new(stage, message, printed)
    }

    fn new(stage: Stage, message: String, printed: &[&str]) -> Self {
        Self {
            stage,
            message: message[..message.floor_char_boundary(MESSAGE_BYTES)]
                .replace(char::is_control, " "),
            excerpt: printed[..printed.len().min(EXCERPT_LINES)].join("\n"),
            mismatch: None,
            program: None,
        }
    }
}

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::failure::layer;
use crate::transcript::Transcript;
use crate::{InvalidModule, Status};

/// One test of a [`Report`](crate::Report). It is serialised as lit writes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Entry")]
pub struct TestResult {
    #[serde(rename = "name")]
    full_name: String,
    /// Where [`SEPARATOR`] starts in `full_name`.
    #[serde(skip)]
    separator: usize,
    #[serde(rename = "code")]
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    elapsed: Option<f64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    invalid_module: Option<Box<InvalidModule>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    validation: Option<Validation>,
}

/// What became of a test whose passing, too, depended on a validator and the layer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Validation {
    AsInLit,
    FailedAPass,
}

const SEPARATOR: &str = " :: ";

#[derive(Deserialize)]
struct Entry {
    name: String,
    code: Status,
    elapsed: Option<f64>,
    output: Option<String>,
    invalid_module: Option<Box<InvalidModule>>,
    validation: Option<Validation>,
}

impl TryFrom<Entry> for TestResult {
    type Error = String;

    fn try_from(entry: Entry) -> Result<Self, String> {
        let separator = (entry.name.find(SEPARATOR))
            .ok_or_else(|| format!("the test name \"{:.100}\" has no suite", entry.name))?;
        // The logs of passing tests are most of a report, and tell nothing.
        let tells = |log: &String| entry.code != Status::Pass || log.contains(layer::ERROR);
        let output = entry.output.filter(tells);
        Ok(Self {
            full_name: entry.name,
            separator,
            status: entry.code,
            elapsed: entry.elapsed,
            output: output.unwrap_or_default(),
            invalid_module: entry.invalid_module,
            validation: entry.validation,
        })
    }
}

impl TestResult {
    /// A result with lit's log of it. `None` if the name is not `Suite :: test`.
    pub fn new(full_name: &str, status: Status, output: String) -> Option<Self> {
        let entry = Entry {
            name: full_name.into(),
            code: status,
            elapsed: None,
            output: Some(output),
            invalid_module: None,
            validation: None,
        };
        entry.try_into().ok()
    }

    /// The same result, with the blame for its failure on this module.
    #[must_use]
    pub fn with_invalid_module(mut self, module: InvalidModule) -> Self {
        self.invalid_module = Some(module.into());
        self
    }

    /// The result of a test whose modules have been judged, and that ran under Vulkan's
    /// validation layer. A pass becomes a failure if either objected.
    #[must_use]
    pub fn validated(mut self) -> Self {
        let has_passed = self.status.commands_succeeded() && !self.status.is_failure();
        let is_objected_to = has_passed && Transcript::parse(&self.output).objected_to.is_some();
        self.validation = Some(Validation::AsInLit);
        if is_objected_to || has_passed && self.invalid_module.is_some() {
            (self.status, self.validation) = (Status::Fail, Some(Validation::FailedAPass));
        }
        self
    }

    /// Whether it is [validated](Self::validated).
    pub fn is_validated(&self) -> bool {
        self.validation.is_some()
    }

    /// Whether it passed in lit, and is red only for being [validated](Self::validated).
    pub fn fails_only_validation(&self) -> bool {
        self.validation == Some(Validation::FailedAPass)
    }

    /// The module that a validator rejected after the test had run.
    pub fn invalid_module(&self) -> Option<&InvalidModule> {
        self.invalid_module.as_deref()
    }

    /// The suite as people type it: `clang-vk` for lit's
    /// `OffloadTest-clang-vk`, `unit` for `OffloadTest-Unit`, and lit's own
    /// name, such as `Clang`, for any other.
    pub fn suite(&self) -> &str {
        typed_suite(&self.full_name[..self.separator])
    }

    /// The test's path within its suite.
    pub fn name(&self) -> &str {
        &self.full_name[self.separator + SEPARATOR.len()..]
    }

    /// The name that lit prints and filters by: `OffloadTest-vk :: a/b.test`.
    pub fn full_name(&self) -> &str {
        &self.full_name
    }

    /// How it ended.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// How long it took, where lit says.
    pub fn elapsed(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.elapsed?).ok()
    }

    /// lit's log of the test. It is not kept for a plain pass.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// The shell commands that it ran, in order, as far as its log shows them.
    pub fn commands(&self) -> Vec<&str> {
        Transcript::parse(&self.output).commands
    }

    /// For an unsupported test, the `REQUIRES` expressions that did not hold,
    /// such as `goldenimage`.
    pub fn missing_features(&self) -> Vec<&str> {
        let list = (self.output).strip_prefix("Test requires the following unavailable features: ");
        list.map_or_else(Vec::new, |list| list.trim_end().split(", ").collect())
    }

    /// How many bytes of text it holds.
    pub(crate) fn size(&self) -> usize {
        let of_module = |it: &InvalidModule| it.module.len() + it.validator.len() + it.output.len();
        let own = self.full_name.len() + self.status.as_str().len() + self.output.len();
        own + self.invalid_module().map_or(0, of_module)
    }

    pub(crate) fn without_log(&self) -> Self {
        Self {
            output: String::new(),
            ..self.clone()
        }
    }

    pub(crate) fn key(&self) -> (&str, &str) {
        (self.suite(), self.name())
    }
}

pub(crate) fn typed_suite(lit_name: &str) -> &str {
    match lit_name.strip_prefix("OffloadTest-") {
        Some("Unit") => "unit",
        Some(offload_suite) => offload_suite,
        None => lit_name,
    }
}

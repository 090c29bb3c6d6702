use serde::{Deserialize, Serialize};

use super::message::first_error;

/// A module of a test that `spirv-val` rejected after the test had run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InvalidModule {
    /// The name of its file.
    pub module: String,
    /// The validator's version, such as `SPIRV-Tools v2026.4`.
    pub validator: String,
    /// What the validator printed.
    pub output: String,
}

impl InvalidModule {
    /// Reads the `output` of a `spirv-val` that failed. `None` if that shows a fault
    /// of the validator or its options, and not of the module.
    pub fn of(module: &str, version_line: &str, output: &str) -> Option<Self> {
        let about_module = |error: &str| {
            error.starts_with("line ")
                || error.starts_with(|c: char| c.is_ascii_digit())
                || error.starts_with("file size should be")
        };
        let mut errors = output.lines().filter_map(|it| it.strip_prefix("error: "));
        let version = Vec::from_iter(version_line.split_whitespace().take(2));
        errors.any(about_module).then(|| Self {
            module: module.into(),
            validator: version.join(" "),
            output: output.trim_end().into(),
        })
    }

    pub(super) fn message(&self) -> String {
        let error = first_error(&Vec::from_iter(self.output.lines()));
        format!("{} ({})", error.unwrap_or_default(), self.validator)
    }
}

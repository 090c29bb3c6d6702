use std::fmt;

use serde::Serialize;

use super::mismatch::WRONG_RESULT;

/// The step of a shader test at which it failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stage {
    /// The compiler refused the shader, or crashed.
    Compile,
    /// The DXIL or SPIR-V validator refused what the compiler made.
    Validate,
    /// `offloader` or the driver could not run the shader.
    Run,
    /// Everything ran, and the result is not the expected one.
    Compare,
    /// Some other program failed, or the log does not say.
    Unknown,
}

impl Stage {
    /// The stage that a program stands for, by its name without a directory or `.exe`.
    pub fn of_program(name: &str) -> Self {
        // On Windows lit logs names in lower case.
        let name = name.to_ascii_lowercase();
        match name.trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c)) {
            "clang" | "clang++" | "clang-dxc" | "dxc" | "llc" | "opt" | "metal-shaderconverter" => {
                Self::Compile
            }
            "dxv" | "spirv-val" => Self::Validate,
            "offloader" => Self::Run,
            "filecheck" | "imgdiff" | "diff" | "cmp" => Self::Compare,
            _ => Self::Unknown,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Compile => "compile",
            Self::Validate => "validate",
            Self::Run => "run",
            Self::Compare => "compare",
            Self::Unknown => "unknown",
        })
    }
}

/// What a compiler prints when its validator, not itself, found the fault:
/// Clang's driver, then DXC for DXIL and for SPIR-V.
const VALIDATOR_VERDICTS: [&str; 6] = [
    "spirv-val command failed",
    "dxv command failed",
    "Validator command failed",
    "validation errors",
    "Validation failed",
    "generated SPIR-V is invalid",
];

/// The program that a logged command line runs.
pub(super) struct Program {
    pub name: String,
    /// It stands behind `not`, so the test wants it to fail.
    pub negated: bool,
}

impl Program {
    pub(super) fn of(command_line: &str) -> Self {
        let mut negated = false;
        for word in shlex::Shlex::new(command_line) {
            // The log may come from another platform, so both separators count.
            let file = word.rsplit(['/', '\\']).next().unwrap_or_default();
            let name = file.strip_suffix(".exe").unwrap_or(file);
            let is_assignment = word
                .split_once('=')
                .is_some_and(|(key, _)| !key.contains('/'));
            match name {
                "not" | "!" => negated = !negated,
                "env" | "--crash" => {}
                _ if is_assignment => {}
                _ => {
                    let name = name.into();
                    return Self { name, negated };
                }
            }
        }
        let name = "the command".into();
        Self { name, negated }
    }

    pub(super) fn stage(&self, printed: &[&str]) -> Stage {
        let says = |text: &&str| printed.iter().any(|line| line.contains(text));
        match Stage::of_program(&self.name) {
            Stage::Compile if VALIDATOR_VERDICTS.iter().any(says) => Stage::Validate,
            Stage::Run if says(&WRONG_RESULT) => Stage::Compare,
            stage => stage,
        }
    }
}

use std::fmt;

use serde::Serialize;

/// The step that gave an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// The caller's own choice.
    Flag,
    /// An environment variable.
    Env,
    /// A stored pin.
    Pin,
    /// A settings file.
    Settings,
    /// A worktree on the same branch.
    Branch,
    /// The checkout in the workspace root.
    Root,
    /// The prebuilt DXC, for want of a built worktree.
    Prebuilt,
    /// What the build tree already has.
    Tree,
    /// Nobody chose.
    Default,
}

impl Source {
    /// Whether a user named the value, rather than a rule finding it.
    pub fn is_named(self) -> bool {
        matches!(self, Self::Flag | Self::Env | Self::Pin | Self::Settings)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A value and the step that it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sourced<T> {
    /// The answer.
    pub value: T,
    /// Why.
    pub source: Source,
}

impl<T> Sourced<T> {
    /// Pairs a value with its source.
    pub fn new(value: T, source: Source) -> Self {
        Self { value, source }
    }
}

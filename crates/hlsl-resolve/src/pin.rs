use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_worktree::Workspace;
use serde::{Deserialize, Serialize};

/// A stored choice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Pin {
    /// A word, such as a build type, or a build directory relative to the worktree.
    Text(String),
    /// A worktree or a directory.
    #[non_exhaustive]
    Path {
        /// Relative to the workspace root when inside it, so that a moved or
        /// copied workspace never reaches back to the original.
        path: Utf8PathBuf,
        /// The identity of the worktree that was there when it was pinned.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        identity: Option<String>,
    },
}

impl Pin {
    /// Its text, with a path made absolute.
    pub fn absolute(&self, workspace: &Workspace) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Path { path, .. } => workspace.root().join(path).into(),
        }
    }

    pub(crate) fn path(workspace: &Workspace, path: &Utf8Path) -> Self {
        Self::Path {
            path: path.strip_prefix(workspace.root()).unwrap_or(path).into(),
            identity: None,
        }
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.pad(text),
            Self::Path { path, .. } => f.pad(path.as_str()),
        }
    }
}

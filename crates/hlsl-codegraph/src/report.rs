use camino::Utf8PathBuf;
use serde::Serialize;

use crate::gitignore;

/// An index that is up to date and has been checked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The index's directory.
    pub index: Utf8PathBuf,
    /// What the index started from.
    pub origin: Origin,
    /// The worktree whose index was copied, if one was.
    pub seeded_from: Option<Utf8PathBuf>,
    /// Its size on disk.
    pub bytes: u64,
    /// How many files it holds.
    pub files: usize,
    /// How many of those are under `Target` and `Coverage` directories.
    pub back_end_files: usize,
    /// How many symbols it holds.
    pub symbols: u64,
    /// Whether the scope came from a `codegraph.json` that the user wrote.
    pub own_scope: bool,
    /// The state in which `.gitignore` was left.
    pub gitignore: gitignore::Status,
    /// What CodeGraph warned of, in its own words.
    pub warnings: Vec<String>,
}

/// What an index started from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// Nothing: every file was read.
    Built,
    /// A copy of a sibling's.
    Seeded,
    /// The worktree's own earlier index.
    Refreshed,
}

//! What indexing a worktree takes, decided before anything is written.

use camino::Utf8PathBuf;
use hlsl_worktree::Worktree;
use serde::Serialize;

use crate::config::Config;

/// What an index starts from.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Start<'a> {
    /// The worktree's own index, else the closest sibling's, else nothing.
    #[default]
    Best,
    /// Nothing: every file is read.
    Fresh,
    /// This sibling's index, even if the worktree has its own.
    From(&'a Worktree),
}

/// The steps that bring one worktree's index up to date.
#[derive(Debug)]
pub struct Plan {
    pub(crate) steps: Vec<Step>,
    pub(crate) config: Config,
}

impl Plan {
    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}

/// One thing to do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What is done and why.
    pub reason: String,
    /// The program and its arguments; empty when the step runs none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub argv: Vec<String>,
    /// Where the program runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<Utf8PathBuf>,
    #[serde(skip)]
    pub(crate) action: Action,
}

impl Step {
    /// Its reason, program and directory, as every library describes a step.
    pub fn description(&self) -> hlsl_process::Step {
        let mut description = hlsl_process::Step::new(&self.reason);
        (description.argv, description.cwd) = (self.argv.clone(), self.cwd.clone());
        description
    }

    /// Whether the step writes the index, which takes time. The others prepare.
    pub fn writes_index(&self) -> bool {
        matches!(self.action, Action::Seed(_) | Action::Init | Action::Sync)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Exclude,
    WriteConfig,
    Reveal,
    HideBlock,
    RestoreGitignore,
    Seed(Box<Worktree>),
    Init,
    Sync,
}

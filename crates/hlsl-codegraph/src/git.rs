//! What this crate asks of the `git` program.

use std::process::Command;
use std::time::{Duration, Instant};

use hlsl_fs::Environment;
use hlsl_worktree::Worktree;

use crate::Result;
use crate::process::{capture, shield};
use crate::turn::Turn;

/// How long another git, such as an editor's `git status`, may hold the index.
const INDEX_LOCK_PATIENCE: Duration = Duration::from_secs(5);

pub(crate) struct Git<'a> {
    pub(crate) worktree: &'a Worktree,
    pub(crate) env: &'a Environment,
}

/// What git's index says of the root `.gitignore`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracking {
    Untracked,
    Watched,
    Skipped,
    Conflicted,
}

impl Git<'_> {
    pub(crate) fn command(&self) -> Result<Command> {
        let mut command = self.worktree.git(self.env)?;
        command.env_remove("GIT_LITERAL_PATHSPECS");
        Ok(command)
    }

    /// The entries that `git ls-files` prints.
    pub(crate) fn ls_files(&self, args: &[&str]) -> Result<Vec<String>> {
        let output = capture(self.command()?.args(["ls-files", "-z"]).args(args))?;
        let output = String::from_utf8_lossy(&output);
        Ok(output.split_terminator('\0').map(Into::into).collect())
    }

    pub(crate) fn gitignore_tracking(&self) -> Result<Tracking> {
        let entries = self.ls_files(&["-t", "--", ".gitignore"])?;
        Ok(match entries.first().and_then(|entry| entry.get(..1)) {
            None => Tracking::Untracked,
            Some("S") => Tracking::Skipped,
            Some("M") => Tracking::Conflicted,
            Some(_) => Tracking::Watched,
        })
    }

    /// Whether `contents` is the staged `.gitignore`, as stored or as checked
    /// out with its line ends converted.
    pub(crate) fn gitignore_is(&self, contents: &[u8]) -> Result<bool> {
        let staged = |form| capture(self.command()?.args(["cat-file", form, ":.gitignore"]));
        Ok(staged("blob")? == contents || staged("--filters")? == contents)
    }

    pub(crate) fn skip_gitignore(&self, skip: bool, turn: &Turn) -> Result<()> {
        let flag = if skip {
            "--skip-worktree"
        } else {
            "--no-skip-worktree"
        };
        let mut command = self.command()?;
        // A git killed with us would leave `index.lock` for the user to delete.
        shield(&mut command).args(["update-index", flag, "--", ".gitignore"]);
        command.stdin(turn.stdin()?);
        let deadline = Instant::now() + INDEX_LOCK_PATIENCE;
        loop {
            match capture(&mut command) {
                Err(crate::Error::Failed { output, .. })
                    if output.contains("index.lock") && Instant::now() < deadline =>
                {
                    std::thread::sleep(Duration::from_millis(50));
                }
                outcome => return outcome.map(drop),
            }
        }
    }
}

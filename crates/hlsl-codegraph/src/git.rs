//! What this crate asks of the `git` program.

use std::process::Command;
use std::time::{Duration, Instant};

use hlsl_fs::Environment;
use hlsl_process::{Group, Process};
use hlsl_worktree::Worktree;

use crate::Result;
use crate::index_lock::IndexLock;
use crate::process::{capture, stdout};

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

    pub(crate) fn skip_gitignore(&self, skip: bool, lock: &IndexLock) -> Result<()> {
        let flag = if skip {
            "--skip-worktree"
        } else {
            "--no-skip-worktree"
        };
        let mut command = self.command()?;
        command.args(["update-index", flag, "--", ".gitignore"]);
        let (index_lock, start) = (self.worktree.git_dir().join("index.lock"), Instant::now());
        let mut failures_while_free = 0;
        let attempt = || {
            // A git killed with us would leave `index.lock` for the user to delete.
            let git = Process::new(&mut command).group(Group::Shielded);
            let outcome = stdout(git.stdin(lock.stdin()?).output(), &command);
            // The other git may have ended just after ours failed.
            failures_while_free += u32::from(!index_lock.exists());
            let is_final = failures_while_free > 3 || start.elapsed() > INDEX_LOCK_PATIENCE;
            Ok((outcome.is_ok() || is_final).then_some(outcome))
        };
        hlsl_fs::wait_for(attempt, || (), || false)?.map(drop)
    }
}

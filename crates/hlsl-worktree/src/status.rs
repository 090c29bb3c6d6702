//! Questions about a worktree that `git` answers.

use std::process::Command;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::git::Git;
use crate::{Result, Worktree};

/// Asks git which tracked files differ from HEAD, on one core.
pub(crate) const TRACKED_CHANGES: [&str; 9] = [
    "-c",
    "core.preloadIndex=false",
    "-c",
    "index.threads=1",
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "-uno",
];

/// The paths in git's answer to [`TRACKED_CHANGES`].
pub(crate) fn paths_in(entries: &str) -> impl Iterator<Item = Utf8PathBuf> {
    entries
        .split('\0')
        .filter_map(|entry| Some(entry.get(3..)?.into()))
}

impl Worktree {
    /// A `git` command that acts on this worktree, whatever `GIT_DIR` says.
    pub fn git(&self, env: &Environment) -> Result<Command> {
        self.require_sound()?;
        Ok(Git::new(&self.path, env).command())
    }

    /// Runs `git` here, and returns what it printed less the last newline.
    pub fn run_git(&self, args: &[&str], env: &Environment) -> Result<String> {
        self.require_sound()?;
        Git::new(&self.path, env).read(args)
    }

    /// The full id of the commit that is checked out now.
    pub fn head(&self, env: &Environment) -> Result<String> {
        self.require_sound()?;
        match self.head_from_files() {
            Some(id) => Ok(id),
            None => self.run_git(&["rev-parse", "--verify", "HEAD"], env),
        }
    }

    /// gix reads neither a reftable nor, through this store, SHA-256 ids.
    fn head_from_files(&self) -> Option<String> {
        let (own, common) = (self.git_dir.clone().into(), self.common_dir.clone().into());
        let refs = gix::refs::file::Store::for_linked_worktree(own, common, gix::hash::Kind::Sha1);
        let mut target = refs.find("HEAD").ok()?.target;
        if let Some(branch) = target.try_name() {
            target = refs.find(branch).ok()?.target;
        }
        target.try_id().map(|id| id.to_string())
    }

    /// The tracked files that differ from HEAD, staged or not, relative to the
    /// worktree: those under the paths `within`, or with none, all. It takes
    /// one core, so that it can run beside other work.
    pub fn changed_files(&self, within: &[&str], env: &Environment) -> Result<Vec<Utf8PathBuf>> {
        let entries = self.run_git(&[&TRACKED_CHANGES[..], &["--"], within].concat(), env)?;
        Ok(paths_in(&entries).collect())
    }

    /// Its [branch](Self::branch), or the one that an unfinished rebase or
    /// `git bisect` has detached it from and will return it to.
    pub fn working_branch(&self) -> Option<String> {
        let noted_in = |file| {
            let text = fs_err::read_to_string(self.git_dir.join(file)).ok()?;
            match file {
                "BISECT_START" => Some(text.trim_end().into()),
                _ => text
                    .trim_end()
                    .strip_prefix("refs/heads/")
                    .map(String::from),
            }
        };
        let files = [
            "rebase-merge/head-name",
            "rebase-apply/head-name",
            "BISECT_START",
        ];
        self.branch
            .clone()
            .or_else(|| files.into_iter().find_map(noted_in))
    }

    /// The git operation that has stopped half-way here, if any.
    pub(crate) fn operation_in_progress(&self) -> Option<&'static str> {
        operation_in(&self.git_dir)
    }

    /// Whether git tracks anything at or under `dir`, which is absolute or
    /// relative to the worktree. Nested submodules count.
    pub fn has_tracked_files(&self, dir: &Utf8Path, env: &Environment) -> Result<bool> {
        self.require_sound()?;
        let dir = hlsl_fs::resolve_path(&self.path.join(dir));
        if !dir.starts_with(&self.path) {
            return Ok(self.path.starts_with(&dir));
        }
        // Only the innermost repository knows the files of a submodule.
        let mut outer = dir.ancestors().skip(usize::from(dir != self.path));
        let top = outer.find(|top| top.join(".git").exists());
        let list = ["--literal-pathspecs", "ls-files", "-z", "--", dir.as_str()];
        let files = Git::new(top.unwrap_or(&self.path), env).read(list)?;
        Ok(!files.is_empty())
    }
}

pub(crate) fn operation_in(git_dir: &Utf8Path) -> Option<&'static str> {
    let marks = [
        ("rebase-merge", "rebase"),
        ("rebase-apply", "rebase"),
        ("MERGE_HEAD", "merge"),
        ("sequencer", "cherry-pick"),
    ];
    let mark = marks.iter().find(|(file, _)| git_dir.join(file).exists());
    mark.map(|(_, operation)| *operation)
}

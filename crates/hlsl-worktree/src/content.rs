//! What a checkout holds: a commit, and the files that differ from it.

use std::collections::BTreeSet;
use std::io::{Seek, Write};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::git::Git;
use crate::{Result, Worktree};

/// Past this many, an untracked directory stands for the files that it holds.
const MOST_UNTRACKED: usize = 1000;

/// A worktree's commit and what differs from it, at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Content {
    commit: String,
    changed: Vec<Utf8PathBuf>,
}

impl Content {
    /// The full id of its `HEAD`.
    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// The files that are edited, deleted or untracked, relative to the worktree.
    pub fn changed_files(&self) -> &[Utf8PathBuf] {
        &self.changed
    }
}

impl Worktree {
    /// Looks at the files under the paths `within`, or with none, at all. Unlike
    /// `git status`, it sees into nested submodules, and sees the edits that
    /// `skip-worktree` or `assume-unchanged` hide. Writes nothing.
    pub fn content(&self, within: &[&str], env: &Environment) -> Result<Content> {
        loop {
            let commit = self.head(env)?;
            let changed = changed_files(&self.path, within, env)?;
            // Otherwise the list may be of the differences from another commit.
            if self.head(env)? == commit {
                let changed = changed.into_iter().collect();
                return Ok(Content { commit, changed });
            }
        }
    }
}

fn changed_files(
    top: &Utf8Path,
    within: &[&str],
    env: &Environment,
) -> Result<BTreeSet<Utf8PathBuf>> {
    let ask =
        |question: &[&str]| Git::new(top, env).read([question, &["-z", "--"], within].concat());
    let status = |untracked| {
        ask(&[
            "status",
            "--porcelain",
            "--no-renames",
            "--ignore-submodules=dirty",
            untracked,
        ])
    };
    let (entries, unlisted) = std::thread::scope(|scope| {
        let unlisted =
            scope.spawn(|| unlisted_changes(top, &ask(&["ls-files", "-v", "--stage"])?, env));
        (status("-uall"), unlisted.join())
    });
    let mut changed = unlisted.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    let mut entries = entries?;
    if entries.matches("\0?? ").count() > MOST_UNTRACKED {
        entries = status("-unormal")?;
    }
    for entry in entries.split('\0') {
        let Some(path) = entry.get(3..).map(Utf8Path::new) else {
            continue;
        };
        let mut above = path.ancestors().filter(|dir| *dir != "");
        let is_built = entry.starts_with("??")
            && above.any(|dir| top.join(dir).join("CMakeCache.txt").exists());
        changed.extend((!is_built).then(|| path.into()));
    }
    Ok(changed)
}

/// What `git status` was not asked about, or has been told to overlook.
fn unlisted_changes(
    top: &Utf8Path,
    index: &str,
    env: &Environment,
) -> Result<BTreeSet<Utf8PathBuf>> {
    let (mut changed, mut overlooked) = (BTreeSet::new(), Vec::new());
    for entry in index.split('\0').filter(|entry| !entry.starts_with("H 10")) {
        let Some((details, path)) = entry.split_once('\t') else {
            continue;
        };
        let whole = top.join(path);
        match *Vec::from_iter(details.split(' ')) {
            [_, "160000", ..] if whole.join(".git").exists() => {
                let inner = changed_files(&whole, &[], env)?;
                changed.extend(inner.iter().map(|file| Utf8Path::new(path).join(file)));
            }
            // The code index hides a block of its own there, which no build reads.
            _ if path == ".gitignore" => {}
            ["h" | "s" | "S", "100644" | "100755", id, _] if whole.is_file() => {
                overlooked.push((path, id))
            }
            // A sparse checkout leaves out what is marked `S`.
            ["h", ..] if whole.symlink_metadata().is_err() => drop(changed.insert(path.into())),
            _ => {}
        }
    }
    if !overlooked.is_empty() {
        let mut paths = tempfile::tempfile()?;
        paths.write_all(
            String::from_iter(overlooked.iter().map(|it| format!("{}\n", it.0))).as_bytes(),
        )?;
        paths.rewind()?;
        let ids = Git::new(top, env).read_from(["hash-object", "--stdin-paths"], paths)?;
        let edited = overlooked
            .iter()
            .zip(ids.lines())
            .filter(|((_, old), id)| old != id);
        changed.extend(edited.map(|((path, _), _)| path.into()));
    }
    Ok(changed)
}

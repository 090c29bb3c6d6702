//! What a checkout holds: a commit, and the files that differ from it.

use std::collections::{BTreeSet, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Environment, with_slashes};

use crate::change::writer::file_of;
use crate::git::Git;
use crate::{Result, Worktree, status};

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

    /// The files that are edited, deleted or untracked, relative to the worktree
    /// and spelt as git does.
    pub fn changed_files(&self) -> &[Utf8PathBuf] {
        &self.changed
    }
}

impl Worktree {
    /// Looks at the tracked files under the paths `within`, or with none at all, and
    /// at the untracked ones among the absolute paths that a build has `read`.
    /// Unlike `git status`, it sees into nested submodules, and sees the edits that
    /// `skip-worktree` or `assume-unchanged` hide. Writes nothing.
    pub fn content(
        &self,
        within: &[&str],
        read: &[&Utf8Path],
        env: &Environment,
    ) -> Result<Content> {
        loop {
            let commit = self.head(env)?;
            let changed = changed_files(&self.path, within, read, env)?;
            // Otherwise the list may be of the differences from another commit.
            if self.head(env)? == commit {
                let changed = changed.into_iter().collect();
                return Ok(Content { commit, changed });
            }
        }
    }
}

pub(crate) fn changed_files(
    top: &Utf8Path,
    within: &[&str],
    read: &[&Utf8Path],
    env: &Environment,
) -> Result<BTreeSet<Utf8PathBuf>> {
    let ask = |question: &[&str]| Git::new(top, env).read([question, &["--"], within].concat());
    let status = ask(&[&status::TRACKED_CHANGES[..], &["--ignore-submodules=dirty"]].concat())?;
    let mut changed = BTreeSet::from_iter(status::paths_in(&status));

    let inside = read.iter().filter_map(|path| path.strip_prefix(top).ok());
    let mut untracked: HashSet<String> = inside.map(with_slashes).collect();
    let (index, mut overlooked) = (ask(&["ls-files", "-v", "--stage", "-z"])?, Vec::new());
    for (details, path) in index.split('\0').filter_map(|it| it.split_once('\t')) {
        untracked.remove(path);
        if details.starts_with("H 10") {
            continue;
        }
        let whole = top.join(path);
        match *Vec::from_iter(details.split(' ')) {
            [_, "160000", ..] if whole.join(".git").exists() => {
                untracked.retain(|file| !Utf8Path::new(file).starts_with(path));
                let inner = changed_files(&whole, &[], read, env)?;
                changed.extend(inner.iter().map(|file| format!("{path}/{file}").into()));
            }
            // The code index hides a block of its own there, which no build reads.
            _ if path == ".gitignore" => {}
            ["h" | "s" | "S", "100644" | "100755", id, _] if whole.is_file() => {
                overlooked.push((path, id));
            }
            // A sparse checkout leaves out what is marked `S`.
            ["h", ..] if whole.symlink_metadata().is_err() => _ = changed.insert(path.into()),
            _ => {}
        }
    }
    let untracked = untracked.into_iter().map(Utf8PathBuf::from);
    changed.extend(untracked.filter(|file| top.join(file).is_file()));
    changed.extend(edited(top, &overlooked, env)?);
    Ok(changed)
}

/// Those of the `files` whose content is no longer that of the blob beside them.
fn edited(top: &Utf8Path, files: &[(&str, &str)], env: &Environment) -> Result<Vec<Utf8PathBuf>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let paths = file_of(&String::from_iter(
        files.iter().map(|(path, _)| format!("{path}\n")),
    ))?;
    let ids = Git::new(top, env).read_from(["hash-object", "--stdin-paths"], paths)?;
    let pairs = files.iter().zip(ids.lines());
    let edited = pairs.filter(|((_, old), id)| old != id);
    Ok(edited.map(|((path, _), _)| path.into()).collect())
}

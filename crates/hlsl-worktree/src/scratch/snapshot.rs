//! What a checkout holds now, uncommitted work included.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::git::Git;
use crate::{Result, Worktree};

/// A worktree's commit and its uncommitted files, which
/// [`Scratch::copy`](super::Scratch::copy) reproduces.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) worktree: Worktree,
    pub(super) head: String,
    changed: Vec<Utf8PathBuf>,
    id: String,
}

impl Worktree {
    /// Looks at the files as they are. Ignored files and CMake build trees do
    /// not count. Writes nothing.
    pub fn snapshot(&self, env: &Environment) -> Result<Snapshot> {
        let head = self.head(env)?;
        let status = ["status", "--porcelain", "-z", "--no-renames", "-uall"];
        let status = self.run_git(&status, env)?;
        let paths = status.split('\0').filter_map(|entry| entry.get(3..));
        let changed = files(&self.path, "".into(), paths.collect(), env)?;
        let mut digest = sha1_smol::Sha1::from(&head);
        for file in &changed {
            let path = self.path.join(file);
            let contents = match path.read_link_utf8() {
                Ok(target) => Some(target.into_string().into()),
                Err(_) => path.is_file().then(|| fs_err::read(path)).transpose()?,
            };
            digest.update(format!("{file}\0{:?}\0", contents.as_ref().map(Vec::len)).as_bytes());
            digest.update(&contents.unwrap_or_default());
        }
        Ok(Snapshot {
            worktree: self.clone(),
            head,
            changed,
            id: digest.hexdigest(),
        })
    }
}

impl Snapshot {
    /// The same for two snapshots only if their contents are.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether anything is uncommitted.
    pub fn is_modified(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Repeats the uncommitted changes in a fresh checkout of the commit.
    pub(super) fn apply(&self, checkout: &Utf8Path) -> Result<()> {
        // All first, since a file may give way to a directory or the reverse.
        for copy in self.changed.iter().map(|file| checkout.join(file)) {
            match copy.symlink_metadata() {
                Ok(old) if old.is_dir() => fs_err::remove_dir_all(copy)?,
                Ok(_) => hlsl_fs::remove_file(copy)?,
                Err(_) => {}
            }
        }
        for file in &self.changed {
            let (original, copy) = (self.worktree.path.join(file), checkout.join(file));
            let link = original.read_link_utf8();
            // Behind a directory that became a link, the copy would be the original.
            let parent = original.parent().unwrap_or(&original);
            if (link.is_ok() || original.is_file()) && hlsl_fs::resolve_path(parent) == parent {
                fs_err::create_dir_all(copy.with_file_name(""))?;
                match link {
                    Ok(target) => hlsl_fs::symlink(&target, &copy)?,
                    Err(_) => drop(fs_err::copy(original, copy)?),
                }
            }
        }
        Ok(())
    }
}

/// The files among `paths`, which git listed in the directory `within` of
/// `top`. A changed submodule stands for all of its files.
fn files(
    top: &Utf8Path,
    within: &Utf8Path,
    paths: Vec<&str>,
    env: &Environment,
) -> Result<Vec<Utf8PathBuf>> {
    let mut found = Vec::new();
    let mut judged = HashMap::new();
    // A stray run of CMake does not make a directory of sources its own.
    let mut is_build_tree = |dir: &Utf8Path| {
        let dir = top.join(dir);
        let tracked = || Git::new(&dir, env).read(["ls-files"]);
        let judge = || hlsl_fs::is_build_tree(&dir) && tracked().is_ok_and(|it| it.is_empty());
        *judged.entry(dir.clone()).or_insert_with(judge)
    };
    // Git ends a repository that is no submodule with a slash.
    for path in paths
        .into_iter()
        .filter(|path| !path.is_empty() && !path.ends_with('/'))
    {
        let path = within.join(path);
        let whole = top.join(&path);
        let mut above = path.ancestors().skip(1).filter(|dir| *dir != "");
        if whole.join(".git").exists() && !whole.is_symlink() {
            let list = [
                "ls-files",
                "-z",
                "--cached",
                "--others",
                "--exclude-standard",
            ];
            let inner = Git::new(&whole, env).read(list)?;
            let inner: Vec<&str> = inner.split('\0').collect();
            found.extend(files(top, &path, inner, env)?);
        } else if !above.any(&mut is_build_tree) {
            found.push(path);
        }
    }
    Ok(found)
}

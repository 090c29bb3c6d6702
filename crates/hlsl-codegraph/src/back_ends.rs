//! Whether the directories that CodeGraph likes to drop made it into an index.

use std::collections::BTreeSet;

use crate::database::Files;
use crate::git::Git;
use crate::process::capture;
use crate::scope::Scope;
use crate::{Error, Result};

const NAMES: [&str; 2] = ["Target", "Coverage"];

/// Counts the indexed files under such directories. One that has C++ in scope
/// and nothing in the index is an error.
pub(crate) fn count(git: &Git, scope: &Scope, indexed: &Files) -> Result<usize> {
    let pathspecs = NAMES.map(|name| ["cpp", "h"].map(|x| format!(":(glob)**/{name}/**/*.{x}")));
    let pathspecs: Vec<_> = pathspecs
        .as_flattened()
        .iter()
        .map(String::as_str)
        .collect();

    let mut excluded = git.command()?;
    // As CodeGraph matches. The empty pattern serves a scope that has none.
    excluded.args([
        "-c",
        "core.ignoreCase=true",
        "ls-files",
        "-zci",
        "--exclude=",
    ]);
    excluded.args(scope.exclude.iter().map(|p| format!("--exclude={p}")));
    let excluded = capture(excluded.args(&pathspecs))?;
    let excluded: BTreeSet<_> = excluded.split(|&byte| byte == 0).collect();

    let found: Vec<_> = indexed.keys().filter_map(|path| back_end(path)).collect();
    let found_dirs: BTreeSet<_> = found.iter().copied().collect();
    let root = git.worktree.path();
    for path in git.ls_files(&pathspecs)? {
        if let Some(dir) = back_end(&path)
            && !found_dirs.contains(dir)
            && !excluded.contains(path.as_bytes())
            && root.join(&path).exists()
        {
            let dir = root.join(dir);
            return Err(Error::BackEndsMissing { dir });
        }
    }
    Ok(found.len())
}

/// The outermost `Target` or `Coverage` directory above a file.
fn back_end(path: &str) -> Option<&str> {
    let mut dirs = path.match_indices('/').map(|(end, _)| &path[..end]);
    dirs.find(|dir| NAMES.contains(&dir.rsplit('/').next().unwrap_or(dir)))
}

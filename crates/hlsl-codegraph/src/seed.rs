//! Which sibling's index to start from.

use std::cmp::Reverse;
use std::collections::HashMap;

use hlsl_worktree::{Workspace, Worktree};

use crate::database::{Files, WantedIndex};
use crate::program::Program;

/// The sibling whose sound and complete index leaves the least to sync.
pub(crate) fn best<'a>(
    workspace: &'a Workspace,
    target: &Worktree,
    program: &Program,
    wanted: &WantedIndex,
) -> Option<&'a Worktree> {
    let mut sizes = HashMap::new();
    let mut ranked: Vec<_> = (workspace.worktrees().iter())
        .filter(|other| is_sibling(other, target) && other.breakage().is_none())
        .filter_map(|other| {
            let files = program.database(other).files(wanted).ok()?.ok()?;
            Some((likeness(files, target, &mut sizes), other))
        })
        .collect();
    ranked.sort_by_key(|&(likeness, _)| Reverse(likeness));
    let mut siblings = ranked.into_iter().map(|(_, sibling)| sibling);
    siblings.find(|sibling| matches!(program.database(sibling).check(wanted), Ok(Ok(()))))
}

pub(crate) fn is_sibling(other: &Worktree, target: &Worktree) -> bool {
    other.kind() == target.kind() && other.path() != target.path()
}

/// Files that have the same size in `target`, less those that do not. Unlike a
/// comparison of commits, this holds for an index that is behind its checkout.
fn likeness(files: Files, target: &Worktree, sizes: &mut HashMap<String, Option<u64>>) -> i64 {
    let size_here = |path: &String| Some(target.path().join(path).metadata().ok()?.len());
    let score = |(path, size)| {
        let same = *sizes.entry(path).or_insert_with_key(size_here) == Some(size);
        if same { 1 } else { -1 }
    };
    files.into_iter().map(score).sum()
}

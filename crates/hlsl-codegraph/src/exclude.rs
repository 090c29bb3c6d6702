//! The `info/exclude` files.

use hlsl_worktree::Worktree;

use crate::Result;
use crate::index_lock::refuse_broken;

/// CodeGraph ignores `target` and `coverage` in any letter case.
pub(crate) const NEGATIONS: [&str; 2] = ["!Target/", "!Coverage/"];

/// What a kill in the middle of [`hlsl_fs::replace`] leaves in the checkout.
pub(crate) const LEFTOVERS: &str = "/.hd-tmp-*";

/// Makes CodeGraph 1.6.1 and later index `Target` and `Coverage` directories,
/// through `info/exclude` in the worktree's own git directory. No tracked file
/// is touched. Older versions need [`gitignore::hide`](crate::gitignore::hide).
pub fn reveal_back_ends(worktree: &Worktree) -> Result<()> {
    refuse_broken(worktree)?;
    if worktree.git_dir() == worktree.common_dir() {
        return Ok(worktree.exclude(&NEGATIONS)?);
    }
    let path = worktree.git_dir().join("info/exclude");
    let old = hlsl_fs::read_text(&path)?.unwrap_or_default();
    let mut lines: Vec<&str> = old.lines().collect();
    if NEGATIONS.iter().all(|negation| lines.contains(negation)) {
        return Ok(());
    }
    lines.extend(NEGATIONS);
    Ok(hlsl_fs::replace(&path, lines.join("\n") + "\n")?)
}

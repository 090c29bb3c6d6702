//! What a sparse checkout leaves out.

use camino::Utf8Path;
use hlsl_fs::Environment;

use crate::bare::Bare;
use crate::links::Links;
use crate::{Error, Kind, Result, Worktree};

fn is_sparse(git_dir: &Utf8Path) -> bool {
    git_dir.join("info/sparse-checkout").exists()
}

/// The kind that a sparse checkout or its repository is named after. Its files
/// may be too few to tell.
pub(crate) fn kind_by_name(dir: &Utf8Path) -> Option<Kind> {
    let links = Links::of(dir).filter(|links| is_sparse(&links.git_dir))?;
    let named = |dir: &Utf8Path| Kind::of_name(dir.file_name()?);
    let common_dir = &links.common_dir;
    let clone = || common_dir.parent().filter(|_| common_dir.ends_with(".git"));
    named(dir).or_else(|| {
        named(
            Bare::place_of(common_dir)
                .or_else(clone)
                .unwrap_or(common_dir),
        )
    })
}

impl Worktree {
    /// Refuses with [`Error::Sparse`] if a sparse checkout leaves out one of `paths`, or
    /// its `lib`. They are relative, and one that the commit does not have is not missed.
    /// Starts no process unless the checkout is sparse.
    pub fn require_checked_out(&self, paths: &[&str], env: &Environment) -> Result<()> {
        if !is_sparse(&self.git_dir) {
            return Ok(());
        }
        let mut missing = Vec::new();
        for &path in paths {
            // A directory is also there as the mere parent of one that was asked for.
            let probes = [path.into(), format!("{path}/lib")];
            let Some(absent) = probes.iter().find(|it| !self.path.join(it).exists()) else {
                continue;
            };
            let list = ["--literal-pathspecs", "ls-files", "-tz", "--", absent];
            // A directory that was only deleted has no such mark.
            if self.run_git(&list, env)?.starts_with('S') {
                missing.push(path.into());
            }
        }
        let path = self.path.clone();
        match missing.is_empty() {
            true => Ok(()),
            false => Err(Error::Sparse { path, missing }),
        }
    }
}

//! A worktree's nested submodules.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::git::Git;
use crate::{Result, Worktree, gitmodules};

impl Worktree {
    /// The nested submodules, at any depth, that are not checked out. The
    /// paths are relative to the worktree. Starts no process.
    pub fn missing_submodules(&self) -> Result<Vec<Utf8PathBuf>> {
        Ok(missing(&self.path))
    }

    /// Checks out the missing submodules, and leaves the others as they are.
    pub fn fill_submodules(&self, env: &Environment) -> Result<()> {
        self.require_sound()?;
        for path in missing(&self.path) {
            let update = ["submodule", "update", "--init", "--recursive", "--"];
            Git::new(&self.path, env).read(update.into_iter().chain([path.as_str()]))?;
        }
        Ok(())
    }
}

fn missing(checkout: &Utf8Path) -> Vec<Utf8PathBuf> {
    let mut paths = Vec::new();
    for module in gitmodules::read(checkout) {
        let dir = checkout.join(&module.path);
        // Git makes an empty directory for each submodule that the tree has.
        if dir.read_dir().is_ok_and(|mut dir| dir.next().is_none()) {
            paths.push(module.path);
        } else if !dir.is_symlink() {
            paths.extend(missing(&dir).iter().map(|inner| module.path.join(inner)));
        }
    }
    paths
}

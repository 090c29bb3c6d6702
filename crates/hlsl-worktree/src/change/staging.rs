//! Where clones and worktrees are made, unlisted, until they are whole. One
//! rename then puts each in its place, so the user never meets half of one.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{remove_tree, resolve_path};

use crate::bare::Bare;
use crate::links::{self, Links};
use crate::{Kind, Result, Workspace};

#[derive(Clone)]
pub(crate) struct Staging {
    root: Utf8PathBuf,
    dir: Utf8PathBuf,
}

impl Staging {
    pub(super) fn of(workspace: &Workspace) -> Self {
        Self {
            root: workspace.root().into(),
            dir: resolve_path(&workspace.state_dir().join("staging")),
        }
    }

    pub(super) fn path(&self, name: &str) -> Utf8PathBuf {
        self.dir.join(name)
    }

    /// Exists while every staged worktree is whole and due to be placed.
    pub(super) fn ready_mark(&self) -> Utf8PathBuf {
        self.dir.join(".ready")
    }

    /// Places the staged worktrees if they are ready, and discards the rest.
    pub(super) fn recover(&self) -> Result<()> {
        let ready = self.ready_mark().exists();
        for git_dir in self.registrations() {
            let Some(recorded) = links::back_link(&git_dir) else {
                continue;
            };
            let name = recorded.file_name().unwrap_or_default();
            let (staged, place) = (self.path(name), self.root.join(name));
            let holds = |dir| Links::of(dir).is_some_and(|links| links.git_dir == git_dir);
            if ready && holds(&staged) && !place.exists() {
                move_worktree(&git_dir, &staged, &place)?;
            } else if recorded.parent() == Some(&self.dir) {
                forget(&git_dir)?;
            }
        }
        Ok(remove_tree(&self.dir)?)
    }

    /// The records that staged worktrees may have. Only this workspace's own
    /// repositories count, since a copy's files lead to the original's.
    fn registrations(&self) -> Vec<Utf8PathBuf> {
        let checkouts = Kind::ALL.map(|kind| resolve_path(&self.root.join(kind.directory())));
        let repositories = checkouts.iter().filter_map(|checkout| Links::of(checkout));
        let own = repositories.filter(|links| links.mutual);
        let bare = Kind::ALL
            .into_iter()
            .filter_map(|kind| Bare::find(&self.root, kind));
        let common_dirs = own
            .map(|links| links.common_dir)
            .chain(bare.map(|it| it.git_dir));
        match self.dir.exists() {
            true => BTreeSet::from_iter(common_dirs)
                .iter()
                .flat_map(|dir| links::registrations(dir))
                .collect(),
            false => Vec::new(),
        }
    }
}

/// Moves a linked worktree. `git worktree move` refuses one with submodules.
pub(crate) fn move_worktree(git_dir: &Utf8Path, from: &Utf8Path, to: &Utf8Path) -> Result<()> {
    record_place(git_dir, to)?;
    if let Err(error) = hlsl_fs::rename(from, to) {
        record_place(git_dir, from)?;
        return Err(error.into());
    }
    Ok(())
}

/// Tells a linked worktree's git directory where the worktree is.
pub(crate) fn record_place(git_dir: &Utf8Path, worktree: &Utf8Path) -> Result<()> {
    let link = format!("{}/.git\n", hlsl_fs::with_slashes(worktree));
    Ok(hlsl_fs::replace(&git_dir.join("gitdir"), link)?)
}

/// Deletes a linked worktree's git directory, and no other's, as `git worktree
/// prune` would. It first leaves `worktrees/`, where git must not see half of it.
pub(crate) fn forget(git_dir: &Utf8Path) -> Result<()> {
    let aside = resolve_path(&git_dir.join("../../hd-removed"));
    remove_tree(&aside)?;
    hlsl_fs::rename(git_dir, &aside)?;
    Ok(remove_tree(&aside)?)
}

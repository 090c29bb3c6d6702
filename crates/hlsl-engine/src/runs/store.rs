//! The workspace's recorded runs, which follow their worktrees.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_triage::{History, Locator, Owner, Run, Setup, Store};
use hlsl_worktree::{Workspace, Worktree};

use crate::Result;
use crate::context::Context;

#[derive(Debug)]
struct Worktrees(Workspace);

impl Locator for Worktrees {
    fn birth(&self, worktree: &Utf8Path) -> Option<String> {
        self.0.at(worktree)?.birth()
    }

    fn locate(
        &self,
        was_at: &Utf8Path,
        identity: &str,
        birth: Option<&str>,
    ) -> Option<Utf8PathBuf> {
        Some(self.0.follow(was_at, identity, birth, None)?.path().into())
    }
}

pub(crate) fn store(workspace: &Workspace) -> Store {
    Store::new(workspace.state_dir().join("runs"), workspace.root())
        .with_locator(Worktrees(workspace.clone()))
}

pub(super) fn owner(worktree: &Worktree) -> Owner {
    Owner::new(worktree.path(), worktree.identity().as_deref())
}

/// What to call the worktree that a run or a name belongs to.
pub(super) fn owner_name(owner: &Owner) -> &str {
    owner.worktree().file_name().unwrap_or_default()
}

pub(crate) fn history(ctx: &Context, worktree: &Worktree) -> Result<History> {
    let history =
        store(ctx.workspace()?).history(worktree.path(), worktree.identity().as_deref())?;
    for problem in history.problems() {
        let name = worktree.name();
        ctx.warn(format!(
            "passing over what may be the latest run of {name}: {problem}"
        ));
    }
    Ok(history)
}

/// The features of `suite` under `setup`, by its own word or that of a like run.
pub(crate) fn features_in<'a>(
    runs: &'a [Run],
    setup: &'a Setup,
    suite: &str,
) -> Option<&'a BTreeSet<String>> {
    let alike = runs
        .iter()
        .map(Run::setup)
        .filter(|it| it.has_features_of(setup));
    [setup]
        .into_iter()
        .chain(alike)
        .find_map(|it| it.features.get(suite))
}

//! Mends git's links after a workspace or a worktree was moved or copied.

use camino::Utf8Path;

use super::staging::record_place;
use super::writer::GitWriter;
use crate::links::Links;
use crate::{Breakage, Effect, Error, Plan, Result, Workspace, gitmodules};

impl Workspace {
    /// Plans to relink each moved or copied worktree to this workspace's
    /// repository, and to forget each deleted one that holds no commits of its
    /// own. The original of a copy is not touched.
    pub fn plan_repair(&self) -> Result<Plan> {
        let mut plan = Plan::default();
        for worktree in self.worktrees() {
            let (path, git_dir) = (worktree.path.clone(), worktree.git_dir.clone());
            match &worktree.breakage {
                None => {}
                Some(Breakage::Relocated) => plan
                    .step(format!("relink {}", worktree.name), move |writer| {
                        relink_submodules(writer, &path, &git_dir)?;
                        record_place(&git_dir, &path)?;
                        point(&path, &git_dir)
                    })
                    .reports(&worktree.path, Effect::Repaired),
                Some(Breakage::Deleted) => match self.plan_forgetting(&mut plan, worktree) {
                    Err(refusal @ (Error::WouldLose { .. } | Error::Borrowed { .. })) => {
                        plan.leave(&path, refusal.to_string());
                    }
                    planned => planned?,
                },
                Some(breakage) => plan.leave(&path, breakage.to_string()),
            }
        }
        Ok(plan)
    }
}

/// `git submodule` keeps a submodule's git directory inside its parent's.
fn relink_submodules(writer: &GitWriter, checkout: &Utf8Path, git_dir: &Utf8Path) -> Result<()> {
    for module in gitmodules::read(checkout) {
        let dir = checkout.join(&module.path);
        let own = git_dir.join("modules").join(&module.name);
        if !dir.join(".git").is_file() || !own.is_dir() {
            continue;
        }
        if !Links::of(&dir).is_some_and(|links| links.mutual && links.git_dir == own) {
            let back = pathdiff::diff_utf8_paths(&dir, &own).unwrap_or(dir.clone());
            let config = ["--git-dir=.", "--work-tree=.", "config", "core.worktree"];
            writer.change(&own, &[&config[..], &[back.as_str()]].concat())?;
            point(
                &dir,
                &pathdiff::diff_utf8_paths(&own, &dir).unwrap_or(own.clone()),
            )?;
        }
        relink_submodules(writer, &dir, &own)?;
    }
    Ok(())
}

fn point(checkout: &Utf8Path, git_dir: &Utf8Path) -> Result<()> {
    let link = format!("gitdir: {git_dir}\n");
    Ok(hlsl_fs::replace(&checkout.join(".git"), link)?)
}

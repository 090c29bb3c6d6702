//! Removes worktrees, and keeps their branches.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Access, Lock, remove_tree};

use super::repo_lock;
use super::staging::forget;
use super::writer::GitWriter;
use crate::{Breakage, Effect, Error, Plan, Result, Spec, Work, Workspace, Worktree, spec};

/// What [`Workspace::plan_remove`] needs to know beyond git.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RemoveOptions {
    /// Removes them whatever work they hold, after any running build has ended.
    pub force: bool,
    /// Files that the caller made, whose loss is none. The paths are absolute.
    pub generated: Vec<Utf8PathBuf>,
    /// Pairs of a worktree's path and a build directory outside it that uses
    /// it. Those inside it are known already.
    pub users: Vec<(Utf8PathBuf, Utf8PathBuf)>,
}

/// Lock files, each with the worktree that it guards.
type BuildLocks = BTreeMap<Utf8PathBuf, Worktree>;

impl Workspace {
    /// The worktree that `spec` names in each repository that has one, broken
    /// or not. A path or a directory name stands for one worktree alone.
    pub fn find_each(&self, spec: &Spec, cwd: &Utf8Path) -> Result<Vec<Worktree>> {
        let matches = self.matches_in_each(spec, cwd);
        let mut repositories = matches.chunk_by(|left, right| left.kind == right.kind);
        match repositories.find(|same| same.len() > 1) {
            Some(several) => Err(spec::ambiguous(spec, several)),
            None if matches.is_empty() => Err(self.no_match(spec, None)),
            None => Ok(matches),
        }
    }

    /// Plans to remove linked worktrees with all that is in them. Unless
    /// forced, it refuses with [`Error::WouldLose`] if any holds work.
    /// Forced or not, it refuses with [`Error::Borrowed`] to break another checkout.
    pub fn plan_remove(&self, worktrees: &[Worktree], options: &RemoveOptions) -> Result<Plan> {
        let mut plan = Plan::default();
        let is_main = |worktree: &&Worktree| worktree.is_root || !worktree.is_linked();
        let (kept, doomed): (Vec<_>, Vec<_>) = worktrees.iter().partition(is_main);
        for main in kept {
            if doomed.is_empty() {
                main.require_sound()?;
                let path = main.path.clone();
                return Err(Error::NotLinked { path });
            }
            plan.leave(&main.path, "it holds its repository's branches");
        }
        let mut build_locks = BuildLocks::new();
        let mut losses = Vec::new();
        for &worktree in &doomed {
            self.require_removable(worktree)?;
            losses.extend(self.guard().worktree(worktree, options)?);
            let files = self.build_locks(worktree, options);
            if !options.force {
                let busy = files.iter().find(|file| Lock::is_held(file));
                losses.extend(busy.map(|file| worktree.loss(Work::Build(Lock::holders(file)))));
            }
            build_locks.extend(files.into_iter().map(|file| (file, worktree.clone())));
        }
        if !losses.is_empty() {
            return Err(Error::WouldLose { losses });
        }
        let force = options.force;
        plan.step("lock the build directories", move |writer| {
            lock_all(writer, &build_locks, force)
        });
        for worktree in doomed {
            let branch = worktree.branch.clone();
            plan.affected.push(worktree.clone());
            let doomed = worktree.clone();
            plan.step(format!("remove {}", worktree.name), move |_| {
                doomed.delete()
            })
            .long()
            .reports(&worktree.path, Effect::Removed { branch });
        }
        Ok(plan)
    }

    /// Plans to drop the record of a worktree whose directory is gone.
    pub(crate) fn plan_forgetting(&self, plan: &mut Plan, worktree: &Worktree) -> Result<()> {
        let losses = self.guard().worktree(worktree, &RemoveOptions::default())?;
        if !losses.is_empty() {
            return Err(Error::WouldLose { losses });
        }
        let (gone, branch) = (worktree.clone(), worktree.branch.clone());
        let reason = format!("forget {}, whose directory is gone", worktree.name);
        plan.step(reason, move |_| gone.delete())
            .reports(&worktree.path, Effect::Removed { branch });
        Ok(())
    }

    fn require_removable(&self, worktree: &Worktree) -> Result<()> {
        let path = worktree.path.clone();
        if self.at(&path).is_none() {
            return Err(Error::NotListed { path });
        }
        if worktree.breakage == Some(Breakage::Deleted) {
            return Ok(());
        }
        worktree.require_sound()?;
        let others = self.worktrees().iter().map(Worktree::path);
        let mut others = others.chain([self.root()]);
        match others.find(|other| *other != path && other.starts_with(&path) && other.exists()) {
            Some(inner) => Err(Error::HoldsWorktree {
                inner: inner.into(),
                path,
            }),
            None => Ok(()),
        }
    }

    /// The lock files of every directory in a worktree that has ever been
    /// locked, of the usual build directories, and of its users.
    fn build_locks(&self, worktree: &Worktree, options: &RemoveOptions) -> Vec<Utf8PathBuf> {
        let prefix = format!("{}%", self.key(&worktree.path));
        let is_inside = |file: &Utf8PathBuf| {
            let name = file.file_name().unwrap_or_default();
            name.starts_with(&prefix) && file.is_file()
        };
        let known = self.state_dir().join("locks").read_dir_utf8();
        let known = known.into_iter().flatten().flatten();
        let known = known.map(|entry| entry.into_path()).filter(is_inside);
        let usual = ["build", "build-dist"].map(|name| worktree.path.join(name));
        let users = options
            .users
            .iter()
            .filter(|(used, _)| *used == worktree.path);
        let dirs = usual.iter().chain(users.map(|(_, dir)| dir));
        known.chain(dirs.map(|dir| self.lock_file(dir))).collect()
    }
}

impl Worktree {
    /// The record goes last. If we are killed before that, the worktree shows
    /// as deleted, and removing it again clears what is left.
    fn delete(&self) -> Result<()> {
        if self.breakage.is_none() || self.path.symlink_metadata().is_err() {
            remove_tree(&self.path)?;
        }
        forget(&self.git_dir)
    }
}

/// Takes every lock. While it waits for one it holds no other, so the order in
/// which builds take theirs does not matter.
fn lock_all(writer: &GitWriter, build_locks: &BuildLocks, wait: bool) -> Result<()> {
    const HOLDER: &str = "the removal of a worktree";
    'again: loop {
        let mut held = Vec::new();
        for (file, worktree) in build_locks {
            match Lock::try_acquire(file, Access::Exclusive, HOLDER)? {
                Some(lock) => held.push(lock),
                None if wait => {
                    drop(held);
                    repo_lock::wait_for(file, HOLDER, writer.observer)?;
                    continue 'again;
                }
                None => {
                    let losses = vec![worktree.loss(Work::Build(Lock::holders(file)))];
                    return Err(Error::WouldLose { losses });
                }
            }
        }
        writer.held.borrow_mut().extend(held);
        return Ok(());
    }
}

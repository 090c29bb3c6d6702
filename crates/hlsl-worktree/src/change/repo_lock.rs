use camino::Utf8Path;
use hlsl_fs::{Access, Lock};

use super::staging::Staging;
use super::submodules;
use super::writer::GitWriter;
use crate::{Error, Kind, Observer, Plan, Result, Workspace};

/// The sole right to change a workspace's repositories. It is taken before any
/// build directory's lock.
///
/// Plan from [`RepoLock::workspace`], so that the plan rests on what is there
/// after the wait.
pub struct RepoLock<'a> {
    workspace: Workspace,
    observer: &'a dyn Observer,
    // Fields drop in order, so that a waiter sees one lock free after the other.
    pub(crate) writer: GitWriter<'a>,
    _lock: Lock,
}

impl Workspace {
    /// Waits for other changes, then finishes or discards what a killed one
    /// left. `holder` is what others are told while they wait.
    pub fn lock_repositories<'a>(
        &'a self,
        holder: &str,
        observer: &'a dyn Observer,
    ) -> Result<RepoLock<'a>> {
        let locks = self.create_state_dir()?.join("locks");
        let mut lock = wait_for(&locks.join("repositories"), holder, observer)?;
        let writer = GitWriter::lock(&locks.join("repositories.git"), self.env(), observer)?;
        // A git that was filling submodules holds a lock of its repository's.
        let sound = Kind::ALL
            .into_iter()
            .filter_map(|kind| self.sound_root(kind).ok());
        let fills = sound.map(|checkout| submodules::lock_file(&checkout.common_dir));
        for file in fills.filter(|file| file.exists()) {
            GitWriter::lock(&file, self.env(), observer)?;
        }
        Staging::of(self).recover()?;
        lock.mark_recovered()?;
        Ok(RepoLock {
            workspace: Self::open(self.root(), self.env())?.with_cancel_token(self.cancel.clone()),
            observer,
            writer,
            _lock: lock,
        })
    }

    /// The former name of [`Self::lock_repositories`].
    #[deprecated = "use lock_repositories"]
    pub fn take_turn<'a>(
        &'a self,
        holder: &str,
        observer: &'a dyn Observer,
    ) -> Result<RepoLock<'a>> {
        self.lock_repositories(holder, observer)
    }
}

impl RepoLock<'_> {
    /// The workspace as it was when the lock was taken.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Runs a plan, and returns the workspace as it is afterwards.
    pub fn run(&self, plan: Plan) -> Result<Workspace> {
        let result = plan.run(&self.writer);
        let cleared = Staging::of(&self.workspace).recover();
        // Ctrl-C reaches git too, which may fail before we notice the signal.
        if result.is_err() && self.observer.is_interrupted() {
            return Err(Error::Interrupted);
        }
        result.and(cleared)?;
        let after = Workspace::open(self.workspace.root(), self.workspace.env())?;
        after.create_state_dir()?;
        Ok(after.with_cancel_token(self.workspace.cancel.clone()))
    }
}

/// Takes a lock alone, giving up at an interrupt.
pub(crate) fn wait_for(file: &Utf8Path, holder: &str, observer: &dyn Observer) -> Result<Lock> {
    let on_wait = |holders: &[String]| observer.waiting(holders);
    let is_cancelled = || observer.is_interrupted();
    Ok(Lock::wait(
        file,
        Access::Exclusive,
        holder,
        on_wait,
        is_cancelled,
    )?)
}

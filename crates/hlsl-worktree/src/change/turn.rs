use camino::Utf8Path;
use hlsl_fs::{Access, Lock};

use super::session::{Session, pause};
use super::staging::Staging;
use crate::{Error, Kind, Observer, Plan, Result, Workspace, submodules};

/// The sole right to change a workspace's repositories. It is taken before any
/// build directory's lock.
///
/// Plan from [`Turn::workspace`], so that the plan rests on what is there
/// after the wait.
pub struct Turn<'a> {
    workspace: Workspace,
    observer: &'a dyn Observer,
    // Fields drop in order, so that a waiter sees one lock free after the other.
    pub(crate) session: Session<'a>,
    _lock: Lock,
}

impl Workspace {
    /// Waits for other changes, then finishes or discards what a killed one
    /// left. `holder` is what others are told while they wait.
    pub fn take_turn<'a>(&'a self, holder: &str, observer: &'a dyn Observer) -> Result<Turn<'a>> {
        let locks = self.create_state_dir()?.join("locks");
        let mut lock = wait_for(&locks.join("repositories"), holder, observer)?;
        let session = Session::begin(&locks.join("repositories.git"), self.env(), observer)?;
        // A git that was filling submodules holds a lock of its repository's.
        let sound = Kind::ALL
            .into_iter()
            .filter_map(|kind| self.sound_root(kind).ok());
        let fills = sound.map(|checkout| submodules::lock_file(&checkout.common_dir));
        for file in fills.filter(|file| file.exists()) {
            Session::begin(&file, self.env(), observer)?;
        }
        Staging::of(self).recover()?;
        lock.mark_recovered()?;
        Ok(Turn {
            workspace: Self::open(self.root(), self.env())?,
            observer,
            session,
            _lock: lock,
        })
    }
}

impl Turn<'_> {
    /// The workspace as it was when the turn began.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Runs a plan, and returns the workspace as it is afterwards.
    pub fn run(&self, plan: Plan) -> Result<Workspace> {
        let result = plan.run(&self.session);
        let cleared = Staging::of(&self.workspace).recover();
        // Ctrl-C reaches git too, which may fail before we notice the signal.
        if result.is_err() && self.observer.is_interrupted() {
            return Err(Error::Interrupted);
        }
        result.and(cleared)?;
        let after = Workspace::open(self.workspace.root(), self.workspace.env())?;
        after.create_state_dir()?;
        Ok(after)
    }
}

/// Takes a lock alone, giving up at an interrupt.
pub(crate) fn wait_for(file: &Utf8Path, holder: &str, observer: &dyn Observer) -> Result<Lock> {
    let mut announced = false;
    loop {
        if let Some(lock) = Lock::try_acquire(file, Access::Exclusive, holder)? {
            return Ok(lock);
        }
        if !std::mem::replace(&mut announced, true) {
            observer.waiting(&Lock::holders(file));
        }
        pause(observer)?;
    }
}

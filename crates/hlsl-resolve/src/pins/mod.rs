mod files;
mod mask;

use std::collections::BTreeMap;
use std::time::SystemTime;

use hlsl_fs::{Access, Lock};
use hlsl_worktree::{Workspace, Worktree};
use serde::{Deserialize, Serialize};

use crate::{Key, Pin, Result};

/// One pin to record, or to forget.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PinChange {
    pub(crate) key: Key,
    pub(crate) pin: Option<Pin>,
    /// The worktree that the pin names. Its identity is made only when the
    /// change is applied, since planning writes nothing.
    pub(crate) worktree: Option<Worktree>,
}

impl PinChange {
    /// The change that forgets a pin.
    pub fn forget(key: Key) -> Self {
        Self {
            key,
            pin: None,
            worktree: None,
        }
    }

    /// Which pin changes.
    pub fn key(&self) -> Key {
        self.key
    }

    /// Its new value, or `None` when it is forgotten.
    pub fn pin(&self) -> Option<&Pin> {
        self.pin.as_ref()
    }
}

/// The pins of one worktree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pins {
    identity: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    birth: Option<String>,
    pins: BTreeMap<Key, Pin>,
    /// When their file was written. A path with no identity means what was there then.
    #[serde(skip)]
    written: Option<SystemTime>,
}

impl Pins {
    /// Reads a worktree's pins. Until it has its own, those are the ones that
    /// the `mask` tasks left. They follow it when it moves, and a pin follows
    /// the worktree that it names. Pins of another worktree that had the same
    /// path do not count.
    pub fn load(workspace: &Workspace, worktree: &Worktree) -> Result<Self> {
        let stored = Self::stored(workspace, worktree)?;
        let followed = |&key: &Key| Some((key, stored.followed(workspace, key)?));
        Ok(Self {
            pins: stored.pins.keys().filter_map(followed).collect(),
            written: None,
            ..stored
        })
    }

    /// As [`Self::load`], with the paths that were stored.
    pub(crate) fn stored(workspace: &Workspace, worktree: &Worktree) -> Result<Self> {
        match files::read(workspace, worktree)? {
            Some(own) => Ok(own),
            None => mask::read(workspace, worktree),
        }
    }

    /// One stored pin, with the path that it means now.
    pub(crate) fn followed(&self, workspace: &Workspace, key: Key) -> Option<Pin> {
        let pin = self.get(key)?;
        Some(match self.written.zip(pin.bare_path(workspace)) {
            Some((when, path)) => Pin::followed_since(workspace, key, &path, when),
            None => pin.followed(workspace),
        })
    }

    /// Whether these are not hd's own, which always carry an identity.
    pub(crate) fn are_inherited(&self) -> bool {
        self.identity.is_none()
    }

    /// One pin.
    pub fn get(&self, key: Key) -> Option<&Pin> {
        self.pins.get(&key)
    }

    /// Every pin, in the order of [`Key::ALL`].
    pub fn iter(&self) -> impl Iterator<Item = (Key, &Pin)> {
        self.pins.iter().map(|(&key, pin)| (key, pin))
    }

    /// Applies changes to what is stored now, so that concurrent callers lose
    /// nothing of each other's.
    pub fn update(workspace: &Workspace, worktree: &Worktree, changes: &[PinChange]) -> Result<()> {
        let _lock = lock(workspace)?;
        let mut stored = Self::load(workspace, worktree)?;
        for change in changes {
            let Some(mut pin) = change.pin.clone() else {
                stored.pins.remove(&change.key);
                continue;
            };
            if let Some(named) = &change.worktree {
                named.ensure_identity()?;
                pin = Pin::worktree(workspace, named);
            }
            stored.pins.insert(change.key, pin);
        }
        stored.save(workspace, worktree)
    }

    /// Forgets every pin, also those of a damaged file. An empty record stays,
    /// so that the `mask` tasks' pins do not come back.
    pub fn clear(workspace: &Workspace, worktree: &Worktree) -> Result<()> {
        let _lock = lock(workspace)?;
        Self::default().save(workspace, worktree)
    }

    /// Deletes the record of a worktree that has been removed.
    pub fn delete(workspace: &Workspace, worktree: &Worktree) -> Result<()> {
        let _lock = lock(workspace)?;
        files::delete(workspace, worktree)
    }

    fn save(mut self, workspace: &Workspace, worktree: &Worktree) -> Result<()> {
        self.identity = Some(worktree.ensure_identity()?);
        self.birth = worktree.birth();
        for (&key, pin) in &mut self.pins {
            pin.tie(workspace, key);
        }
        files::write(workspace, worktree, &self)
    }
}

/// One for all worktrees, since one may have to set another's file aside.
fn lock(workspace: &Workspace) -> Result<Lock> {
    let path = workspace.create_state_dir()?.join("locks/all.pins");
    Ok(Lock::acquire(&path, Access::Exclusive, "pins", |_| ())?)
}

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use hlsl_fs::{Access, Lock};
use hlsl_worktree::{Workspace, Worktree};
use serde::{Deserialize, Serialize};

use crate::{Error, Key, Pin, Result, mask_pins};

const FORMAT: u32 = 1;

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
    pins: BTreeMap<Key, Pin>,
}

impl Pins {
    /// Reads a worktree's pins. Until it has its own, those are the ones that
    /// the `mask` tasks left. Pins of an earlier worktree of the same name do
    /// not count.
    pub fn load(workspace: &Workspace, worktree: &Worktree) -> Result<Self> {
        match hlsl_fs::read_state::<Self>(&file(workspace, worktree, "json"), FORMAT)? {
            Some(own) if own.identity == worktree.identity() => Ok(own),
            _ => Ok(Self {
                identity: None,
                pins: mask_pins::read(&file(workspace, worktree, "env"), workspace, worktree)?,
            }),
        }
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
        let _lock = lock(workspace, worktree)?;
        let mut stored = Self::load(workspace, worktree)?;
        for change in changes {
            let Some(mut pin) = change.pin.clone() else {
                stored.pins.remove(&change.key);
                continue;
            };
            if let (Pin::Path { identity, .. }, Some(named)) = (&mut pin, &change.worktree) {
                *identity = Some(named.ensure_identity()?);
            }
            stored.pins.insert(change.key, pin);
        }
        stored.save(workspace, worktree)
    }

    /// Forgets every pin, also those of a damaged file. An empty record stays,
    /// so that the `mask` tasks' pins do not come back.
    pub fn clear(workspace: &Workspace, worktree: &Worktree) -> Result<()> {
        let _lock = lock(workspace, worktree)?;
        Self::default().save(workspace, worktree)
    }

    /// Deletes the record of a worktree that has been removed.
    pub fn delete(workspace: &Workspace, worktree: &Worktree) -> Result<()> {
        let path = file(workspace, worktree, "json");
        let _lock = lock(workspace, worktree)?;
        if path.exists() {
            fs_err::remove_file(path).map_err(hlsl_fs::Error::from)?;
        }
        Ok(())
    }

    fn save(mut self, workspace: &Workspace, worktree: &Worktree) -> Result<()> {
        self.identity = Some(worktree.ensure_identity()?);
        hlsl_fs::write_state(&file(workspace, worktree, "json"), FORMAT, &self).map_err(Error::from)
    }
}

fn file(workspace: &Workspace, worktree: &Worktree, extension: &str) -> Utf8PathBuf {
    let key = workspace.key(worktree.path());
    workspace
        .state_dir()
        .join(format!("pins/{key}.{extension}"))
}

fn lock(workspace: &Workspace, worktree: &Worktree) -> Result<Lock> {
    workspace.create_state_dir()?;
    let path = workspace.lock_file(worktree.path()).with_extension("pins");
    Ok(Lock::acquire(&path, Access::Exclusive, "pins", |_| ())?)
}

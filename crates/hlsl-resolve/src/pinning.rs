//! Turns what a user typed into pins.

use hlsl_worktree::{Kind, Worktree};

use crate::dependency::PREBUILT_WORDS;
use crate::resolver::{Named, Rank};
use crate::{Error, Key, Mode, Pin, PinChange, Pins, Provider, Resolver, Result, Source};

impl Resolver<'_> {
    /// The changes that would pin the flags on `target`. A flag that is pinned
    /// already needs none.
    pub fn pin_flags(&self, target: &Worktree) -> Result<Vec<PinChange>> {
        self.pin_from(target, Rank::Flag)
    }

    /// As [`Self::pin_flags`], for the environment's variables too.
    pub fn pin_flags_and_variables(&self, target: &Worktree) -> Result<Vec<PinChange>> {
        self.pin_from(target, Rank::Env)
    }

    /// Why each of a worktree's pins that no longer resolves does not.
    pub fn broken_pins(&self, worktree: &Worktree, pins: &Pins) -> Vec<(Key, Error)> {
        let problem = |(key, pin): (Key, &Pin)| {
            let named = Named {
                key,
                pin: pin.clone(),
                rank: Rank::Pin,
                owner: worktree.path().into(),
            };
            let error = match key.kind() {
                Some(kind) => self.look_up(kind, &named).err(),
                None => (pin.check_surroundings(self.workspace))
                    .and_then(|()| key.check(&pin.to_string(), Source::Pin))
                    .err()
                    .map(|cause| named.unresolved(cause)),
            };
            Some((key, error?))
        };
        pins.iter().filter_map(problem).collect()
    }

    fn pin_from(&self, target: &Worktree, lowest: Rank) -> Result<Vec<PinChange>> {
        let mut changes = Vec::new();
        let typed = Key::ALL.iter().filter(|key| {
            self.flags.contains_key(key)
                || (lowest == Rank::Env && self.variables.contains_key(key))
        });
        for &key in typed.filter(|key| key.applies_to(target.kind())) {
            let named = match key {
                Key::DistPrefix => self.deciding_prefix(target)?,
                _ => self.named(target, key)?,
            };
            if let Some(named) = named {
                changes.push(self.change_for(target, &named)?);
            }
        }
        if changes.is_empty() {
            return Ok(changes);
        }
        // Once pinned, the LLVM would tie with the prefix that it has just beaten.
        if changes.iter().any(|change| change.key == Key::Llvm)
            && self.deciding_prefix(target)?.is_none()
        {
            changes.push(PinChange::forget(Key::DistPrefix));
        }
        if target.kind() == Kind::Offload && self.mode(target)?.value == Mode::Integrated {
            changes.retain(|change| change.key != Key::BuildDir);
        }
        let stored = Pins::load(self.workspace, target)?;
        changes.retain(|change| {
            stored.get(change.key) != change.pin.as_ref() || lacks_identity(change)
        });
        Ok(changes)
    }

    fn change_for(&self, target: &Worktree, named: &Named) -> Result<PinChange> {
        let text = named.pin.to_string();
        let mut worktree = None;
        let pin = match (named.key, named.key.kind()) {
            (_, Some(kind)) => match self.look_up(kind, named)? {
                // Looked up afresh each time, since a Nix store path changes.
                Provider::Directory(_) if PREBUILT_WORDS.contains(&text.as_str()) => {
                    Pin::Text(PREBUILT_WORDS[0].into())
                }
                Provider::Directory(dir) => Pin::directory(self.workspace, &dir),
                system @ Provider::System(_) => Pin::Text(system.to_string()),
                Provider::Worktree(found) => {
                    let pin = Pin::worktree(self.workspace, &found);
                    worktree = Some(found);
                    pin
                }
            },
            (Key::BuildDir, _) => {
                let dir = self.build_dir(target)?.value;
                match dir.strip_prefix(target.path()) {
                    Ok(inside) => Pin::Text(inside.to_string()),
                    Err(_) => Pin::directory(self.workspace, &dir),
                }
            }
            (Key::DistPrefix, _) => Pin::directory(self.workspace, &self.directory(target, named)?),
            (key, _) => Pin::Text(key.check(&text, named.source())?),
        };
        Ok(PinChange {
            key: named.key,
            pin: Some(pin),
            worktree,
        })
    }
}

fn lacks_identity(change: &PinChange) -> bool {
    change.worktree.is_some() && matches!(change.pin, Some(Pin::Path { identity: None, .. }))
}

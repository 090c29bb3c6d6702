//! Pinning choices on a worktree, and forgetting them.

use std::collections::BTreeMap;

use hlsl_resolve::{Key, PinChange, Pins, Provider};
use hlsl_worktree::{Kind, Workspace, Worktree};

use crate::context::Context;
use crate::executor::Executor;
use crate::project::SystemLlvm;
use crate::{Engine, Error, Plan, Result, Target, check};

/// A worktree's pins.
#[derive(Debug)]
#[non_exhaustive]
pub struct PinList {
    /// The worktree.
    pub worktree: Worktree,
    /// Each pin, with absolute paths.
    pub pins: BTreeMap<Key, String>,
}

impl Engine {
    /// Pins the target's choices, and those that variables make.
    pub fn plan_link(&self, request: &Target) -> Result<Plan<PinList>> {
        let ctx = Context::of(self);
        let (resolver, target) = check::target(&ctx, request)?;
        let is_set = |key: &Key| ctx.env.get(&key.variable()).is_some();
        if request.choices.is_empty() && !Key::ALL.iter().any(is_set) {
            return Err(Error::NothingToPin);
        }
        let changes = resolver.pin_flags_and_variables(&target)?;
        // The resolver knows nothing of installations, so this name is checked here.
        if changes.iter().any(|change| change.key() == Key::Llvm)
            && let Some(llvm) = resolver.dependency(&target, Kind::Llvm)?
            && let Provider::System(which) = llvm.value
        {
            SystemLlvm::find(&ctx, which.as_deref())?;
        }
        Ok(Plan::open_ended(ctx, move |executor| {
            executor.pin(&target, &changes)?;
            pins_afterwards(executor, &target)
        }))
    }

    /// Forgets the pins of the worktree `spec` that `keys` name, or with none all.
    pub fn plan_unlink(&self, spec: Option<&str>, keys: &[Key]) -> Result<Plan<PinList>> {
        let (ctx, keys) = (Context::of(self), keys.to_vec());
        let target = ctx.find(spec)?;
        Ok(Plan::open_ended(ctx, move |executor| {
            let (workspace, name) = (executor.ctx.workspace()?, target.name());
            if keys.is_empty() {
                let clear = || Ok(Pins::clear(workspace, &target)?);
                executor.step(format!("forget every pin of {name}"), clear)?;
            } else {
                let (pins, mut changes) = (Pins::load(workspace, &target)?, Vec::new());
                for &key in &keys {
                    match pins.get(key) {
                        Some(_) => changes.push(PinChange::forget(key)),
                        None => executor.ctx.note(format!("{name} has no {key} pin")),
                    }
                }
                executor.pin(&target, &changes)?;
            }
            pins_afterwards(executor, &target)
        }))
    }
}

fn pins_afterwards(executor: &Executor, worktree: &Worktree) -> Result<Option<PinList>> {
    if executor.is_preview() {
        return Ok(None);
    }
    let workspace = executor.ctx.workspace()?;
    let pins = absolute(workspace, &Pins::load(workspace, worktree)?);
    let worktree = worktree.clone();
    Ok(Some(PinList { worktree, pins }))
}

pub(crate) fn absolute(workspace: &Workspace, pins: &Pins) -> BTreeMap<Key, String> {
    BTreeMap::from_iter(pins.iter().map(|(key, pin)| (key, pin.absolute(workspace))))
}

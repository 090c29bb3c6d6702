//! Which runs there are, and which are kept.

use hlsl_triage::{Listing, Store};

use super::lookup::{RunReport, store};
use crate::context::Context;
use crate::{Engine, Error, Plan, Result};

impl Engine {
    /// The recorded runs: all, or those of the worktree `spec`.
    pub fn runs(&self, spec: Option<&str>) -> Result<Listing> {
        let ctx = Context::of(self);
        let mut listing = store(ctx.workspace()?).list()?;
        if spec.is_some() {
            let worktree = ctx.find(spec)?;
            let identity = worktree.identity();
            (listing.runs).retain(|run| run.was_made_in(worktree.path(), identity.as_deref()));
        }
        Ok(listing)
    }

    /// Names `run`, or else the latest of the worktree `spec`, which keeps it.
    /// Gives its id.
    pub fn plan_name_run(
        &self,
        name: &str,
        run: Option<&str>,
        spec: Option<&str>,
    ) -> Result<Plan<u64>> {
        let (ctx, name) = (Context::of(self), name.to_owned());
        Store::check_name(&name)?;
        let found = match run {
            Some(word) => RunReport::look_up(&ctx, word)?,
            None => RunReport::latest(&ctx, spec)?,
        };
        let id = found.run.ok_or(Error::NotRecorded(found.label))?.id();
        Ok(Plan::new(ctx, move |executor| {
            executor.step(format!("name run {id} {name}"), || {
                give_name(executor.ctx, &name, id)
            })?;
            Ok(id)
        }))
    }

    /// Takes a name away, so that its run ages out.
    pub fn plan_forget_name(&self, name: &str) -> Result<Plan<()>> {
        let (ctx, name) = (Context::of(self), name.to_owned());
        let runs = store(ctx.workspace()?);
        if let Err(unknown @ hlsl_triage::Error::NoSuchName { .. }) = runs.named(&name) {
            return Err(unknown.into());
        }
        Ok(Plan::new(ctx, move |executor| {
            executor.step(format!("forget the name {name}"), || {
                Ok(runs.forget_name(&name)?)
            })
        }))
    }
}

pub(crate) fn give_name(ctx: &Context, name: &str, id: u64) -> Result<()> {
    let previous = store(ctx.workspace()?).set_name(name, id)?;
    if let Some(previous) = previous.filter(|&it| it != id) {
        ctx.note(format!(
            "the name {name} moves from run {previous} to run {id}"
        ));
    }
    Ok(())
}

/// Call it last: until then the runs that go may still be read.
pub(crate) fn prune(ctx: &Context) {
    if let Ok(Err(error)) = ctx.workspace().map(|workspace| store(workspace).prune()) {
        ctx.warn(format!("old runs are not being removed: {error}"));
    }
}

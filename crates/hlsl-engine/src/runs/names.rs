//! Which runs there are, and which are kept.

use hlsl_triage::{Listing, Owner, Store};

use super::lookup::RunReport;
use super::store::{owner, owner_name, store};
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

    /// Names `run`, or else the latest of the worktree `spec`, which keeps it. The
    /// name belongs to that worktree; outside any, to the run's own. Gives its id.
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
        let run = found.run.ok_or(Error::NotRecorded(found.label))?;
        let here = ctx.find_if_any(spec)?;
        Ok(Plan::new(ctx, move |executor| {
            executor.step(format!("name run {} {name}", run.id()), || {
                here.iter()
                    .try_for_each(|it| it.ensure_identity().map(drop))?;
                let whose = here.as_ref().map_or(run.owner().clone(), owner);
                give_name(executor.ctx, &whose, &name, run.id())
            })?;
            Ok(run.id())
        }))
    }

    /// Takes a name away from the worktree `spec`, so that its run ages out. A
    /// name that it lacks goes too, unless several other worktrees have it.
    pub fn plan_forget_name(&self, name: &str, spec: Option<&str>) -> Result<Plan<()>> {
        let (ctx, name) = (Context::of(self), name.to_owned());
        let (runs, here) = (store(ctx.workspace()?), ctx.find_if_any(spec)?);
        let mut owners = match runs.namings(&name) {
            Err(unknown @ hlsl_triage::Error::NoSuchName { .. }) => return Err(unknown.into()),
            // This is also how a damaged name is removed.
            namings => Vec::from_iter(namings.into_iter().flatten().map(|it| it.owner)),
        };
        let own = here.as_ref().map(owner).filter(|it| owners.contains(it));
        owners.retain(|it| it.worktree().exists());
        if own.is_none() && owners.len() > usize::from(spec.is_none()) {
            let names = owners.iter().map(|it| owner_name(it).into());
            return Err(Error::NameOfOthers(name, names.collect()));
        }
        Ok(Plan::new(ctx, move |executor| {
            executor.step(format!("forget the name {name}"), || match &own {
                Some(own) => Ok(runs.forget_name_in(own, &name).map(drop)?),
                None => Ok(runs.forget_name(&name)?),
            })
        }))
    }
}

pub(crate) fn give_name(ctx: &Context, owner: &Owner, name: &str, id: u64) -> Result<()> {
    let previous = store(ctx.workspace()?).set_name_in(owner, name, id)?;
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

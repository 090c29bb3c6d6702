//! What a word for a run means.

use hlsl_triage::Error::{NoSuchName, NoSuchRun};
use hlsl_triage::{Report, Run, RunState, Setup, Store};
use hlsl_worktree::Error::NoMatch;
use hlsl_worktree::{Spec, Worktree};

use super::store::{history, owner, owner_name, store};
use crate::context::Context;
use crate::{Error, Result};

/// The results of a recorded run, or of a lit report from elsewhere.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunReport {
    /// What to call it, in a heading.
    pub label: String,
    /// The record; `None` for a report from elsewhere.
    pub run: Option<Run>,
    /// Each test's result.
    pub report: Report,
}

impl RunReport {
    /// How it was made, if it was recorded.
    pub fn setup(&self) -> Option<&Setup> {
        self.run.as_ref().map(Run::setup)
    }

    /// Tries `word` as an id, a name, a file and a worktree, in that order.
    pub(crate) fn look_up(ctx: &Context, word: &str) -> Result<Self> {
        Self::look_up_from(ctx, word, ctx.find(None).ok().as_ref())
    }

    /// The same, where a name is first looked for among those of `here`.
    pub(crate) fn look_up_from(ctx: &Context, word: &str, here: Option<&Worktree>) -> Result<Self> {
        let file = ctx.cwd.join(word);
        // Not `is_file`, so that a pipe will do.
        let is_report = file.exists() && !file.is_dir();
        let read_report = || {
            let (label, report) = (word.into(), Report::read(&file)?);
            Ok(Self {
                label,
                run: None,
                report,
            })
        };
        let workspace = match ctx.workspace_if_any()? {
            Some(workspace) => workspace,
            None if is_report => return read_report(),
            None => return Err(Error::NoSuchReport(word.into())),
        };
        let runs = store(workspace);
        let unrecorded =
            match (word.parse()).map_or_else(|_| named(&runs, word, here), |id| runs.run(id)) {
                Ok(run) if word == run.id().to_string() => return Self::of_run(ctx, run, None),
                Ok(run) if here.is_some_and(|here| *run.owner() == owner(here)) => {
                    return Self::of_run(ctx, run, Some(word));
                }
                Ok(run) => {
                    let whose = owner_name(run.owner()).to_owned();
                    let mut found = Self::of_run(ctx, run, Some(word))?;
                    found.label += &format!(" of {whose}");
                    return Ok(found);
                }
                Err(NoSuchRun { .. } | NoSuchName { .. }) if is_report => return read_report(),
                Err(error @ (NoSuchRun { .. } | NoSuchName { .. })) => error,
                Err(error) => return Err(error.into()),
            };
        match (workspace.find_any(&Spec::new(word), &ctx.cwd), unrecorded) {
            (Ok(worktree), _) => Self::of_run(ctx, latest(ctx, &worktree)?, Some(word)),
            (Err(NoMatch { near: specs, .. }), NoSuchName { near, .. }) => Err(Error::NoSuchRun {
                word: word.into(),
                near: [near, specs].concat(),
            }),
            (Err(NoMatch { .. }), unrecorded) => Err(unrecorded.into()),
            (Err(error), _) => Err(error.into()),
        }
    }

    /// The first of the [`recent`] runs.
    pub(super) fn latest(ctx: &Context, spec: Option<&str>) -> Result<Self> {
        Self::of_run(ctx, recent(ctx, spec)?.remove(0), None)
    }

    pub(super) fn of_run(ctx: &Context, run: Run, alias: Option<&str>) -> Result<Self> {
        let id = run.id();
        Ok(Self {
            label: alias.map_or(format!("run {id}"), |alias| format!("{alias}, run {id}")),
            report: store(ctx.workspace()?).report(&run)?,
            run: Some(run),
        })
    }

    /// A report from elsewhere is taken at its word.
    pub(super) fn state(&self) -> RunState {
        self.run.as_ref().map_or(RunState::Complete, Run::state)
    }

    /// Why some of the tests that were asked for may be missing.
    pub(crate) fn incompleteness(&self) -> Option<String> {
        gap(&self.label, self.state())
    }
}

pub(super) fn gap(label: &str, state: RunState) -> Option<String> {
    match state {
        RunState::Complete => None,
        RunState::Interrupted => Some(format!("{label} was interrupted")),
        _ => Some(format!("lit failed in {label}")),
    }
}

/// The run that has this name in `here`, else the one that got it last.
fn named(runs: &Store, name: &str, here: Option<&Worktree>) -> hlsl_triage::Result<Run> {
    let (namings, here) = (runs.namings(name)?, here.map(owner));
    let own = namings.iter().find(|it| Some(&it.owner) == here.as_ref());
    own.map_or_else(|| runs.named(name), |own| runs.run(own.run))
}

/// The ended runs of the worktree that is named or current, or outside any of the
/// workspace, newest first. There is at least one.
pub(super) fn recent(ctx: &Context, spec: Option<&str>) -> Result<Vec<Run>> {
    let (runs, none) = match ctx.find_if_any(spec)? {
        Some(it) => (
            history(ctx, &it)?.runs().into(),
            Error::NeverTested(it.name().into()),
        ),
        None => {
            let mut listing = store(ctx.workspace()?).list()?;
            listing.problems.iter().for_each(|it| ctx.warn(it));
            listing.runs.retain(|run| run.state() != RunState::Running);
            (listing.runs, Error::NoRuns)
        }
    };
    if runs.is_empty() { Err(none) } else { Ok(runs) }
}

fn latest(ctx: &Context, worktree: &Worktree) -> Result<Run> {
    let latest = history(ctx, worktree)?.runs().first().cloned();
    latest.ok_or_else(|| Error::NeverTested(worktree.name().into()))
}

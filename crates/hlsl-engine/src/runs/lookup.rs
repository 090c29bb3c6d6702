//! What a word for a run means.

use camino::Utf8Path;
use hlsl_triage::Error::{NoSuchName, NoSuchRun};
use hlsl_triage::{Report, Run, RunState, Setup, Store};
use hlsl_worktree::Error::NoMatch;
use hlsl_worktree::{Spec, Worktree};

use super::outside::{Outside, OutsideInput};
use super::store::{history, owner, owner_name, store};
use crate::context::Context;
use crate::{Error, Result};

/// The results of a recorded run, or of a report or log from elsewhere.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunReport {
    /// What to call it, in a heading.
    pub label: String,
    /// The record; `None` for a report from elsewhere.
    pub run: Option<Run>,
    /// Each test's result.
    pub report: Report,
    pub(super) outside: Option<Outside>,
}

/// What a word for a run has turned out to be.
pub(crate) enum Named<'a> {
    Recorded(Box<RunReport>),
    Outside(OutsideInput<'a>),
}

impl RunReport {
    pub(crate) fn new(label: String, run: Option<Run>, report: Report) -> Self {
        Self {
            label,
            run,
            report,
            outside: None,
        }
    }

    /// How it was made, as far as that is known.
    pub fn setup(&self) -> Option<&Setup> {
        let outside = || self.outside.as_ref()?.setup.as_ref();
        self.run.as_ref().map(Run::setup).or_else(outside)
    }

    pub(crate) fn look_up(ctx: &Context, word: &str) -> Result<Self> {
        Self::look_up_from(ctx, word, ctx.find(None).ok().as_ref())
    }

    /// The same, where a name is first looked for among those of `here`.
    pub(crate) fn look_up_from(ctx: &Context, word: &str, here: Option<&Worktree>) -> Result<Self> {
        match Named::find(ctx, word, here)? {
            Named::Recorded(run) => Ok(*run),
            Named::Outside(input) => input.into_one(ctx),
        }
    }

    /// The same, with a run for each job of a log.
    pub(super) fn look_up_each(ctx: &Context, word: &str) -> Result<Vec<Self>> {
        Ok(
            match Named::find(ctx, word, ctx.find(None).ok().as_ref())? {
                Named::Recorded(run) => vec![*run],
                Named::Outside(input) => {
                    let jobs = input.into_jobs(ctx)?.into_iter();
                    Vec::from_iter(jobs.map(|(label, job)| Self::of_job(ctx, label, job)))
                }
            },
        )
    }

    /// The first of the [`recent`] runs.
    pub(super) fn latest(ctx: &Context, spec: Option<&str>) -> Result<Self> {
        Self::of_run(ctx, recent(ctx, spec)?.remove(0), None)
    }

    pub(super) fn of_run(ctx: &Context, run: Run, alias: Option<&str>) -> Result<Self> {
        let id = run.id();
        let label = alias.map_or(format!("run {id}"), |alias| format!("{alias}, run {id}"));
        let report = store(ctx.workspace()?).report(&run)?;
        Ok(Self::new(label, Some(run), report))
    }

    /// How far it got. A JSON report from elsewhere is taken at its word.
    pub fn state(&self) -> RunState {
        let outside = self.outside.as_ref().map(|it| it.state);
        let recorded = self.run.as_ref().map(Run::state);
        recorded.or(outside).unwrap_or(RunState::Complete)
    }

    /// Why some of the tests that were asked for may be missing.
    pub(crate) fn incompleteness(&self) -> Option<String> {
        gap(&self.label, self.state())
    }
}

impl<'a> Named<'a> {
    /// Tries `word` as an id, a name, a file, a worktree and a directory of logs, in that order.
    pub(crate) fn find(ctx: &Context, word: &'a str, here: Option<&Worktree>) -> Result<Self> {
        let recorded = |run, alias| Ok(Self::Recorded(RunReport::of_run(ctx, run, alias)?.into()));
        let Some(workspace) = ctx.workspace_if_any()? else {
            let input = OutsideInput::read(ctx, word)?;
            return input
                .map(Self::Outside)
                .ok_or(Error::NoSuchReport(word.into()));
        };
        let runs = store(workspace);
        let unrecorded =
            match (word.parse()).map_or_else(|_| named(&runs, word, here), |id| runs.run(id)) {
                Ok(run) if word == run.id().to_string() => return recorded(run, None),
                Ok(run) if here.is_some_and(|here| *run.owner() == owner(here)) => {
                    return recorded(run, Some(word));
                }
                Ok(run) => {
                    let whose = owner_name(run.owner()).to_owned();
                    let mut found = RunReport::of_run(ctx, run, Some(word))?;
                    found.label += &format!(" of {whose}");
                    return Ok(Self::Recorded(found.into()));
                }
                Err(error @ (NoSuchRun { .. } | NoSuchName { .. })) => error,
                Err(error) => return Err(error.into()),
            };
        let (path, worktree) = (
            ctx.cwd.join(word),
            workspace.find_any(&Spec::new(word), &ctx.cwd),
        );
        // A path fits the worktree that it lies in, where logs may have been saved.
        let is_label = !word.starts_with('.') && !Utf8Path::new(word).is_absolute();
        let is_worktree = worktree.is_ok() && is_label && (path.is_dir() || !path.exists());
        if !is_worktree && let Some(input) = OutsideInput::read(ctx, word)? {
            return Ok(Self::Outside(input));
        }
        match (worktree, unrecorded) {
            (Ok(worktree), _) => recorded(latest(ctx, &worktree)?, Some(word)),
            (Err(NoMatch { near: specs, .. }), NoSuchName { near, .. }) => Err(Error::NoSuchRun {
                word: word.into(),
                near: [near, specs].concat(),
            }),
            (Err(NoMatch { .. }), unrecorded) => Err(unrecorded.into()),
            (Err(error), _) => Err(error.into()),
        }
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

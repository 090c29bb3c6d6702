//! What a RUN on the command line means.

use hlsl_triage::{Error, History, Report, Run, RunState, Setup};
use hlsl_worktree::{Spec, Worktree};
use serde_json::{Value, json};

use super::store;
use crate::output::shell_line;
use crate::{Context, Failure};

/// A recorded run, or a report from elsewhere.
pub struct Found {
    /// Short, for a heading.
    pub label: String,
    pub run: Option<Run>,
    pub report: Report,
}

impl Found {
    /// Tries `word` as an id, a name, a file and a worktree, in that order.
    pub fn lookup(ctx: &Context, word: &str) -> Result<Self, Failure> {
        let file = ctx.cwd.join(word);
        // Not `is_file`, so that a pipe will do.
        let is_report = file.exists() && !file.is_dir();
        let read_report = || {
            Ok(Self {
                label: word.into(),
                run: None,
                report: Report::read(&file)?,
            })
        };
        let Some(workspace) = ctx.workspace_if_any()? else {
            return if is_report {
                read_report()
            } else {
                Err(not_in_a_workspace(word))
            };
        };
        let runs = store(workspace);
        let unrecorded = match word
            .parse()
            .map_or_else(|_| runs.named(word), |id| runs.run(id))
        {
            Ok(run) if word == run.id().to_string() => return Self::of_run(ctx, run, None),
            Ok(run) => return Self::of_run(ctx, run, Some(word)),
            Err(error @ (Error::NoSuchRun { .. } | Error::NoSuchName { .. })) => error,
            Err(error) => return Err(error.into()),
        };
        if is_report {
            return read_report();
        }
        match (workspace.find_any(&Spec::new(word), &ctx.cwd), unrecorded) {
            (Ok(worktree), _) => Self::of_run(ctx, latest(ctx, &worktree)?, Some(word)),
            (
                Err(hlsl_worktree::Error::NoMatch {
                    near: worktrees, ..
                }),
                Error::NoSuchName { near, .. },
            ) => {
                let message = format!("`{word}` is no run, lit report or worktree");
                let failure = Failure::refused("run", message).near(&[near, worktrees].concat());
                Err(failure.suggest("list the runs", "hd runs"))
            }
            (Err(hlsl_worktree::Error::NoMatch { .. }), unrecorded) => Err(unrecorded.into()),
            (Err(error), _) => Err(error.into()),
        }
    }

    /// The latest run of the worktree that the user is in or named; outside
    /// any, of the workspace.
    pub fn latest(ctx: &Context, target: &crate::args::Target) -> Result<Self, Failure> {
        let run = match target.find(ctx) {
            Ok(worktree) => latest(ctx, &worktree)?,
            Err(failure) if target.spec.is_some() || ctx.env.get("HLSL_WT").is_some() => {
                return Err(failure);
            }
            Err(_) => {
                let listing = store(ctx.workspace()?).list()?;
                listing
                    .problems
                    .iter()
                    .for_each(|problem| ctx.out.warn(problem));
                let ended = listing
                    .runs
                    .into_iter()
                    .find(|run| run.state() != RunState::Running);
                ended.ok_or_else(|| {
                    Failure::refused("run", "no run is recorded yet").suggest("make one", "hd test")
                })?
            }
        };
        Self::of_run(ctx, run, None)
    }

    fn of_run(ctx: &Context, run: Run, alias: Option<&str>) -> Result<Self, Failure> {
        let id = run.id();
        Ok(Self {
            label: alias.map_or(format!("run {id}"), |alias| format!("{alias}, run {id}")),
            report: store(ctx.workspace()?).report(&run)?,
            run: Some(run),
        })
    }

    pub fn setup(&self) -> Option<&Setup> {
        self.run.as_ref().map(Run::setup)
    }

    /// Why some of the tests that were asked for may be missing.
    pub fn incompleteness(&self) -> Option<String> {
        match self.run.as_ref()?.state() {
            RunState::Complete => None,
            RunState::Interrupted => Some(format!("{} was interrupted", self.label)),
            _ => Some(format!("lit failed in {}", self.label)),
        }
    }

    pub fn json(&self) -> Value {
        let run = self.run.as_ref();
        json!({ "label": self.label, "run": run.map(Run::id), "state": run.map(Run::state) })
    }
}

pub fn history(ctx: &Context, worktree: &Worktree) -> Result<History, Failure> {
    let history =
        store(ctx.workspace()?).history(worktree.path(), worktree.identity().as_deref())?;
    for problem in history.problems() {
        ctx.out.warn(format!(
            "passing over what may be the latest run of {}: {problem}",
            worktree.name()
        ));
    }
    Ok(history)
}

pub fn never_tested(worktree: &Worktree) -> Failure {
    let failure = Failure::refused("run", format!("no run of {} is recorded", worktree.name()));
    failure.suggest(
        "make one",
        shell_line(["hd", "test", "--in", worktree.name()]),
    )
}

fn latest(ctx: &Context, worktree: &Worktree) -> Result<Run, Failure> {
    let history = history(ctx, worktree)?;
    history
        .runs()
        .first()
        .cloned()
        .ok_or_else(|| never_tested(worktree))
}

fn not_in_a_workspace(word: &str) -> Failure {
    let failure = Failure::refused("run", format!("there is no file `{word}`"));
    failure.hint("outside a workspace a RUN can only be a lit JSON report")
}

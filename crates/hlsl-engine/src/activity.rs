//! What is going on in each worktree: its commits, its edits and its last run.

use std::collections::HashMap;
use std::thread;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::Staleness;
use hlsl_triage::{Checkout, Run, RunState};
use hlsl_worktree::{Standing, Worktree};

use crate::budget::cores;
use crate::context::Context;
use crate::project::Project;
use crate::testing::join;
use crate::verdict::verdict;
use crate::{Error, Result, Verdict, WorktreeStatus, runs};

/// What `git` and the recorded runs say of a worktree.
#[derive(Debug)]
#[non_exhaustive]
pub struct Activity {
    /// Its commits and edits.
    pub standing: Standing,
    /// Its latest run that has ended.
    pub last_run: Option<LastRun>,
}

/// A worktree's latest run, and whether that is still news.
#[derive(Debug)]
#[non_exhaustive]
pub struct LastRun {
    /// The record.
    pub run: Run,
    /// A pass if it passed against a baseline, else what it shows by itself.
    pub verdict: Verdict,
    /// How many tests were executed.
    pub executed: usize,
    /// How many of those failed.
    pub failed: usize,
    /// What has changed since. With nothing, the verdict still applies.
    pub outdated_because: Option<String>,
}

type Standings<'a> = HashMap<&'a Utf8Path, Standing>;

/// Gives each sound worktree its activity, or else a problem.
pub(crate) fn add(ctx: &Context, statuses: &mut [WorktreeStatus]) -> Result<()> {
    let workspace = ctx.workspace()?;
    let sound = (workspace.worktrees().iter()).filter(|it| it.breakage().is_none());
    let (mut standings, mut failures) = (Standings::new(), HashMap::new());
    for (path, answer) in ask_git(ctx, &Vec::from_iter(sound)) {
        match answer {
            Ok(standing) => _ = standings.insert(path, standing),
            Err(error) => _ = failures.insert(path, Error::from(error)),
        }
    }
    if ctx.cancel.is_cancelled() {
        return Err(hlsl_worktree::Error::Interrupted.into());
    }
    let recorded = runs::store(workspace).list()?;
    recorded.problems.iter().for_each(|it| ctx.warn(it));
    for status in statuses {
        let worktree = &status.worktree;
        status.problems.extend(failures.remove(worktree.path()));
        let Some(standing) = standings.get(worktree.path()).cloned() else {
            continue;
        };
        let identity = worktree.identity();
        let mut ended = (recorded.runs.iter()).filter(|run| run.state() != RunState::Running);
        let run = ended.find(|run| run.was_made_in(worktree.path(), identity.as_deref()));
        let last_run = run.map(|run| judge(ctx, worktree, run, &standings));
        let last_run = last_run.and_then(|it| it.map_err(|it| status.problems.push(it)).ok());
        status.activity = Some(Activity { standing, last_run });
    }
    Ok(())
}

/// On every core, since each answer costs a `git status`.
fn ask_git<'a>(
    ctx: &Context,
    worktrees: &[&'a Worktree],
) -> Vec<(&'a Utf8Path, hlsl_worktree::Result<Standing>)> {
    let (env, cancel) = (&ctx.env, &ctx.cancel);
    let cores = cores();
    let share = |first: usize| {
        let own = worktrees.iter().skip(first).step_by(cores);
        let wanted = own.take_while(|_| !cancel.is_cancelled());
        Vec::from_iter(wanted.map(|it| (it.path(), it.standing(env))))
    };
    thread::scope(|scope| {
        let workers = (0..cores.min(worktrees.len())).map(|it| scope.spawn(move || share(it)));
        Vec::from_iter(workers).into_iter().flat_map(join).collect()
    })
}

fn judge(ctx: &Context, worktree: &Worktree, run: &Run, now: &Standings) -> Result<LastRun> {
    let report = runs::store(ctx.workspace()?).report(run)?;
    let mut checkouts = run.setup().checkouts.values();
    let change = checkouts.find_map(|then| change_since(run, then, now.get(&*then.path)));
    let unknown =
        || (run.setup().checkouts.is_empty()).then(|| "its sources were not recorded".into());
    Ok(LastRun {
        run: run.clone(),
        verdict: match run.excused_by() {
            Some(_) => Verdict::Passed,
            None => verdict(&report, run.state(), None, None),
        },
        executed: report.executed(),
        failed: report.failures().count(),
        outdated_because: change
            .or_else(unknown)
            .or_else(|| other_choices(ctx, worktree)),
    })
}

/// How a checkout that the run used differs now. In doubt, it does.
fn change_since(run: &Run, then: &Checkout, now: Option<&Standing>) -> Option<String> {
    let name = then.path.file_name().unwrap_or_default();
    let Some(now) = now else {
        return Some(format!("{name} is no longer here"));
    };
    let (Some(commit), Some(changes)) = (&then.commit, &then.changes) else {
        return Some(format!("what {name} held was not recorded"));
    };
    if commit != now.content.commit() {
        return Some(format!("{name} is at another commit"));
    }
    let mut current = then.clone();
    current.record_changes(changes.keys().chain(now.content.changed_files()).cloned());
    let current = current.changes.unwrap_or_default();
    let mut edited = current
        .keys()
        .filter(|it| changes.get(*it) != current.get(*it));
    // A run records only the untracked files that were compiled, and a new test is not.
    let is_newer = |file: &&Utf8PathBuf| {
        let time = then.path.join(file).metadata().and_then(|it| it.modified());
        !changes.contains_key(*file) && time.is_ok_and(|time| time > run.started())
    };
    let file = edited
        .next()
        .or_else(|| now.untracked.iter().find(is_newer))?;
    Some(format!("{file} has changed in {name}"))
}

/// Another pin, setting or template shows as a tree that is to be configured again.
fn other_choices(ctx: &Context, worktree: &Worktree) -> Option<String> {
    let staleness = || {
        let resolver = ctx.resolver()?.for_prerequisite();
        let project = Project::to_build(ctx, &resolver, worktree, None)?;
        project.keeping_suite_out()?.main.staleness(ctx)
    };
    match staleness() {
        Ok(None | Some(Staleness::Unconfigured)) => None,
        Ok(Some(why)) => Some(why.to_string()),
        Err(_) => Some("what it builds against no longer resolves".into()),
    }
}

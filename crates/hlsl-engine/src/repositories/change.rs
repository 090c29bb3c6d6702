use std::cell::RefCell;

use camino::Utf8PathBuf;
use hlsl_codegraph::gitignore;
use hlsl_worktree::{Effect, Kind, Observer, Outcome, Plan as Change, Step, Workspace, Worktree};
use serde::Serialize;

use crate::codegraph::IndexRelay;
use crate::context::Context;
use crate::executor::Executor;
use crate::{BootstrapOutcome, Engine, Event, Plan, Result};

/// What came of a change to the repositories.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct RepositoryOutcome {
    /// The workspace's root.
    pub workspace: Utf8PathBuf,
    /// What happened to each checkout.
    pub checkouts: Vec<Outcome>,
    /// The tools, after a setup that was to get them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bootstrap: Option<BootstrapOutcome>,
}

impl Engine {
    /// Mends git's links to moved, copied or deleted worktrees.
    pub fn plan_repair(&self) -> Result<Plan<RepositoryOutcome>> {
        plan_change(Context::of(self), |_| false, Workspace::plan_repair)
    }

    /// Moves the root checkouts to their remotes' default branches.
    pub fn plan_update(&self) -> Result<Plan<RepositoryOutcome>> {
        plan_change(Context::of(self), Worktree::is_root, Workspace::plan_update)
    }

    /// Fetches a repository's whole history, and all its branches.
    pub fn plan_fetch_history(&self, kind: Kind) -> Result<Plan<RepositoryOutcome>> {
        plan_change(
            Context::of(self),
            |_| false,
            move |it| it.plan_fetch_history(kind),
        )
    }

    /// Cuts a repository's history back to two commits.
    pub fn plan_truncate_history(&self, kind: Kind) -> Result<Plan<RepositoryOutcome>> {
        plan_change(
            Context::of(self),
            |_| false,
            move |it| it.plan_truncate_history(kind),
        )
    }
}

/// Decides a `change` once the repositories are locked. CodeGraph's block is out
/// of the `.gitignore` of the worktrees that it `may_move` meanwhile, since it
/// hides edits and stops a checkout.
pub(super) fn plan_change(
    ctx: Context,
    may_move: impl Fn(&Worktree) -> bool + Send + 'static,
    change: impl Fn(&Workspace) -> hlsl_worktree::Result<Change> + Send + 'static,
) -> Result<Plan<RepositoryOutcome>> {
    ctx.workspace()?;
    Ok(Plan::new(ctx, move |executor| {
        let ctx = executor.ctx;
        let workspace = &(ctx.workspace()?.clone()).with_cancel_token(ctx.cancel.clone());
        let change = |workspace: &Workspace| {
            let planned = change(workspace)?;
            planned.notes().iter().for_each(|note| ctx.note(note));
            Ok::<_, hlsl_worktree::Error>(planned)
        };
        let relay = GitRelay::new(ctx);
        if executor.is_preview() {
            relay.list(executor, &change(workspace)?);
        } else {
            let lock = workspace.lock_repositories(&ctx.holder(), &relay)?;
            let moved = lock
                .workspace()
                .worktrees()
                .iter()
                .filter(|it| may_move(it));
            let sound = Vec::from_iter(moved.filter(|it| it.breakage().is_none()));
            without_blocks(ctx, &sound, &|| {
                Ok(lock.run(change(lock.workspace())?).map(drop)?)
            })?;
        }
        Ok(relay.finish(workspace))
    }))
}

fn without_blocks(
    ctx: &Context,
    worktrees: &[&Worktree],
    work: &dyn Fn() -> Result<()>,
) -> Result<()> {
    let Some((first, rest)) = worktrees.split_first() else {
        return work();
    };
    gitignore::lifted(first, &ctx.env, &IndexRelay(ctx, first), || {
        without_blocks(ctx, rest, work)
    })?
}

/// Turns what a change reports into the engine's events.
pub(crate) struct GitRelay<'a> {
    engine: &'a Engine,
    checkouts: RefCell<Vec<Outcome>>,
}

impl<'a> GitRelay<'a> {
    pub(crate) fn new(engine: &'a Engine) -> Self {
        let checkouts = RefCell::default();
        Self { engine, checkouts }
    }

    /// Adds a change to a preview.
    pub(super) fn list(&self, executor: &Executor, change: &Change) {
        (change.unchanged().iter()).for_each(|left| self.outcome(left));
        executor.list(change.steps().iter().map(Step::description));
    }

    pub(super) fn finish(&self, workspace: &Workspace) -> RepositoryOutcome {
        RepositoryOutcome {
            workspace: workspace.root().into(),
            checkouts: self.checkouts.take(),
            bootstrap: None,
        }
    }
}

impl Observer for GitRelay<'_> {
    fn waiting(&self, holders: &[String]) {
        self.engine.emit(Event::WaitingForRepositories(holders));
    }

    fn step(&self, step: &Step) {
        let (is_brief, step) = (!step.is_long(), &step.description());
        self.engine.emit(Event::Step { step, is_brief });
    }

    fn outcome(&self, outcome: &Outcome) {
        if let Effect::Unchanged { reason } = &outcome.effect {
            (self.engine).note(format!("{} is left alone: {reason}", outcome.path));
        }
        self.checkouts.borrow_mut().push(outcome.clone());
    }

    fn wants_progress(&self) -> bool {
        self.engine.terminal.meters
    }

    fn progress(&self, output: &[u8]) {
        self.engine.emit(Event::Meter(output));
    }

    fn is_interrupted(&self) -> bool {
        self.engine.cancel.is_cancelled()
    }
}

//! Takes every lock and runs every step, or for a preview only lists the steps.
//!
//! Locks are taken in one order: the bootstrapped tools; the repositories; a DXC's tree, then its
//! products; `build-dist`, the LLVM worktree's own tree, then the distribution's
//! products; the tree that builds against them; last, a state file.

use std::cell::RefCell;

use camino::Utf8Path;
use hlsl_build::{Runner, Tree, TreeLock};
use hlsl_fs::{Access, Environment, Lock};
use hlsl_process::{CancelToken, Step};
use hlsl_worktree::Worktree;

use crate::context::Context;
use crate::relay::{Relay, Sieve};
use crate::{Error, Event, Result};

/// What `hd` puts in a checkout. Other build directories ignore themselves.
const UNSEEN_BY_GIT: [&str; 4] = [
    "/build/",
    "/build-dist/",
    "/compile_commands.json",
    ".hd-trash-*",
];

pub(crate) struct Executor<'a> {
    pub ctx: &'a Context,
    /// Whether prerequisites are refused instead of built.
    pub no_auto: bool,
    previewed: Option<RefCell<Vec<Step>>>,
}

impl<'a> Executor<'a> {
    pub(crate) fn new(ctx: &'a Context) -> Self {
        Self {
            ctx,
            no_auto: ctx.flags.no_auto,
            previewed: None,
        }
    }

    pub(crate) fn previewing(ctx: &'a Context) -> Self {
        Self {
            previewed: Some(RefCell::default()),
            ..Self::new(ctx)
        }
    }

    pub(crate) fn is_preview(&self) -> bool {
        self.previewed.is_some()
    }

    pub(crate) fn into_steps(self) -> Vec<Step> {
        self.previewed.unwrap_or_default().into_inner()
    }

    /// Adds steps to a preview, for work that only a run goes on to do.
    pub(crate) fn list(&self, steps: impl IntoIterator<Item = Step>) {
        if let Some(previewed) = &self.previewed {
            previewed.borrow_mut().extend(steps);
        }
    }

    /// Does `work` as a step, which a preview lists and skips.
    pub(crate) fn step(
        &self,
        reason: impl Into<String>,
        work: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let (step, is_brief) = (&Step::new(reason), false);
        if self.is_preview() {
            self.list([step.clone()]);
            return Ok(());
        }
        self.check_not_cancelled()?;
        self.ctx.emit(Event::Step { step, is_brief });
        work()
    }

    pub(crate) fn check_not_cancelled(&self) -> Result<()> {
        match self.ctx.cancel.is_cancelled() {
            true => Err(Error::Interrupted),
            false => Ok(()),
        }
    }

    /// Runs a step of a tree whose lock is held.
    pub(crate) fn run(&self, step: hlsl_build::Step, env: &Environment) -> Result<()> {
        let relay = Relay::new(self.ctx, Sieve::of(&step));
        self.run_until(&self.ctx.cancel, step, env, &relay)
    }

    /// The same under a token of its own.
    pub(crate) fn run_until(
        &self,
        cancel: &CancelToken,
        step: hlsl_build::Step,
        env: &Environment,
        relay: &Relay,
    ) -> Result<()> {
        if self.is_preview() {
            self.list([step.description()]);
            return Ok(());
        }
        let guard = |dir: &Utf8Path| Ok(self.ctx.workspace()?.check_tree_removal(dir)?);
        let ran = self.runner(cancel, relay).with_guard(&guard).run(step, env);
        if let Err(hlsl_build::Error::Failed { .. }) = ran {
            relay.explain_failure();
        }
        ran.map(drop).map_err(Error::of_guarded)
    }

    /// Waits for the sole right to write to `tree`, which builds `worktree`.
    pub(crate) fn lock(&self, worktree: &Worktree, tree: &Tree) -> Result<Option<TreeLock>> {
        if !self.is_preview() {
            self.ctx.workspace()?.create_state_dir()?;
        }
        self.hide_products(worktree)?;
        let lock = self.lock_tree(tree)?;
        match worktree.path().is_dir() {
            true => Ok(lock),
            false => Err(Error::WorktreeRemoved(worktree.path().into())),
        }
    }

    /// The same with no change to the checkout. It also waits for whatever a
    /// killed holder left running.
    pub(crate) fn lock_tree(&self, tree: &Tree) -> Result<Option<TreeLock>> {
        self.take_lock(|runner| runner.lock(tree))
    }

    /// Keeps what `tree` made from being reinstalled or removed. Take this before
    /// releasing the tree's own lock, so that nobody can reinstall in between.
    pub(crate) fn lock_products(&self, tree: &Tree) -> Result<Option<TreeLock>> {
        self.take_lock(|runner| runner.lock_products(tree))
    }

    fn take_lock(
        &self,
        take: impl FnOnce(Runner) -> hlsl_build::Result<TreeLock>,
    ) -> Result<Option<TreeLock>> {
        let relay = Relay::new(self.ctx, Sieve::default());
        let lock = || take(self.runner(&self.ctx.cancel, &relay));
        Ok((!self.is_preview()).then(lock).transpose()?)
    }

    /// Keeps the bootstrapped tools from being removed, if the operation runs them.
    pub(crate) fn hold_tools(&self) -> Result<Option<Lock>> {
        let ctx = self.ctx;
        if !ctx.runs_tools {
            return Ok(None);
        }
        let on_wait = |holders: &[String]| ctx.waiting("the bootstrapped tools", holders);
        Ok(ctx.tools.hold(&ctx.holder(), on_wait, &ctx.cancel)?)
    }

    /// Waits for the sole right to rewrite one of the workspace's files.
    pub(crate) fn lock_file(&self, file: &Utf8Path) -> Result<Lock> {
        let (ctx, workspace) = (self.ctx, self.ctx.workspace()?);
        workspace.create_state_dir()?;
        let (path, holder) = (workspace.lock_file(file), ctx.holder());
        let on_wait = |holders: &[String]| ctx.waiting(file.as_str(), holders);
        let is_cancelled = || ctx.cancel.is_cancelled();
        Lock::wait(&path, Access::Exclusive, &holder, on_wait, is_cancelled).map_err(Into::into)
    }

    /// Keeps what is built in `worktree` out of its `git status`.
    pub(crate) fn hide_products(&self, worktree: &Worktree) -> Result<()> {
        if !self.is_preview() {
            worktree.exclude(&UNSEEN_BY_GIT)?;
        }
        Ok(())
    }

    fn runner<'b>(&'b self, cancel: &'b CancelToken, relay: &'b Relay) -> Runner<'b> {
        // A program that the engine itself has stopped only complains of that.
        let is_noise = |event: &hlsl_build::Event| {
            let is_output = matches!(event, hlsl_build::Event::Output(..));
            is_output && cancel.is_cancelled() && !self.ctx.cancel.is_cancelled()
        };
        let pass_on = move |event: hlsl_build::Event| {
            if !is_noise(&event) {
                relay.pass_on(event);
            }
        };
        Runner::new(self.ctx.holder(), pass_on)
            .with_cancellation(|| cancel.is_cancelled())
            .with_lit_on_stdout(self.ctx.terminal.lit_on_stdout)
    }
}

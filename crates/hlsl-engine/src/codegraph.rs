//! The code index that coding agents search.

use hlsl_codegraph::{Indexer, KINDS, Observer, Report, Start, gitignore};
use hlsl_process::Step;
use hlsl_worktree::{Spec, Worktree};

use crate::context::Context;
use crate::executor::Executor;
use crate::{Engine, Event, Plan, Result, shell_line};

/// Asks for indexes to be made or refreshed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct IndexRequest {
    /// The worktree; with none, the current one.
    pub spec: Option<String>,
    /// Takes every worktree that has code. One that fails does not stop the rest.
    pub all: bool,
    /// Starts from no earlier index.
    pub fresh: bool,
    /// Starts from a copy of this worktree's index.
    pub from: Option<String>,
    /// Only takes the hidden block out of `.gitignore`.
    pub restore_gitignore: bool,
}

/// Each worktree, with what was done there.
pub type IndexOutcome = Vec<(Worktree, Result<IndexWork>)>;

/// What was done in one worktree.
#[derive(Debug)]
#[non_exhaustive]
pub enum IndexWork {
    /// Its index is up to date.
    Indexed(Report),
    /// Its `.gitignore` has no block. True if it had one.
    Restored(bool),
    /// Nothing yet: these are its steps in a preview.
    Planned(Vec<Step>),
}

impl Engine {
    /// Runs CodeGraph, starting from the closest sibling's index where there is none.
    pub fn plan_index(&self, request: &IndexRequest) -> Result<Plan<IndexOutcome>> {
        let (request, ctx) = (request.clone(), Context::of(self));
        let mut targets = match request.all {
            true => ctx.workspace()?.worktrees().to_vec(),
            false => vec![ctx.find(request.spec.as_deref())?],
        };
        targets.retain(|it| !request.all || KINDS.contains(&it.kind()));
        Ok(Plan::new(ctx, move |executor| {
            let (ctx, mut outcome) = (executor.ctx, IndexOutcome::new());
            let (workspace, env) = (ctx.workspace()?, &ctx.env);
            let indexer = match request.restore_gitignore {
                true => None,
                false => Some(Indexer::new(workspace, &ctx.settings()?.codegraph, env)?),
            };
            for target in &targets {
                let work = match &indexer {
                    Some(indexer) => index(executor, indexer, target, &request),
                    None => restore(executor, target),
                };
                match &work {
                    Ok(IndexWork::Planned(steps)) => executor.list(steps.clone()),
                    Err(_) if !request.all || ctx.cancel.is_cancelled() => {
                        return work.map(|_| outcome);
                    }
                    _ => {}
                }
                outcome.push((target.clone(), work));
            }
            Ok(outcome)
        }))
    }
}

fn index(
    executor: &Executor,
    indexer: &Indexer,
    target: &Worktree,
    request: &IndexRequest,
) -> Result<IndexWork> {
    let (ctx, workspace) = (executor.ctx, executor.ctx.workspace()?);
    let find = |spec| workspace.find(target.kind(), &Spec::new(spec), &ctx.cwd);
    let seed = request.from.as_ref().map(find).transpose()?;
    let start = match &seed {
        Some(seed) => Start::From(seed),
        None if request.fresh => Start::Fresh,
        None => Start::Best,
    };
    if executor.is_preview() {
        let plan = indexer.plan(target, start)?;
        let steps = plan.steps().iter().map(|it| it.description());
        return Ok(IndexWork::Planned(steps.collect()));
    }
    let report = indexer.update(target, start, &IndexRelay(ctx, target))?;
    remark(ctx, target.name(), &report);
    Ok(IndexWork::Indexed(report))
}

fn remark(engine: &Engine, name: &str, report: &Report) {
    if report.own_scope {
        engine.note(format!(
            "{name}: codegraph.json is your own, so it is kept and sets the scope"
        ));
    }
    for warning in &report.warnings {
        engine.warn(format!("{name}: CodeGraph says: {warning}"));
    }
    if report.files == 0 {
        engine.warn(format!(
            "{name}: the scope in codegraph.json holds no source file"
        ));
    }
    let restore = shell_line(["hd", "codegraph", "--restore-gitignore", "--in", name]);
    if report.gitignore.edited {
        engine.warn(format!(
            "{name}: .gitignore has an edit of yours, so it is not hidden, and git also \
             shows the block that this CodeGraph needs. Before you commit it, run\n{restore}"
        ));
    } else if report.gitignore.hidden {
        engine.note(format!(
            "{name}: CodeGraph before 1.6.1 needs a block in .gitignore, which is hidden \
             from git. If a rebase or checkout trips on it, run\n{restore}"
        ));
    }
}

fn restore(executor: &Executor, target: &Worktree) -> Result<IndexWork> {
    let ctx = executor.ctx;
    if !executor.is_preview() {
        let restored = gitignore::restore(target, &ctx.env, &IndexRelay(ctx, target))?;
        return Ok(IndexWork::Restored(restored));
    }
    let step = Step::new(format!("restore {}/.gitignore", target.name()));
    let is_needed = gitignore::needs_restoring(target, &ctx.env)?;
    let steps = Vec::from_iter(is_needed.then_some(step));
    Ok(IndexWork::Planned(steps))
}

/// Turns the work on one worktree's index or `.gitignore` into the engine's events.
pub(crate) struct IndexRelay<'a>(pub &'a Engine, pub &'a Worktree);

impl Observer for IndexRelay<'_> {
    fn holder(&self) -> String {
        self.0.holder()
    }

    fn waiting(&self, holder: &str) {
        (self.0).waiting(&format!("the index of {}", self.1.name()), &[holder.into()]);
    }

    fn step(&self, step: &hlsl_codegraph::Step) {
        let (is_brief, step) = (!step.writes_index(), &mut step.description());
        step.reason = format!("{}: {}", self.1.name(), step.reason);
        self.0.emit(Event::Step { step, is_brief });
    }

    fn is_interrupted(&self) -> bool {
        self.0.cancel.is_cancelled()
    }
}

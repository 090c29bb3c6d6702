//! Shows or runs a plan of `hlsl-worktree`, and words what came of it.

use std::cell::RefCell;
use std::io::{IsTerminal, Write};

use bytesize::ByteSize;
use hlsl_worktree::{Effect, Kind, Observer, Outcome as Settled, Plan, Step, Workspace, Worktree};
use serde_json::json;

use crate::args::DryRun;
use crate::commands::codegraph::Progress;
use crate::output::{BOLD, columns, shell_line};
use crate::{Context, Failure, Outcome, signals};

pub struct Change<'a> {
    ctx: &'a Context<'a>,
    workspace: &'a Workspace,
    dry: DryRun,
    checkouts: RefCell<Vec<Settled>>,
}

impl<'a> Change<'a> {
    pub fn new(ctx: &'a Context<'a>, workspace: &'a Workspace, dry: DryRun) -> Self {
        Self {
            ctx,
            workspace,
            dry,
            checkouts: RefCell::default(),
        }
    }

    /// Plans in this command's turn, runs the plan and prints the result.
    pub fn apply(&self, plan: impl Fn(&Workspace) -> hlsl_worktree::Result<Plan>) -> Outcome {
        self.apply_lifting(&[], plan)
    }

    /// The same with CodeGraph's block out of the `.gitignore` of these
    /// repositories' root checkouts, where it hides edits and stops a checkout.
    pub fn apply_lifting(
        &self,
        kinds: &[Kind],
        plan: impl Fn(&Workspace) -> hlsl_worktree::Result<Plan>,
    ) -> Outcome {
        if self.dry.dry_run {
            return self.show(&plan(self.workspace)?, &[]);
        }
        let turn = self.take_turn()?;
        let workspace = turn.workspace();
        let roots = kinds
            .iter()
            .filter_map(|&kind| workspace.root_checkout(kind));
        let sound: Vec<_> = roots.filter(|root| root.breakage().is_none()).collect();
        self.lifted(&sound, &|| Ok(turn.run(plan(workspace)?).map(drop)?))?;
        self.finish()
    }

    fn lifted(&self, worktrees: &[&Worktree], work: &dyn Fn() -> Outcome) -> Outcome {
        let Some((first, rest)) = worktrees.split_first() else {
            return work();
        };
        hlsl_codegraph::gitignore::lifted(first, &self.ctx.env, &Progress(self.ctx, first), || {
            self.lifted(rest, work)
        })?
    }

    pub fn take_turn(&self) -> Result<hlsl_worktree::Turn<'_>, Failure> {
        Ok(self.workspace.take_turn(&self.ctx.holder(), self)?)
    }

    /// Ends a dry run. `first` are the command's own steps, ahead of the plan's.
    pub fn show(&self, plan: &Plan, first: &[String]) -> Outcome {
        plan.unchanged().iter().for_each(|left| self.outcome(left));
        let own = first.iter().map(|reason| (reason.as_str(), &[][..]));
        let planned = plan.steps().iter().map(|step| (step.reason(), step.argv()));
        let steps = first.iter().map(|reason| json!({ "reason": reason }));
        let steps: Vec<_> = steps
            .chain(plan.steps().iter().map(|step| json!(step)))
            .collect();
        self.ctx.out.result(json!({ "steps": steps }), || {
            let line = |(reason, argv): (&str, &[String])| {
                let command = format!("\n  {}", shell_line(argv));
                let command = if argv.is_empty() { "" } else { &command };
                format!(
                    "{BOLD}would{BOLD:#} {}{command}\n",
                    self.ctx.out.shorten(reason)
                )
            };
            match steps.is_empty() {
                true => "nothing to do".into(),
                false => own.chain(planned).map(line).collect(),
            }
        })
    }

    pub fn finish(&self) -> Outcome {
        let checkouts = self.checkouts.borrow();
        let result = json!({ "workspace": self.workspace.root(), "checkouts": *checkouts });
        self.ctx.out.result(result, || {
            let row =
                |it: &Settled| Some(vec![self.ctx.out.shorten(&it.path), describe(&it.effect)?]);
            let rows: Vec<_> = checkouts.iter().filter_map(row).collect();
            match rows.is_empty() {
                true => "nothing changed".into(),
                false => columns(&rows),
            }
        })
    }
}

impl Observer for Change<'_> {
    fn waiting(&self, holders: &[String]) {
        self.ctx.out.note(match holders {
            [] => "waiting for another program".into(),
            _ => format!("waiting for {}", holders.join(" and ")),
        });
    }

    fn step(&self, step: &Step) {
        if step.is_long() {
            self.ctx.out.step(step.reason());
        }
    }

    fn outcome(&self, outcome: &Settled) {
        if let Effect::Unchanged { reason } = &outcome.effect {
            self.ctx
                .out
                .note(format!("{} is left alone: {reason}", outcome.path));
        }
        self.checkouts.borrow_mut().push(outcome.clone());
    }

    fn wants_progress(&self) -> bool {
        std::io::stderr().is_terminal()
    }

    fn progress(&self, output: &[u8]) {
        // A terminal that has gone does not stop the work.
        let _ = std::io::stderr().write_all(output);
    }

    fn is_interrupted(&self) -> bool {
        signals::received().is_some()
    }
}

/// `None` for what a note has said already.
fn describe(effect: &Effect) -> Option<String> {
    Some(match effect {
        Effect::Cloned { .. } => "cloned".into(),
        Effect::Adopted => "adopted".into(),
        Effect::Synced { url } => format!("now fetches from {url}"),
        Effect::Created { branch, commit } => format!("on {BOLD}{branch}{BOLD:#} at {commit:.10}"),
        Effect::Removed { branch: None } => "removed".into(),
        Effect::Removed { branch: Some(_) } => "removed; its branch is kept".into(),
        Effect::Updated { from, to } => format!("{from:.10}..{to:.10}"),
        Effect::Deepened { commits } => format!("full history, {commits} commits"),
        Effect::Truncated { freed_bytes } => format!("truncated, {} freed", ByteSize(*freed_bytes)),
        Effect::Repaired => "repaired".into(),
        _ => return None,
    })
}

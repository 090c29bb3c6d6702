//! A change to the repositories as a value, to be shown or run.

use std::fmt;

use camino::Utf8Path;
use serde::Serialize;

use super::writer::GitWriter;
use crate::{Effect, Error, Outcome, Result, Worktree};

type Action = Box<dyn FnOnce(&GitWriter) -> Result<()>>;

/// The steps of one change. Making a plan writes nothing; a
/// [`RepoLock`](crate::RepoLock) runs it.
#[derive(Debug, Default)]
pub struct Plan {
    steps: Vec<Step>,
    unchanged: Vec<Outcome>,
    notes: Vec<String>,
    pub(crate) affected: Vec<Worktree>,
}

/// One step of a [`Plan`]. It serializes as `reason`, with `argv` and `cwd`
/// when it is a single run of git.
#[derive(Serialize)]
pub struct Step {
    #[serde(flatten)]
    description: hlsl_process::Step,
    #[serde(skip)]
    is_long: bool,
    #[serde(skip)]
    action: Option<Action>,
    #[serde(skip)]
    undo: Option<Action>,
    #[serde(skip)]
    outcome: Option<Outcome>,
}

impl Plan {
    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The checkouts that it leaves as they are, each with the reason.
    pub fn unchanged(&self) -> &[Outcome] {
        &self.unchanged
    }

    /// The existing worktrees whose files it replaces or removes.
    pub fn affected(&self) -> &[Worktree] {
        &self.affected
    }

    /// What the user should hear of how it was decided.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn note(&mut self, text: String) {
        self.notes.push(text);
    }

    pub(crate) fn leave(&mut self, path: &Utf8Path, reason: impl Into<String>) {
        let reason = reason.into();
        self.unchanged.push(Outcome {
            path: path.into(),
            effect: Effect::Unchanged { reason },
        });
    }

    pub(crate) fn step(
        &mut self,
        reason: impl Into<String>,
        action: impl FnOnce(&GitWriter) -> Result<()> + 'static,
    ) -> &mut Step {
        self.steps.push_mut(Step {
            description: hlsl_process::Step::new(reason),
            is_long: false,
            action: Some(Box::new(action)),
            undo: None,
            outcome: None,
        })
    }

    /// A brief run of git that must not be cut short.
    pub(crate) fn change(&mut self, reason: String, dir: &Utf8Path, args: &[&str]) -> &mut Step {
        self.git(reason, dir, args, |writer, dir, args| {
            writer.change(dir, args)
        })
    }

    /// A long run of git that is safe to cut short.
    pub(crate) fn transfer(&mut self, reason: String, dir: &Utf8Path, args: &[&str]) -> &mut Step {
        self.git(reason, dir, args, |writer, dir, args| {
            writer.transfer(dir, args)
        })
        .long()
    }

    pub(crate) fn git(
        &mut self,
        reason: String,
        dir: &Utf8Path,
        args: &[&str],
        run: fn(&GitWriter, &Utf8Path, &[&str]) -> Result<()>,
    ) -> &mut Step {
        let argv: Vec<String> = ["git"].iter().chain(args).map(|&arg| arg.into()).collect();
        let (cwd, shown) = (dir.to_owned(), argv.clone());
        let step = self.step(reason, move |writer| {
            let args: Vec<&str> = argv[1..].iter().map(String::as_str).collect();
            run(writer, &cwd, &args)
        });
        (step.description.argv, step.description.cwd) = (shown, Some(dir.into()));
        step
    }

    /// Runs the steps. If one fails, the earlier ones that can be are undone.
    pub(crate) fn run(self, writer: &GitWriter) -> Result<()> {
        for outcome in &self.unchanged {
            writer.observer.outcome(outcome);
        }
        let mut undos: Vec<Action> = Vec::new();
        for mut step in self.steps {
            if let Err(error) = step.run(writer) {
                // The first error is the cause, and the next change clears up
                // whatever an undo could not.
                let _ = undos.into_iter().rev().try_for_each(|undo| undo(writer));
                return Err(error);
            }
            undos.extend(step.undo);
        }
        Ok(())
    }
}

impl Step {
    /// Its reason, program and directory, as every library describes a step.
    pub fn description(&self) -> hlsl_process::Step {
        self.description.clone()
    }

    /// What it does, in words.
    pub fn reason(&self) -> &str {
        &self.description.reason
    }

    /// The program and its arguments. Empty unless it is a single run of git.
    pub fn argv(&self) -> &[String] {
        &self.description.argv
    }

    /// Where that program runs.
    pub fn cwd(&self) -> Option<&Utf8Path> {
        self.description.cwd.as_deref()
    }

    /// Whether it takes long enough in a large repository to be worth announcing.
    pub fn is_long(&self) -> bool {
        self.is_long
    }

    pub(crate) fn long(&mut self) -> &mut Self {
        self.is_long = true;
        self
    }

    pub(crate) fn undone_by(&mut self, undo: impl FnOnce(&GitWriter) -> Result<()> + 'static) {
        self.undo = Some(Box::new(undo));
    }

    pub(crate) fn reports(&mut self, path: &Utf8Path, effect: Effect) {
        let path = path.into();
        self.outcome = Some(Outcome { path, effect });
    }

    fn run(&mut self, writer: &GitWriter) -> Result<()> {
        if writer.observer.is_interrupted() {
            return Err(Error::Interrupted);
        }
        writer.observer.step(self);
        self.action.take().map_or(Ok(()), |act| act(writer))?;
        if let Some(outcome) = &self.outcome {
            writer.observer.outcome(outcome);
        }
        Ok(())
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.description.fmt(formatter)
    }
}

//! A change to the repositories as a value, to be shown or run.

use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use super::session::Session;
use crate::{Effect, Error, Outcome, Result, Worktree};

type Action = Box<dyn FnOnce(&Session) -> Result<()>>;

/// The steps of one change. Making a plan writes nothing; a
/// [`Turn`](crate::Turn) runs it.
#[derive(Debug, Default)]
pub struct Plan {
    steps: Vec<Step>,
    unchanged: Vec<Outcome>,
    pub(crate) affected: Vec<Worktree>,
}

/// One step of a [`Plan`]. It serializes as `reason`, with `argv` and `cwd`
/// when it is a single run of git.
#[derive(Serialize)]
pub struct Step {
    reason: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    argv: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cwd: Option<Utf8PathBuf>,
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
        action: impl FnOnce(&Session) -> Result<()> + 'static,
    ) -> &mut Step {
        self.steps.push_mut(Step {
            reason: reason.into(),
            argv: Vec::new(),
            cwd: None,
            is_long: false,
            action: Some(Box::new(action)),
            undo: None,
            outcome: None,
        })
    }

    /// A brief run of git that must not be cut short.
    pub(crate) fn change(&mut self, reason: String, dir: &Utf8Path, args: &[&str]) -> &mut Step {
        self.git(reason, dir, args, |session, dir, args| {
            session.change(dir, args)
        })
    }

    /// A long run of git that is safe to cut short.
    pub(crate) fn transfer(&mut self, reason: String, dir: &Utf8Path, args: &[&str]) -> &mut Step {
        self.git(reason, dir, args, |session, dir, args| {
            session.transfer(dir, args)
        })
        .long()
    }

    pub(crate) fn git(
        &mut self,
        reason: String,
        dir: &Utf8Path,
        args: &[&str],
        run: fn(&Session, &Utf8Path, &[&str]) -> Result<()>,
    ) -> &mut Step {
        let argv: Vec<String> = ["git"].iter().chain(args).map(|&arg| arg.into()).collect();
        let (cwd, shown) = (dir.to_owned(), argv.clone());
        let step = self.step(reason, move |session| {
            let args: Vec<&str> = argv[1..].iter().map(String::as_str).collect();
            run(session, &cwd, &args)
        });
        (step.argv, step.cwd) = (shown, Some(dir.into()));
        step
    }

    /// Runs the steps. If one fails, the earlier ones that can be are undone.
    pub(crate) fn run(self, session: &Session) -> Result<()> {
        for outcome in &self.unchanged {
            session.observer.outcome(outcome);
        }
        let mut undos: Vec<Action> = Vec::new();
        for mut step in self.steps {
            if let Err(error) = step.run(session) {
                // The first error is the cause, and the next turn clears up
                // whatever an undo could not.
                let _ = undos.into_iter().rev().try_for_each(|undo| undo(session));
                return Err(error);
            }
            undos.extend(step.undo);
        }
        Ok(())
    }
}

impl Step {
    /// What it does, in words.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The program and its arguments. Empty unless it is a single run of git.
    pub fn argv(&self) -> &[String] {
        &self.argv
    }

    /// Where that program runs.
    pub fn cwd(&self) -> Option<&Utf8Path> {
        self.cwd.as_deref()
    }

    /// Whether it takes long enough in a large repository to be worth announcing.
    pub fn is_long(&self) -> bool {
        self.is_long
    }

    pub(crate) fn long(&mut self) -> &mut Self {
        self.is_long = true;
        self
    }

    pub(crate) fn undone_by(&mut self, undo: impl FnOnce(&Session) -> Result<()> + 'static) {
        self.undo = Some(Box::new(undo));
    }

    pub(crate) fn reports(&mut self, path: &Utf8Path, effect: Effect) {
        let path = path.into();
        self.outcome = Some(Outcome { path, effect });
    }

    fn run(&mut self, session: &Session) -> Result<()> {
        if session.observer.is_interrupted() {
            return Err(Error::Interrupted);
        }
        session.observer.step(self);
        self.action.take().map_or(Ok(()), |act| act(session))?;
        if let Some(outcome) = &self.outcome {
            session.observer.outcome(outcome);
        }
        Ok(())
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Step").field(&self.reason).finish()
    }
}

use hlsl_process::Step;

use crate::context::Context;
use crate::executor::Executor;
use crate::{Error, Result};

/// Gives `None` in a preview, if only the work itself can tell the outcome.
type Work<T> = Box<dyn Fn(&Executor) -> Result<Option<T>> + Send>;

/// A request that has been checked and resolved. Making one changes nothing.
///
/// A preview and a run walk the same work through the same executor. Which steps
/// a tree needs is settled as the walk reaches it, so that a run acts on what is
/// there after it has waited for that tree's lock.
#[must_use = "a plan does nothing until it is run"]
pub struct Plan<T> {
    ctx: Context,
    work: Work<T>,
}

/// What running a [`Plan`] would do now.
#[derive(Debug)]
#[non_exhaustive]
pub struct Preview<T> {
    /// The steps, in order. None means that there is nothing to do.
    pub steps: Vec<Step>,
    /// The outcome, as far as it is known beforehand. Tests have none.
    pub outcome: Option<T>,
}

impl<T> Plan<T> {
    pub(crate) fn new(
        ctx: Context,
        work: impl Fn(&Executor) -> Result<T> + Send + 'static,
    ) -> Self {
        Self::open_ended(ctx, move |executor| work(executor).map(Some))
    }

    /// A plan whose outcome a preview cannot give.
    pub(crate) fn open_ended(
        ctx: Context,
        work: impl Fn(&Executor) -> Result<Option<T>> + Send + 'static,
    ) -> Self {
        let work = Box::new(work);
        Self { ctx, work }
    }

    /// The same work, and then `more` with its outcome.
    pub(crate) fn then(self, more: impl Fn(&Executor, T) -> Result<T> + Send + 'static) -> Self
    where
        T: 'static,
    {
        let Self { ctx, work } = self;
        Self::open_ended(ctx, move |it| {
            work(it)?.map(|done| more(it, done)).transpose()
        })
    }

    /// Lists the steps. It locks and changes nothing.
    pub fn preview(&self) -> Result<Preview<T>> {
        let executor = Executor::previewing(&self.ctx);
        let outcome = (self.work)(&executor)?;
        let steps = executor.into_steps();
        Ok(Preview { steps, outcome })
    }

    /// Takes the locks and carries out the steps. Whichever of them a cancellation
    /// cuts short, the error is [`Error::Interrupted`].
    pub fn run(self) -> Result<T> {
        let executor = Executor::new(&self.ctx);
        executor.check_not_cancelled()?;
        let held = executor.hold_tools();
        match held.and_then(|_held| (self.work)(&executor)) {
            Ok(outcome) => Ok(outcome.expect("only a preview has no outcome")),
            Err(_) if self.ctx.cancel.is_cancelled() => Err(Error::Interrupted),
            Err(error) => Err(error),
        }
    }
}

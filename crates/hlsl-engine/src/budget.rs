//! The machine's budget: where it is, and telling whoever waits for it.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use camino::Utf8Path;
use hlsl_build::cache::Budget;

use crate::Result;
use crate::context::Context;

const LOOK_EVERY: Duration = Duration::from_millis(500);

impl Context {
    /// `None` where there is no home to keep it in.
    pub(crate) fn budget(&self) -> Result<Option<Budget>> {
        let jobs = self.settings()?.job_budget.unwrap_or_else(cores);
        Ok(self
            .user_state_dir()
            .map(|it| Budget::new(&it.join("budget"), jobs)))
    }

    /// Ninja's and lit's parallel jobs, unless their own choice will do.
    pub(crate) fn parallel_jobs(&self) -> Result<Option<NonZeroUsize>> {
        let settings = self.settings()?;
        let beyond_their_own = settings.job_budget.filter(|it| *it > cores() + 1);
        Ok((self.flags.jobs.or(settings.jobs)).or(beyond_their_own.and_then(NonZeroUsize::new)))
    }

    /// Does `work` in `tree`, and says once if that has to wait for other trees.
    pub(crate) fn within_budget<T>(
        &self,
        tree: &Utf8Path,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(budget) = self.budget()?.filter(|it| it.jobs() > 0) else {
            return work();
        };
        let (engine, (_until_done, done)) = (&**self, mpsc::channel::<()>());
        std::thread::scope(|scope| {
            let _until_done = _until_done;
            scope.spawn(move || {
                while done.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                    let rivals = budget.rivals_of(tree);
                    if !rivals.is_empty() {
                        let what =
                            format!("a share of the machine's job-budget of {}", budget.jobs());
                        return engine.waiting(&what, &rivals);
                    }
                }
            });
            work()
        })
    }
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

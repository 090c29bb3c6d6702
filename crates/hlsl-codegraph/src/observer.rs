use std::time::Duration;

use crate::{Error, Result, Step};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Hears of progress and can stop the work. `()` is one that does neither.
pub trait Observer {
    /// Somebody else is working on this index, and is being waited for.
    fn waiting(&mut self, _holder: &str) {}

    /// A step is about to run.
    fn step(&mut self, _step: &Step) {}

    /// Polled during every wait. `true` stops CodeGraph and gives
    /// [`Error::Cancelled`].
    fn cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// Polls until `attempt` has a value. Blocking instead could not be cancelled.
pub(crate) fn poll<T>(
    observer: &dyn Observer,
    mut attempt: impl FnMut() -> Result<Option<T>>,
) -> Result<T> {
    loop {
        let outcome = attempt()?;
        if observer.cancelled() {
            return Err(Error::Cancelled);
        }
        match outcome {
            Some(value) => return Ok(value),
            None => std::thread::sleep(POLL_INTERVAL),
        }
    }
}

/// Like [`poll`], but first says whom it waits for, if it has to wait.
pub(crate) fn wait_for<T>(
    observer: &mut dyn Observer,
    holder: impl FnOnce() -> String,
    mut attempt: impl FnMut() -> Result<Option<T>>,
) -> Result<T> {
    if let Some(value) = attempt()? {
        return Ok(value);
    }
    observer.waiting(&holder());
    poll(observer, attempt)
}

use std::time::Duration;

use crate::{Error, Result, Step};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Hears of progress and can stop the work. `()` is one that does neither.
pub trait Observer {
    /// How this caller is named to others who wait for it.
    fn holder(&self) -> String {
        format!("process {}", std::process::id())
    }

    /// Somebody else is working on this index, and is being waited for.
    fn waiting(&self, _holder: &str) {}

    /// A step is about to run.
    fn step(&self, _step: &Step) {}

    /// Once this is true, any wait ends and no further step starts. Stopping a
    /// program that already runs is the caller's job.
    fn is_interrupted(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// Says whom it waits for, and polls: blocking could not be interrupted.
pub(crate) fn wait_for<T>(
    observer: &dyn Observer,
    holder: impl FnOnce() -> String,
    mut attempt: impl FnMut() -> Result<Option<T>>,
) -> Result<T> {
    let mut holder = Some(holder);
    while !observer.is_interrupted() {
        if let Some(value) = attempt()? {
            return Ok(value);
        }
        if let Some(holder) = holder.take() {
            observer.waiting(&holder());
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    Err(Error::Interrupted)
}

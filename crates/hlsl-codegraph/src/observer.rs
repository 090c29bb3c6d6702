use crate::Step;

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

    /// Once this is true, any wait ends, CodeGraph is stopped and no further step starts.
    fn is_interrupted(&self) -> bool {
        false
    }
}

impl Observer for () {}

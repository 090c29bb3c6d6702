use camino::Utf8PathBuf;
use serde::Serialize;

use crate::Step;

/// Follows a change as it runs. `()` ignores everything.
pub trait Observer {
    /// The change waits for these holders of a lock; there may be no names.
    fn waiting(&self, _holders: &[String]) {}

    /// A step starts.
    fn step(&self, _step: &Step) {}

    /// Something is settled for one checkout.
    fn outcome(&self, _outcome: &Outcome) {}

    /// Whether git should draw its progress meters, as on a terminal.
    fn wants_progress(&self) -> bool {
        false
    }

    /// A piece of what git writes while it clones, fetches or checks out.
    /// Called only when [`Self::wants_progress`].
    fn progress(&self, _output: &[u8]) {}

    /// Once true, any wait ends, a running git is stopped and the change ends with
    /// [`Error::Interrupted`](crate::Error::Interrupted). A brief write is let
    /// finish; its git has `HD_UNINTERRUPTIBLE` in its environment.
    fn is_interrupted(&self) -> bool {
        false
    }
}

impl Observer for () {}

impl Observer for hlsl_process::CancelToken {
    fn is_interrupted(&self) -> bool {
        self.is_cancelled()
    }
}

/// What a change did to one checkout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The checkout.
    pub path: Utf8PathBuf,
    /// What happened to it.
    #[serde(flatten)]
    pub effect: Effect,
}

/// The ways in which a change leaves a checkout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "effect", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Effect {
    /// It was cloned from `url`.
    Cloned { url: String },
    /// A clone that was there already became a submodule.
    Adopted,
    /// Its remote now has the `url` that `.gitmodules` gives.
    Synced { url: String },
    /// It was made, on `branch` at `commit`.
    Created { branch: String, commit: String },
    /// It was removed. Its `branch`, if it had one, is kept.
    Removed { branch: Option<String> },
    /// It went `from` one commit `to` another.
    Updated { from: String, to: String },
    /// It has its whole history, which is this many `commits` on all branches.
    Deepened { commits: u64 },
    /// Its history was cut, which freed this many bytes.
    Truncated { freed_bytes: u64 },
    /// Its git links hold again.
    Repaired,
    /// Nothing was done, for this `reason`.
    Unchanged { reason: String },
}

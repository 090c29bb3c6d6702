//! Finds the commit that broke something. A [`Bisection`] names the commit to
//! try next and leaves the trying to its caller, so it knows nothing of git or
//! of builds.
//!
//! ```
//! use hlsl_triage::bisect::{Bisection, Finding, Next, Observation};
//!
//! // Each commit after the good one with its parents, newest first.
//! let history = [("d", ["c"]), ("c", ["b"]), ("b", ["a"])];
//! let mut bisection = Bisection::new("a", history);
//! let finding = loop {
//!     match bisection.next() {
//!         Next::Try(step) if step.commit.as_str() < "c" => bisection.record(Observation::Passed),
//!         Next::Try(_) => bisection.record(Observation::Failed),
//!         Next::Done(finding) => break finding,
//!     };
//! };
//! assert_eq!(finding, Finding::FirstBad("c".into()));
//! ```

mod bisection;
mod graph;
mod terms;
mod watched;

pub use bisection::Bisection;
pub use terms::{End, Finding, Next, Observation, Step, Trial, Verdict};

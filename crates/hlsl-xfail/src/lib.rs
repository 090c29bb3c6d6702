#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod check;
mod condition;
mod edit;
mod error;
mod features;
mod issue;
mod list;
mod machine;
mod script;
mod suggest;
mod suite;

pub use check::{Finding, FindingKind, Severity};
pub use condition::Condition;
pub use edit::{Edit, KeptLine, KeptReason, Plan, Removal};
pub use error::{Error, Result};
pub use issue::{Citation, Issue};
pub use list::{IssueGroup, ListFilter, ListedLine};
pub use machine::Machine;
pub use script::{Directive, Expectation, Keyword, Script};
pub use suggest::{Change, Observation, Obstacle, ObstacleKind, Status, Suggestion, Suggestions};
pub use suite::{Suite, Test};

#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

pub mod bisect;
mod bug_report;
pub mod ci;
mod compare;
mod diff;
mod error;
mod failure;
mod listing;
mod markdown;
mod owner;
mod report;
mod run;
mod setup;
mod status;
mod store;
mod test_result;
mod transcript;

pub use compare::{Column, Comparison, Row, Suspect};
pub use diff::{Change, ChangeKind, Diff, Verdict};
pub use error::{Error, Result};
pub use failure::{Failure, FailureGroup, InvalidModule, Mismatch, Stage, WrongElement};
pub use listing::ListingKind;
pub use owner::{Locator, Owner};
pub use report::{Limit, Report};
pub use run::{Run, RunState};
pub use setup::{Checkout, Compiler, Setup, SetupDifference};
pub use status::Status;
pub use store::{History, Listing, Naming, Recording, Store};
pub use test_result::TestResult;

//! The git side of a bisection: the commits to search.

mod deepen;
mod range;

pub use range::CommitRange;

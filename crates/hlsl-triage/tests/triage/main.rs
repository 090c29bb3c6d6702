//! The library through its public API.

mod compare;
mod diff;
mod logs;
mod report;
mod stages;
mod store;

//! The library through its public API.

mod compare;
mod diff;
mod following;
mod limits;
mod logs;
mod report;
mod stages;
mod store;

//! The library through its public API.

mod causes;
mod compare;
mod diff;
mod following;
mod limits;
mod listings;
mod logs;
mod report;
mod stages;
mod store;

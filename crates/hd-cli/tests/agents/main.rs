//! What a coding agent needs: jobs, errors as data, events, and results that survive a cut.
#![cfg(target_os = "linux")]

mod budget;
mod crowd;
mod cuts;
mod data;
mod jobs;
mod page;

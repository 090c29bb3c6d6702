//! The libraries' errors hold facts. Here they get hints, and an exit status.

mod bisect;
mod bootstrap;
mod build;
mod cache;
mod codegraph;
mod engine;
mod files;
mod import;
mod installed;
mod resolve;
mod suite;
mod triage;
mod vulkan;
mod worktree;
mod xfail;

pub use bisect::{because, end_name};

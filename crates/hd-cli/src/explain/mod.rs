//! The libraries' errors hold facts. Here they get hints, and an exit status.

mod build;
mod cache;
mod codegraph;
mod files;
mod import;
mod installed;
mod resolve;
mod triage;
mod worktree;

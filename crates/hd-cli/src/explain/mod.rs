//! The libraries' errors hold facts. Here they get hints, and an exit status.

mod build;
mod files;
mod resolve;
mod worktree;

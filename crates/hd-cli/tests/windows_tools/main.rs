//! What `hd` does for Windows' tools and suites. What can be shown on Linux too, is.

mod suites;
#[cfg(windows)]
mod visual_studio;

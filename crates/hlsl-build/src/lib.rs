//! What to run: flag templates, plans, locks, CMake, Ninja and lit.

pub mod cache;
pub mod import;
pub mod installed;
pub mod memory;

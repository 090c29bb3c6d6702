//! The compiler cache, with the real CMake, Ninja, compilers and servers.
#![cfg(unix)]

mod edits;
mod memory;
mod network;
mod precompiled;
mod project;
mod selection;
mod sharing;

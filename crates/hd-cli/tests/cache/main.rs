//! The compiler cache, memory and disk space, through the `hd` command.
#![cfg(unix)]

mod cached;
mod disk;
mod memory;
mod settings;
mod sharing;

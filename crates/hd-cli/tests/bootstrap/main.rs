//! `hd bootstrap`, with the real micromamba and a small channel on disk.
#![cfg(target_os = "linux")]

mod channel;
mod getting;
mod safety;
mod using;

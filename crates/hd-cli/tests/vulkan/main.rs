//! The driver commands and `hd doctor`, with the real loader and lavapipe beside
//! drivers that crash and hang.
#![cfg(target_os = "linux")]

mod choosing;
mod doctor;
mod faulty;
mod passing_over;
mod probing;
mod suites;

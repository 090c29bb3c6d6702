//! Holds `hd` to release `fb9c290`: its flags, exit codes and JSON, and the
//! files that it stored. That release's own binary made the fixtures.

mod bisection;
mod documents;
#[expect(dead_code)]
#[path = "../vulkan/faulty.rs"]
mod faulty;
mod flags;
mod recording;
mod stamps;
mod stored;
mod transcript;
mod workspace;

//! Kills, crowds, odd machines and odd names. `HD_FAULT_SEED` chooses the
//! random moments and `HD_FAULT_SCALE` multiplies their number.

mod chance;
mod crowd;
mod disk;
mod killer;
mod kills;
mod names;
mod saved_files;
mod state;
mod surroundings;
mod syscalls;

/// The arguments of the cheapest run that involves Clang.
const ONE_TEST: [&str; 3] = ["test", "clang-vk", "Basic/add.test"];

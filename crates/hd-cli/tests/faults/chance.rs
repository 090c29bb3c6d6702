//! The seed and the length of a run.

use fastrand::Rng;

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |value| value.parse().expect(name))
}

pub fn generator() -> Rng {
    Rng::with_seed(setting("HD_FAULT_SEED"))
}

/// How often to do what CI does `quick` times.
pub fn rounds(quick: usize) -> usize {
    quick * setting("HD_FAULT_SCALE") as usize
}

//! Plays seeded sequences of a user's moves against the `hd` binary, beside a
//! small model. After every step, `hd` has exited 0 only if the model says that
//! the sources on disk pass, and no work is gone.
//!
//! docs/developing.md has the settings, and says how to add a move.

mod campaign;
mod fault;
mod game;
mod liars;
mod model;
mod moves;
mod shell;
mod shrink;
mod sources;
mod stories;
mod tally;
mod verdict;
mod work;

use campaign::Campaign;

#[test]
fn no_false_green_and_no_lost_work() {
    let (tally, faults) = Campaign::from_env().run();
    assert!(faults.is_empty(), "found {faults:?}; the scripts are above");
    assert!(tally.saw_enough(), "too little was seen: {tally}");
}

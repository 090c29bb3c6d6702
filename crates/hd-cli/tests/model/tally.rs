//! What a run did, so that one which proves nothing is seen as such.

use std::collections::BTreeMap;
use std::fmt;

#[derive(Debug, Default)]
pub struct Tally {
    /// Steps, by the name of their move.
    pub moves: BTreeMap<&'static str, usize>,
    /// Test runs that exited 0.
    pub greens: usize,
    /// Test runs that exited 1.
    pub reds: usize,
    /// Builds that exited 0, and whose product was checked.
    pub builds: usize,
    /// Commands of any kind that exited 2.
    pub refusals: usize,
    /// Kills that came before the command's end.
    pub kills: usize,
    /// Edits that came while something was being built.
    pub edits_in_builds: usize,
}

impl Tally {
    pub fn steps(&self) -> usize {
        self.moves.values().sum()
    }

    pub fn add(&mut self, other: &Self) {
        for (name, count) in &other.moves {
            *self.moves.entry(name).or_default() += count;
        }
        self.greens += other.greens;
        self.reds += other.reds;
        self.builds += other.builds;
        self.refusals += other.refusals;
        self.kills += other.kills;
        self.edits_in_builds += other.edits_in_builds;
    }

    /// Whether each outcome came at least once in 200 steps, a fraction of the usual rate.
    pub fn saw_enough(&self) -> bool {
        let counts = [self.greens, self.reds, self.builds, self.refusals];
        counts.iter().all(|count| *count >= self.steps() / 200)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (steps, greens, reds) = (self.steps(), self.greens, self.reds);
        write!(f, "{steps} steps: {greens} greens, {reds} reds, ")?;
        write!(f, "{} checked builds, ", self.builds)?;
        write!(f, "{} refusals, {} kills, ", self.refusals, self.kills)?;
        write!(f, "{} edits during a build", self.edits_in_builds)
    }
}

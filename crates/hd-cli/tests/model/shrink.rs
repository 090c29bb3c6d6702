//! Cuts a failing sequence down to one that still shows a fault of its kind.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use camino::Utf8Path;
use hd_testkit::{Sample, write};

use crate::fault::{Fault, Kind};
use crate::game::Game;
use crate::model::REPOS;
use crate::moves::Move;
use crate::shell::Setup;

/// The rest of the script runs with none of the caller's variables, as it did here.
const PREAMBLE: &str = concat!(
    r#"#!/bin/sh
# Exits 1 while the fault shows. HD_MODEL_PROGRAM names another hd to try.
if [ "$1" != --in ]; then
    D=$(realpath "$(mktemp -d)") && echo "The sample is in $D"
    (cd '"#,
    env!("CARGO_MANIFEST_DIR"),
    r#"' && cargo run -q -p hd-testkit --bin make-sample -- --light "$D") || exit 2
    exec env -i HD_MODEL_PROGRAM="$HD_MODEL_PROGRAM" /bin/sh "$0" --in "$D"
fi
D=$2
"#
);

pub struct Failure {
    pub setup: Setup,
    /// The last one shows the fault.
    pub moves: Vec<Move>,
    pub fault: Fault,
    script: String,
    last_words: String,
}

impl Failure {
    pub fn new(setup: &Setup, game: Game, fault: Fault) -> Self {
        Self {
            setup: setup.clone(),
            script: game.shell.script(),
            moves: game.played,
            last_words: game.last_words,
            fault,
        }
    }

    /// Plays moves on a new sample.
    pub fn of(setup: &Setup, moves: &[Move]) -> Option<Self> {
        let mut game = Game::new(setup);
        let fault = moves.iter().try_for_each(|next| game.play(next)).err()?;
        Some(Self::new(setup, game, fault))
    }

    /// A whole `sh` script: a new sample, the commands, and a check for the fault.
    pub fn script(&self) -> String {
        let words: Vec<_> = self.last_words.lines().collect();
        let tail = words[words.len().saturating_sub(8)..].join("\n#   ");
        let (commands, symptom) = (&self.script, &self.fault.symptom);
        let fault = self.fault.to_string();
        let fault = shlex::try_quote(&fault).unwrap();
        format!(
            "{PREAMBLE}{commands}# The last hd said:\n#   {tail}\n\
             if {symptom}; then\n    echo {fault}\n    exit 1\nfi\n"
        )
    }

    /// Whether the script shows the fault, with this program as `hd`.
    pub fn script_fails_with(&self, program: &Utf8Path) -> bool {
        let sample = Sample::new();
        let file = sample.dir().join("script");
        write(&file, self.script());
        let shell = sample.run("sh", sample.dir()).arg(file).arg("--in");
        let shell = shell.arg(sample.dir()).env("HD_MODEL_PROGRAM", program);
        shell.output().shell_status() == 1
    }

    /// Starts no new attempt once `patience` has run out.
    pub fn shrink(self, patience: Duration) -> Self {
        // Each attempt at a hang would take minutes.
        if self.fault.kind == Kind::Panic {
            return self;
        }
        let mut search = Search {
            best: self,
            start: Instant::now(),
            patience,
        };
        search.keep_the_end();
        search.drop_groups();
        search.drop_chunks();
        search.calm();
        search.best
    }
}

struct Search {
    best: Failure,
    start: Instant,
    patience: Duration,
}

impl Search {
    /// Takes a candidate as the best if it fails in the same way.
    fn attempt(&mut self, setup: &Setup, moves: &[Move]) -> bool {
        if self.start.elapsed() >= self.patience {
            return false;
        }
        let failure = Failure::of(setup, moves);
        let same = failure.filter(|it| it.fault.kind == self.best.fault.kind);
        same.map(|failure| self.best = failure).is_some()
    }

    /// Tries the sequence without the moves that match, but for its last `spared`.
    fn drop_matching(&mut self, spared: usize, matches: impl Fn(&Move) -> bool) -> bool {
        let (setup, all) = (self.best.setup.clone(), &self.best.moves);
        let (start, end) = all.split_at(all.len().saturating_sub(spared));
        let kept = start.iter().filter(|it| !matches(it)).chain(end);
        let moves: Vec<_> = kept.cloned().collect();
        moves.len() < all.len() && self.attempt(&setup, &moves)
    }

    /// Most faults need only the last few moves and the worktrees that they are in.
    /// Failing that, early builds go first, since they make each attempt slow.
    fn keep_the_end(&mut self) {
        for spared in [5, 20, 80] {
            if self.drop_matching(spared, |it| !it.shapes_the_workspace())
                || self.drop_matching(spared, |it| matches!(it, Move::Build(_) | Move::Test(_)))
            {
                return;
            }
        }
    }

    fn drop_groups(&mut self) {
        for repo in REPOS {
            self.drop_matching(1, |it| it.is_only_in(repo));
        }
        let names: BTreeSet<_> = self.best.moves.iter().map(Move::name).collect();
        if self.best.moves.len() > 2 * names.len() {
            for name in names {
                self.drop_matching(1, |it| it.name() == name);
            }
        }
    }

    fn drop_chunks(&mut self) {
        let setup = self.best.setup.clone();
        let mut size = self.best.moves.len() / 2;
        while size > 0 {
            // From the back, so that a move goes before those that it depends on.
            let mut end = self.best.moves.len() - 1;
            while end > 0 {
                let start = end.saturating_sub(size);
                let mut moves = self.best.moves.clone();
                moves.drain(start..end);
                self.attempt(&setup, &moves);
                end = start.min(self.best.moves.len() - 1);
            }
            size = if size == 1 { 0 } else { size.div_ceil(2) };
        }
    }

    fn calm(&mut self) {
        let mut setup = self.best.setup.clone();
        for index in 0..self.best.moves.len() {
            let mut moves = self.best.moves.clone();
            if let Some(calm) = moves.get(index).and_then(Move::calmed) {
                moves[index] = calm;
                self.attempt(&setup, &moves);
            }
        }
        if std::mem::take(&mut setup.ccache) {
            self.attempt(&setup, &self.best.moves.clone());
        }
    }
}

//! Plays many sequences side by side, and reports on them.

use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;

use camino::Utf8PathBuf;

use crate::fault::Kind;
use crate::game::Game;
use crate::shell::Setup;
use crate::shrink::Failure;
use crate::stories::Teller;
use crate::tally::Tally;

/// Long, because a new sample has to build everything first.
const LONG_SEQUENCE: usize = 500;

pub struct Campaign {
    program: Utf8PathBuf,
    first_seed: usize,
    sequences: usize,
    steps_each: usize,
    shrink_time: Duration,
    /// Names of stories that are left out.
    without: Vec<String>,
}

fn setting(name: &str) -> Option<String> {
    std::env::var(format!("HD_MODEL_{name}")).ok()
}

fn number(name: &str) -> Option<usize> {
    setting(name).map(|value| value.parse().expect(name))
}

/// Goes past the test harness, which shows nothing of a test that passes.
#[allow(clippy::explicit_write, reason = "the harness captures `eprintln!`")]
fn report(text: &str) {
    writeln!(std::io::stderr(), "{text}").unwrap();
}

impl Campaign {
    pub fn from_env() -> Self {
        let steps = number("STEPS").unwrap_or(200);
        let sequences = number("SEQUENCES").unwrap_or(steps.div_ceil(LONG_SEQUENCE).max(2));
        let program = setting("PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_hd").into());
        let without = setting("WITHOUT").unwrap_or_default();
        Self {
            program: hlsl_fs::canonicalize(program).expect("HD_MODEL_PROGRAM"),
            first_seed: number("SEED").unwrap_or(1),
            sequences,
            steps_each: steps.div_ceil(sequences),
            shrink_time: Duration::from_secs(number("SHRINK").unwrap_or(120) as u64),
            without: without.split_terminator(',').map(String::from).collect(),
        }
    }

    /// Returns the counts, and the kind of each sequence's fault.
    pub fn run(&self) -> (Tally, Vec<Kind>) {
        let seeds = Mutex::new(self.first_seed..self.first_seed + self.sequences);
        let next_seed = || seeds.lock().unwrap().next();
        let (total, faults) = (Mutex::new(Tally::default()), Mutex::new(Vec::new()));
        std::thread::scope(|scope| {
            for _ in 0..std::thread::available_parallelism().unwrap().get() {
                scope.spawn(|| {
                    while let Some(seed) = next_seed() {
                        let (tally, failure) = self.play(seed);
                        report(&format!("seed {seed}: {tally}"));
                        total.lock().unwrap().add(&tally);
                        if let Some(failure) = failure {
                            faults.lock().unwrap().push(failure.fault.kind);
                            self.explain(seed, failure);
                        }
                    }
                });
            }
        });
        let total = total.into_inner().unwrap();
        report(&format!("in all, {total}\n{:?}", total.moves));
        (total, faults.into_inner().unwrap())
    }

    fn play(&self, seed: usize) -> (Tally, Option<Failure>) {
        let setup = Setup {
            program: self.program.clone(),
            ccache: seed.is_multiple_of(2),
        };
        let mut game = Game::new(&setup);
        let mut teller = Teller::new(seed as u64, &self.without);
        let mut result = Ok(());
        while result.is_ok() && game.played.len() < self.steps_each {
            let next = teller.next(&game.model);
            result = game.play(&next);
        }
        let tally = std::mem::take(&mut game.tally);
        let failure = result.err().map(|fault| Failure::new(&setup, game, fault));
        (tally, failure)
    }

    fn explain(&self, seed: usize, failure: Failure) {
        let (steps, without) = (failure.moves.len(), self.without.join(","));
        report(&format!(
            "seed {seed}: {}\n  again: HD_MODEL_SEED={seed} HD_MODEL_STEPS={steps} \
             HD_MODEL_SEQUENCES=1 HD_MODEL_WITHOUT={without}",
            failure.fault
        ));
        let short = failure.shrink(self.shrink_time);
        let file = format!("{}/model/seed-{seed}.sh", env!("CARGO_TARGET_TMPDIR"));
        let (steps, script) = (short.moves.len(), short.script());
        hd_testkit::write(&file, &script);
        let repeats = short.fault.kind != Kind::Panic && short.script_fails_with(&self.program);
        let outcome = if repeats { "shows" } else { "may not show" };
        report(&format!(
            "seed {seed}: in {steps} steps, {file} {outcome} it\n{script}"
        ));
    }
}

use std::process::{Command, Stdio};
use std::time::Instant;

use hd_testkit::Run;

/// The program that is measured, and the release that it must keep up with.
pub fn programs() -> [String; 2] {
    let release = std::env::var("HD_RELEASE").expect("`./dev bench` sets HD_RELEASE");
    [env!("CARGO_BIN_EXE_hd").into(), release]
}

/// Commands that are timed as one, each after the other.
pub struct Work(Vec<Command>);

impl Work {
    pub fn of(runs: impl IntoIterator<Item = Run>) -> Self {
        Self(runs.into_iter().map(Run::into_command).collect())
    }

    pub fn milliseconds(&mut self) -> f64 {
        let start = Instant::now();
        for command in &mut self.0 {
            let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
            assert!(status.unwrap().success(), "{command:?} failed");
        }
        start.elapsed().as_secs_f64() * 1000.0
    }
}

/// The median time of each, in milliseconds. They take turns, so that a change
/// in the machine's load falls on all alike.
pub fn medians<const N: usize>(rounds: usize, mut works: [Work; N]) -> [f64; N] {
    let mut round = || works.each_mut().map(Work::milliseconds);
    round();
    let times: Vec<_> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|work| {
        let mut times: Vec<f64> = times.iter().map(|round| round[work]).collect();
        times.sort_by(f64::total_cmp);
        times[rounds / 2]
    })
}

/// Prints one figure, and whether it meets its target.
pub fn report(what: &str, figure: &str, met: bool) {
    let verdict = if met { "ok" } else { "MISSED" };
    println!("  {what:<20} {figure:<72} {verdict}");
}

//! Sends SIGKILL to a command at random moments.

use std::time::{Duration, Instant};

use hd_testkit::{Repo, Run, Sample, read, write};

use crate::{chance, syscalls};

const KILLED: i32 = 128 + 9;

/// Kills what `prepare` returns until `kills` have hit, and calls `recover`
/// after each. Both get the number of the round.
///
/// Kills take turns: at one of `hd`'s own system calls, which a timer would
/// seldom hit; at a time, leaving its children running; and at a time, with its
/// process group.
pub fn kill_repeatedly(
    sample: &Sample,
    kills: usize,
    prepare: impl Fn(usize) -> Run,
    recover: impl Fn(usize),
) {
    let work =
        Repo::ALL.map(|repo| ["NEWS", "untracked"].map(|file| sample.checkout(repo).join(file)));
    for file in work.as_flattened() {
        write(file, file.as_str());
    }

    let mut random = chance::generator();
    let (mut calls, mut duration) = (Vec::new(), Duration::ZERO);
    let (mut round, mut hits) = (0, 0);
    while hits < chance::rounds(kills) {
        assert!(round < 50 + 10 * hits, "the kills keep missing");
        let command = prepare(round);
        let start = Instant::now();
        if round < 2 {
            // The first round does extra work, so the second one sets the range.
            calls = syscalls::record(sample, command);
            duration = start.elapsed();
        } else {
            let output = if hits % 3 == 0 {
                let call = random.choice(&calls).unwrap();
                note(round, call);
                call.inject("signal=KILL", command).output()
            } else {
                let (delay, with_group) = (duration.mul_f64(random.f64()), hits % 3 == 2);
                note(round, (delay, with_group));
                let running = command.spawn();
                let output = running.kill_after(delay, with_group);
                if output.status.success() {
                    duration = start.elapsed();
                }
                output
            };
            if output.shell_status() == KILLED {
                hits += 1;
            } else {
                output.ok();
            }
        }
        recover(round);
        for file in work.as_flattened() {
            assert_eq!(read(file), *file);
        }
        round += 1;
    }
}

#[expect(
    clippy::print_stderr,
    reason = "the harness shows it if the test fails"
)]
fn note(round: usize, moment: impl std::fmt::Debug) {
    eprintln!("round {round}: kill at {moment:?}");
}

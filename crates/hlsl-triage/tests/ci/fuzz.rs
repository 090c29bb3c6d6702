//! Mutates the samples, and checks what must hold for any input.
//!
//! `HD_FUZZ_SEED` and `HD_FUZZ_ROUNDS` run it on other inputs, and for longer.

use std::collections::BTreeSet;

use fastrand::Rng;
use hlsl_triage::RunState;

use crate::samples::*;

const FRAGMENTS: [&str; 16] = [
    "\n",
    "\r",
    "\t",
    "\x1b",
    "\x1b[",
    "\u{feff}",
    "\u{e9}",
    " :: ",
    "--",
    STARS,
    "0",
    "99999999",
    "18446744073709551616",
    "/0/1",
    "]]>",
    "&#",
];

fn mutate(rng: &mut Rng, input: &mut Vec<u8>, samples: &[Vec<u8>]) {
    let start = rng.usize(..=input.len());
    let end = (start + rng.usize(..200)).min(input.len());
    let donor = &samples[rng.usize(..samples.len())];
    let lines = |bytes: &[u8]| -> Vec<Vec<u8>> {
        (bytes.split_inclusive(|byte| *byte == b'\n').map(Vec::from)).collect()
    };
    match rng.u8(..7) {
        0 => drop(input.drain(start..end)),
        1 if start < end => input[start] = rng.u8(..),
        2 => drop(input.splice(start..start, rng.choice(FRAGMENTS).unwrap().bytes())),
        3 => input.extend(&donor[rng.usize(..donor.len())..]),
        _ => {
            let (mut own, others) = (lines(input), lines(donor));
            let (at, from) = (rng.usize(..=own.len()), rng.usize(..others.len()));
            let replaced = at..(at + rng.usize(..3)).min(own.len());
            own.splice(replaced, others.into_iter().skip(from).take(rng.usize(..6)));
            *input = own.concat();
        }
    }
}

/// Gives the state, if it was read.
fn check(input: &[u8]) -> Option<RunState> {
    let results = match read(input) {
        Ok(results) => results,
        Err(error) => {
            assert!(error.to_string().len() < 2000);
            return None;
        }
    };
    let distinct: BTreeSet<_> = labels(&results).into_iter().collect();
    assert!(!distinct.is_empty() && distinct.len() == results.jobs().len());
    for job in results.jobs() {
        assert!(job.caveats().iter().all(|it| !it.to_string().is_empty()));
        for test in job.report().tests() {
            test.failure();
        }
        for flaky in job.flaky() {
            let kept = job
                .report()
                .get(&flaky.suite, &flaky.name)
                .unwrap()
                .status();
            assert_eq!(
                kept.is_failure(),
                flaky.statuses.iter().any(|it| it.is_failure())
            );
        }
    }
    let tests = results.jobs().iter().map(|it| it.report().tests().len());
    let tests: usize = tests.sum();
    let merged = results.into_one(None).ok()?;
    assert_eq!(merged.report().tests().len(), tests);
    Some(merged.state())
}

#[test]
fn no_mutation_of_a_sample_breaks_the_readers() {
    let setting = |name| {
        std::env::var(name)
            .ok()
            .map(|it| it.parse::<u64>().unwrap())
    };
    let seed = setting("HD_FUZZ_SEED").unwrap_or(1);
    let features = "  OffloadTest-vk - 3 tests\n    Available Features: Vulkan Half\n";
    let shard = "Script:\n--\nT --gtest_filter=A.b\n--\nfailed\n";
    let samples: [Vec<u8>; _] = [
        lit("vk").into(),
        (lit("vk") + features + &lit("vk").replace("XFAIL", "FAIL")).into(),
        lit_with("Unit", &[("T/0/2", "FAIL"), ("T/1/2", "PASS")], shard).into(),
        old_lit().into(),
        xunit().into(),
        job_log("amd", &lit("d3d12")).into(),
        (gh_log("amd", &lit("vk")) + &gh_log("intel", &lit("vk"))).into(),
        zip_of(&[
            ("0_a.txt", lit("mtl")),
            ("b/1_Set up job.txt", old_lit()),
            ("c", xunit()),
        ]),
    ];
    let mut rng = Rng::with_seed(seed);
    let mut outcomes = Vec::new();
    for round in 0..setting("HD_FUZZ_ROUNDS").unwrap_or(4000) {
        let mut input = samples[rng.usize(..samples.len())].clone();
        for _ in 0..rng.u8(1..8) {
            mutate(&mut rng, &mut input, &samples);
        }
        let Ok(outcome) = std::panic::catch_unwind(|| check(&input)) else {
            panic!("seed {seed}, round {round}: {}", input.escape_ascii());
        };
        if !outcomes.contains(&outcome) {
            outcomes.push(outcome);
        }
    }
    // Otherwise the mutations are too mild, or too wild, to reach much.
    for outcome in [None, Some(RunState::Complete), Some(RunState::Interrupted)] {
        assert!(outcomes.contains(&outcome), "{outcome:?}");
    }
}

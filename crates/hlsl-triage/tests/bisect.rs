//! The choosing and judging of commits, on made-up histories.

use std::collections::BTreeSet;

use camino::Utf8Path;
use hlsl_triage::Report;
use hlsl_triage::bisect::{Bisection, End, Finding, Next, Observation, Verdict};
use proptest::prelude::*;
use proptest::sample::Index;

/// Commits `1..=count` in a row, after the good commit 0.
fn line(count: usize) -> Bisection {
    let history = (1..=count)
        .rev()
        .map(|n| (n.to_string(), [(n - 1).to_string()]));
    Bisection::new("0", history)
}

fn run<'a>(bisection: &mut Bisection, observe: impl Fn(usize) -> Observation<'a>) -> Finding {
    loop {
        match bisection.next() {
            Next::Try(step) => bisection.record(observe(step.commit.parse().unwrap())),
            Next::Done(finding) => return finding,
        };
    }
}

fn observe(is_bad: bool, is_skipped: bool) -> Observation<'static> {
    match (is_skipped, is_bad) {
        (true, _) => Observation::Untestable("it does not build"),
        (_, true) => Observation::Failed,
        _ => Observation::Passed,
    }
}

/// A run of `a.test`, `b.test`…, one for each status.
fn report(statuses: &[&str]) -> Report {
    let tests = statuses.iter().zip('a'..).map(|(code, name)| {
        serde_json::json!({"name": format!("OffloadTest-vk :: Basic/{name}.test"), "code": code})
    });
    let json = serde_json::json!({"tests": tests.collect::<Vec<_>>()});
    Report::parse(json.to_string().as_bytes()).unwrap()
}

fn verdicts(runs: &[&[&str]]) -> Vec<Verdict> {
    let mut bisection = line(1000);
    let mut verdict = |run| {
        bisection
            .record(Observation::Tested(&report(run)))
            .unwrap()
            .verdict
    };
    runs.iter().map(|run| verdict(run)).collect()
}

proptest! {
    #[test]
    fn the_culprit_is_found_among_merges_and_skips(
        shape in prop::collection::vec((any::<Index>(), prop::bool::weighted(0.3), prop::bool::weighted(0.15)), 1..40),
        culprit in any::<Index>(),
    ) {
        // The last commit merges every open branch, so that all lead to it.
        let last = shape.len() + 1;
        let mut parents = vec![BTreeSet::new()];
        for (n, (other, merges, _)) in shape.iter().enumerate() {
            parents.push([other.index(n + 1)].into_iter().chain(merges.then_some(n)).collect());
        }
        parents.push((1..last).filter(|n| !parents.iter().any(|p| p.contains(n))).collect());
        let culprit = 1 + culprit.index(last);
        let mut bad = BTreeSet::from([culprit]);
        for (n, parents) in parents.iter().enumerate() {
            if !parents.is_disjoint(&bad) {
                bad.insert(n);
            }
        }
        let skips = |n: usize| (1..last).contains(&n) && shape[n - 1].2;
        let history = (1..=last).rev().map(|n| (n.to_string(), parents[n].iter().map(usize::to_string)));

        match run(&mut Bisection::new("0", history), |n| observe(bad.contains(&n), skips(n))) {
            Finding::FirstBad(found) => prop_assert_eq!(found, culprit.to_string()),
            Finding::OneOf(mut found) => {
                prop_assert!(found.contains(&culprit.to_string()));
                prop_assert!(bad.contains(&found.pop().unwrap().parse().unwrap()));
                prop_assert!(found.iter().all(|id| skips(id.parse().unwrap())));
                prop_assert!(skips(culprit) || parents[culprit].iter().any(|&n| skips(n)));
            }
            wrong @ Finding::WrongEnd(..) => prop_assert!(false, "{:?}", wrong),
        }
    }

    #[test]
    fn no_more_steps_are_taken_than_were_announced(count in 1..300usize, culprit in any::<Index>()) {
        let mut bisection = line(count);
        let Next::Try(first) = bisection.next() else { panic!() };
        run(&mut bisection, |n| observe(n > culprit.index(count), false));
        let taken = bisection.trials().len();
        prop_assert!((first.left..=first.left + 1).contains(&taken));
    }
}

#[test]
fn a_long_run_of_broken_builds_is_stepped_over() {
    let mut bisection = line(1000);
    let finding = run(&mut bisection, |n| {
        observe(n >= 900, (400..600).contains(&n))
    });
    assert_eq!(finding, Finding::FirstBad("900".into()));
    assert!(bisection.trials().len() <= 14, "{:?}", bisection.trials());
}

#[test]
fn skips_before_the_first_bad_commit_leave_several() {
    let finding = run(&mut line(20), |n| observe(n >= 9, n == 7 || n == 8));
    assert_eq!(
        finding,
        Finding::OneOf(["7", "8", "9"].map(Into::into).into())
    );
}

#[test]
fn each_end_is_checked() {
    let end = |observe: fn(usize) -> Observation<'static>| match run(&mut line(9), observe) {
        Finding::WrongEnd(end, trial) => (end, trial.verdict),
        other => panic!("{other:?}"),
    };
    assert_eq!(end(|_| Observation::Passed), (End::Bad, Verdict::Good));
    assert_eq!(end(|_| Observation::Failed), (End::Good, Verdict::Bad));
    assert_eq!(
        end(|n| observe(true, n == 0)),
        (End::Good, Verdict::Skipped)
    );
}

#[test]
fn only_tests_that_broke_between_the_ends_decide() {
    use Verdict::{Bad, Good, Skipped};
    let runs: [(&[&str], _); 7] = [
        (&["FAIL", "FAIL", "PASS"], Bad),
        (&["FAIL", "PASS", "PASS"], Good),
        (&["FAIL", "PASS", "FAIL"], Good),
        (&["PASS", "XPASS", "PASS"], Bad),
        (&["PASS", "UNSUPPORTED", "PASS"], Skipped),
        (&["PASS"], Skipped),
        (&["UNSUPPORTED"], Skipped),
    ];
    assert_eq!(verdicts(&runs.map(|run| run.0)), runs.map(|run| run.1));
    assert_eq!(
        verdicts(&[&["FAIL", "PASS"], &["FAIL", "PASS"]]),
        [Bad, Bad]
    );
    // A test that is newer than the good end is not missed before it exists.
    assert_eq!(
        verdicts(&[&["PASS", "FAIL"], &["PASS"], &["PASS"]]),
        [Bad, Good, Good]
    );
}

#[test]
fn saved_verdicts_serve_only_the_same_question() {
    let file = Utf8Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/bisection-1.json");
    assert!(!line(8).resume(&file, "test vk Feature").unwrap());
    assert!(!line(9).resume(&file, "test vk Basic").unwrap());
    let mut bisection = line(8);
    assert!(bisection.resume(&file, "test vk Basic").unwrap());
    assert_eq!(
        bisection.deciding_tests().collect::<Vec<_>>(),
        [("vk", "Basic/b.test")]
    );
    assert!(matches!(bisection.next(), Next::Try(step) if step.number == 4 && step.commit != "4"));

    let dir = tempfile::tempdir().unwrap();
    let copy = Utf8Path::from_path(dir.path())
        .unwrap()
        .join("progress.json");
    bisection.record(Observation::Passed);
    bisection.save(&copy).unwrap();
    let mut again = line(8);
    assert!(again.resume(&copy, "test vk Basic").unwrap());
    assert_eq!(again.trials(), bisection.trials());
}

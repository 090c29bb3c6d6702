use hlsl_fs::Environment;
use hlsl_triage::ChangeKind::{Added, Changed, Fixed, NewlySkipped, Regressed, Removed};
use hlsl_triage::{Checkout, Diff, Setup, Verdict};

use crate::logs::{log, report, report_of};

#[test]
fn every_pair_of_statuses_has_its_kind() {
    let codes = [
        "PASS",
        "XFAIL",
        "XPASS",
        "FAIL",
        "TIMEOUT",
        "UNSUPPORTED",
        "SKIPPED",
    ];
    let (r, f, s, c) = (
        Some(Regressed),
        Some(Fixed),
        Some(NewlySkipped),
        Some(Changed),
    );
    let (added, gone) = (Some(Added), Some(Removed));
    // A row for each earlier status, a column for each later one.
    let kinds = [
        [None, c, r, r, r, s, gone],
        [c, None, r, r, r, s, gone],
        [f, c, None, r, r, s, gone],
        [f, c, c, None, c, s, gone],
        [f, c, c, c, None, s, gone],
        [c, c, r, r, r, None, gone],
        [added, added, added, added, added, added, None],
    ];
    for (was, row) in codes.iter().zip(kinds) {
        for (is, kind) in codes.iter().zip(row) {
            let (before, after) = (report(&[("a", was)]), report(&[("a", is)]));
            let seen = Diff::between(&before, &after)
                .changes()
                .first()
                .map(|c| c.kind());
            assert_eq!(seen, kind, "{was} to {is}");
        }
    }
}

#[test]
fn a_test_that_one_side_lacks_is_never_fixed() {
    let before = report(&[("a", "FAIL"), ("b", "FAIL"), ("d", "PASS"), ("e", "FAIL")]);
    let after = report(&[("b", "FAIL"), ("c", "PASS"), ("d", "FLAKYPASS")]);
    let diff = Diff::between(&before, &after);
    let seen: Vec<_> = diff
        .changes()
        .iter()
        .map(|c| (c.name(), c.kind()))
        .collect();
    assert_eq!(seen, [("a", Removed), ("c", Added), ("e", Removed)]);
    assert_eq!((diff.in_both(), diff.still_failing()), (2, 1));
    assert!(diff.changes()[0].after().is_none() && diff.changes()[1].before().is_none());
}

#[test]
fn a_failure_that_moves_to_another_stage_is_a_change() {
    let failing = |program| report_of(&[("vk", "a", "FAIL", &log(&[(program, "", 1)]))]);
    let (before, after) = (failing("offloader p"), failing("dxc a"));
    assert_eq!(Diff::between(&before, &after).changes()[0].kind(), Changed);
}

#[test]
fn a_baseline_excuses_only_its_own_failures() {
    let baseline = report(&[("good", "PASS"), ("bad", "FAIL")]);
    let verdict = |tests| Diff::between(&baseline, &report(tests)).verdict();
    assert_eq!(
        verdict(&[("good", "PASS"), ("bad", "FAIL")]),
        Verdict::Clean
    );
    assert_eq!(
        verdict(&[("good", "FAIL"), ("bad", "PASS")]),
        Verdict::Regressed
    );
    assert_eq!(
        verdict(&[("good", "PASS"), ("new", "FAIL")]),
        Verdict::NewFailures
    );
    assert_eq!(
        verdict(&[("good", "UNSUPPORTED")]),
        Verdict::NothingExecuted
    );
    assert_eq!(verdict(&[]), Verdict::NothingExecuted);
}

#[test]
fn setups_differ_in_each_edit_of_a_file_and_in_listed_variables_only() {
    let temp = tempfile::tempdir().unwrap();
    let dir = hlsl_fs::canonicalize(temp.path()).unwrap();
    let setup = |source: &str, gpu: &str, token: &str| {
        std::fs::write(dir.join("Sema.cpp"), source).unwrap();
        let mut checkout = Checkout::default();
        checkout.path = dir.clone();
        checkout.record_changes(["Sema.cpp".into()]);
        let mut setup = Setup::default();
        setup.checkouts.insert("llvm".into(), checkout);
        setup.cmake_args = vec!["-GNinja".into(), format!("-DGPU={gpu}")];
        setup.record_environment(&Environment::from_iter([
            ("OFFLOADTEST_GPU_NAME", gpu),
            ("GITHUB_TOKEN", token),
        ]));
        setup
    };
    let first = setup("one", "amd", "secret");
    assert_eq!(first.differences(&setup("one", "amd", "another")), []);
    let differences = first.differences(&setup("two", "intel", "secret"));
    let topics: Vec<_> = differences.iter().map(|d| d.what.as_str()).collect();
    assert_eq!(
        topics,
        [
            "llvm uncommitted Sema.cpp",
            "$OFFLOADTEST_GPU_NAME",
            "cmake -DGPU"
        ]
    );
    assert_eq!(differences[2].after.as_deref(), Some("intel"));
}

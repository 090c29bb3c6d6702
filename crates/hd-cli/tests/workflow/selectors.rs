//! Choosing a suite and its tests.

use hd_testkit::{Outcome, Repo, Sample, hd, write};

use crate::reading::{assert_refused, assert_resolves, results};

const ADD: &str = "clang-vk Basic/add.test PASS";
const MULTIPLY: &str = "clang-vk Basic/multiply.test PASS";
const SUBTRACT: &str = "clang-vk Feature/HLSLLib/subtract.test PASS";

#[test]
fn every_form_of_selector_works_and_several_run_their_union() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let absolute = offload.join("test/Basic/add.test");
    let cases: [(&str, &[&str], &[&str]); 11] = [
        (".", &["Basic/add.test"], &[ADD]),
        ("lib", &["test/Basic/add.test"], &[ADD]),
        ("test/Basic", &["add.test"], &[ADD]),
        ("test/Basic", &["."], &[ADD, MULTIPLY]),
        (".", &[absolute.as_str()], &[ADD]),
        (".", &["OffloadTest-clang-vk :: Basic/add.test"], &[ADD]),
        (".", &["Basic/"], &[ADD, MULTIPLY]),
        (".", &["mul.*y|subtract"], &[MULTIPLY, SUBTRACT]),
        (".", &["multiply", "subtract"], &[MULTIPLY, SUBTRACT]),
        (".", &["Basic/add.test", "subtract"], &[ADD, SUBTRACT]),
        (".", &["Basic", "Basic/add.test"], &[ADD, MULTIPLY]),
    ];
    for (directory, selectors, expected) in cases {
        let test = hd!(sample, offload.join(directory), "test", "clang-vk").args(selectors);
        assert_eq!(
            results(&test.json()),
            expected,
            "{selectors:?} in {directory}"
        );
    }
}

#[test]
fn a_path_beside_a_pattern_selects_only_itself() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    sample.add_test(&offload, "Bugs/c++.test", Outcome::Passes);
    for decoy in ["Bugs/cc.test", "Old/Bugs/c++.test", "Bugs/c++.test.test"] {
        sample.add_test(&offload, decoy, Outcome::FailsToCompare);
    }
    let test = hd!(
        sample,
        offload,
        "test",
        "clang-vk",
        "Bugs/c++.test",
        "multiply"
    );
    assert_eq!(
        results(&test.json()),
        [MULTIPLY, "clang-vk Bugs/c++.test PASS"]
    );
}

#[test]
fn a_mistyped_suite_or_selector_gets_a_suggestion_and_changes_nothing() {
    let sample = Sample::new();
    let offload = sample.add_worktree(Repo::Offload, "topic");
    sample.add_worktree(Repo::Golden, "b");
    hd!(sample, offload, "build").ok();
    let cases: [(&[&str], &str); 6] = [
        (&["clang-kv"], "clang-vk"),
        (&["clang-vk-basic"], "clang-vk"),
        (&["clang-d3d12"], "Direct"),
        (&["clang-vk", "Basic/mutliply.test"], "Basic/multiply.test"),
        (
            &["clang-vk", "Basic/add.test", "Basic/mutliply.test"],
            "Basic/multiply.test",
        ),
        (&["clang-vk", "Basic/add.test", "(unclosed"], "(unclosed"),
    ];
    for (arguments, hint) in cases {
        for flags in [&[][..], &["--golden", "b"]] {
            let test = hd!(sample, offload, "test").args(arguments).args(flags);
            assert_refused(&sample, test, &[hint]);
        }
    }
    assert!(sample.take_journal().is_empty());
    let golden = sample.checkout(Repo::Golden);
    assert_resolves(hd!(sample, offload, "info"), "golden", &golden, "root");
}

#[test]
fn a_file_of_another_worktree_is_not_taken_for_ours() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let theirs = sample
        .add_worktree(Repo::Offload, "b")
        .join("test/Basic/add.test");
    hd!(sample, offload, "test", "clang-vk", theirs).exits(2);
    write(offload.join("test/Empty/README.txt"), "");
    hd!(sample, offload, "test", "clang-vk", "Basic", "Empty")
        .exits(2)
        .says("Empty");
    assert!(sample.take_journal().is_empty());
}

#[test]
fn a_suite_that_has_gone_is_refused_though_its_directory_stays() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    hd!(sample, offload, "configure").ok();
    hd!(
        sample,
        offload,
        "configure",
        "--",
        "-DOFFLOADTEST_TEST_CLANG=OFF"
    )
    .ok();
    assert!(offload.join("build/test/clang-vk").exists());
    hd!(sample, offload, "test", "clang-vk")
        .exits(2)
        .says("OFFLOADTEST_TEST_CLANG");
}

#[test]
fn a_failure_or_a_run_that_executed_nothing_exits_with_one() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let test = |selector| hd!(sample, offload, "test", "clang-vk", selector, "--json");
    let skipped = test("Feature/wave.test").exits(1).json();
    assert_eq!(
        results(&skipped),
        ["clang-vk Feature/wave.test UNSUPPORTED"]
    );
    test("Feature/HLSLLib/divide.test").ok();
    for (outcome, status) in [
        (Outcome::FailsToCompare, "FAIL"),
        (Outcome::PassesUnexpectedly, "XPASS"),
    ] {
        sample.add_test(&offload, "New.test", outcome);
        let failed = test("New.test").exits(1).json();
        assert_eq!(results(&failed), [format!("clang-vk New.test {status}")]);
    }
}

#[test]
fn lit_args_reach_lit_with_or_without_a_selector() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    for arguments in [&[][..], &["unit"], &["clang-vk", "Basic/add.test"]] {
        let test = hd!(sample, offload, "test", "--lit-args=--time-tests").args(arguments);
        test.ok().says("Slowest Tests");
    }
    let test = hd!(
        sample,
        offload,
        "test",
        "clang-vk",
        "Basic",
        "--lit-args",
        "--filter-out add"
    );
    assert_eq!(results(&test.json()), [MULTIPLY]);
    hd!(
        sample,
        offload,
        "test",
        "clang-vk",
        "-j",
        "3",
        "--lit-args=-a"
    )
    .ok()
    .says("3 workers");
}

#[test]
fn a_suite_or_test_that_was_named_is_never_passed_over() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    hd!(sample, sample.checkout(Repo::Dxc), "build").ok();
    let test = || hd!(sample, offload, "test", "clang-vk");
    let both = test().args(["vk", "Basic/add.test"]).json();
    assert_eq!(results(&both), [ADD, "vk Basic/add.test PASS"]);
    assert_refused(
        &sample,
        test().arg("OffloadTest-vk :: Basic/add.test"),
        &["the suite vk"],
    );
    let filtered = test()
        .args(["Basic/add.test", "Basic/multiply.test"])
        .env("LIT_FILTER_OUT", "multiply");
    filtered.exits(2).says("LIT_FILTER_OUT");

    let _held = sample.gate(hd_testkit::Point::Test);
    write(offload.join("test/Basic/a.test"), "# RUN: true\n");
    let limited = test().args(["Basic", "-j1", "--lit-args=--max-time=3 --order=lexical"]);
    limited.exits(1).says("interrupted");
}

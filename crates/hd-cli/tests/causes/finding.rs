//! Which test, and which run, some words mean.

use hd_testkit::{Outcome, Repo, Sample, hd};

#[test]
fn show_finds_the_last_run_that_has_the_test() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    sample.add_test(&offload, "Bugs/readd.test", Outcome::Passes);
    for words in [["vk", "Basic"], ["clang-vk", "Basic"], ["clang-vk", "Bugs"]] {
        hd!(sample, offload, "test", "--dxc=main").args(words).ok();
    }
    let run_of = |words: &[&str]| hd!(sample, offload, "show").args(words).json()["run"].clone();
    assert_eq!(run_of(&["multiply"]), 2);
    assert_eq!(run_of(&["vk", "multiply"]), 1);
    // Part of a name in the latest run does not hide the whole name in an earlier one.
    assert_eq!(run_of(&["add.test"]), 2);
    assert_eq!(run_of(&["readd"]), 3);
    hd!(sample, offload, "show", "subtract")
        .exits(2)
        .says("the last 3 runs");
    hd!(sample, offload, "show", "vk", "readd")
        .exits(2)
        .says("`vk readd`")
        .never_says("no run");
}

#[test]
fn the_other_commands_take_a_test_in_the_same_forms() {
    let sample = Sample::new();
    let (offload, other) = (
        sample.checkout(Repo::Offload),
        sample.add_worktree(Repo::Offload, "other"),
    );
    let debug = |dir, words: &[&str]| hd!(sample, dir, "debug", "--step=run").args(words);
    let found = |words: &[&str]| debug(&offload, words).json()["test"].clone();
    // None of these has run yet.
    assert_eq!(found(&["multi"]), "clang-vk Basic/multiply.test");
    assert_eq!(found(&["test/Basic/add.test"]), "clang-vk Basic/add.test");
    debug(&offload, &["Basic"])
        .exits(2)
        .says("fits")
        .says("Basic/add.test");
    debug(&offload, &["mutliply.test"])
        .exits(2)
        .says("did you mean `multiply.test`");
    let others_file = other.join("test/Basic/add.test");
    debug(&offload, &[others_file.as_str()])
        .exits(2)
        .says("--in");

    // Of two suites, the one in which it is red.
    let dxc = sample.checkout(Repo::Dxc);
    sample.plant_regression(&dxc);
    hd!(sample, offload, "test", "--dxc", dxc, "--save", "both").exits(1);
    assert_eq!(found(&["multiply"]), "vk Basic/multiply.test");
    assert_eq!(
        found(&["clang-vk", "multiply"]),
        "clang-vk Basic/multiply.test"
    );
    assert_eq!(
        found(&["FAIL: OffloadTest-vk :: Basic/add.test (1 of 2)"]),
        "vk Basic/add.test"
    );
    let elsewhere = debug(&other, &["both", "vk", "add"]).json();
    assert_eq!(
        elsewhere["program"],
        offload.join("build/bin/offloader").as_str()
    );
    debug(&offload, &["unit", "Image"])
        .exits(2)
        .says("no RUN lines");
    assert_eq!(
        hd!(sample, offload, "runs").json()["runs"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

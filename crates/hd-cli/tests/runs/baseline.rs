use hd_testkit::{Outcome, Repo, Sample, hd};

use crate::names;

#[test]
fn a_planted_regression_is_all_that_diff_reports() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let broken = sample.add_worktree(Repo::Llvm, "broken");
    sample.plant_regression(&broken);
    sample.add_test(&offload, "Bugs/known.test", Outcome::FailsToCompile);
    hd!(
        sample,
        sample.root(),
        "test",
        "clang-vk",
        "--in",
        "llvm-project"
    )
    .exits(1);
    hd!(sample, broken, "test", "clang-vk").exits(1);

    let diff = hd!(sample, offload, "diff", "llvm-project", "broken", "--json")
        .exits(1)
        .json();
    assert_eq!(names(&diff["regressed"]), ["clang-vk Basic/multiply.test"]);
    for key in ["fixed", "newly_skipped", "changed", "added", "removed"] {
        assert!(names(&diff[key]).is_empty(), "{key} in {diff}");
    }
    hd!(sample, offload, "diff", "1", "2")
        .exits(1)
        .says("llvm uncommitted llvm/lib/Target/SPIRV/SPIRVSelector.c")
        .says("1 regressed, 0 fixed, 1 still failing")
        .never_says("known.test");
    let reverse = hd!(sample, offload, "diff", "broken", "llvm-project").json();
    assert_eq!(names(&reverse["fixed"]), ["clang-vk Basic/multiply.test"]);

    // A new worktree with a removed one's name starts with no runs.
    sample.git(
        sample.checkout(Repo::Llvm),
        ["worktree", "remove", "--force", broken.as_str()],
    );
    sample.git(
        sample.checkout(Repo::Llvm),
        ["worktree", "add", broken.as_str(), "broken"],
    );
    hd!(sample, offload, "diff", "llvm-project", "broken")
        .exits(2)
        .says("no run of llvm-project.broken");
}

#[test]
fn a_baseline_excuses_its_own_failures_and_nothing_else() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let judged = || hd!(sample, offload, "test", "clang-vk", "--baseline", "base");
    judged().exits(2).says("`base` is no run");
    sample.add_test(&offload, "Bugs/known.test", Outcome::FailsToRun);
    hd!(sample, offload, "test", "clang-vk", "--save", "base").exits(1);
    judged().ok().says("0 regressed, 0 fixed, 1 still failing");

    judged()
        .arg("Feature/wave.test")
        .exits(1)
        .says("no test was executed");
    judged()
        .args(["-j1", "--lit-args=--max-failures=1 --order=lexical"])
        .exits(1)
        .says("stopped at a limit");

    sample.add_test(&offload, "Bugs/new.test", Outcome::FailsToCompare);
    judged()
        .arg("Bugs")
        .exits(1)
        .says("Bugs/new.test")
        .says("that the baseline does not have");

    sample.plant_regression(sample.checkout(Repo::Llvm));
    let worse = judged()
        .args(["Basic", "--save", "base", "--json"])
        .exits(1)
        .says("not saved as base");
    assert_eq!(
        names(&worse.json()["changes"]["regressed"]),
        ["clang-vk Basic/multiply.test"]
    );
    judged().arg("Basic").exits(1).says("Regressed (1)");
}

#[test]
fn a_suite_that_drops_out_of_the_umbrella_is_no_clean_verdict() {
    let sample = Sample::new();
    let [_, dxc, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    hd!(sample, dxc, "build").ok();
    hd!(sample, offload, "test", "--save", "base").ok();
    hd!(sample, dxc, "clean").ok();
    let judged = || hd!(sample, offload, "test", "--baseline", "base");
    judged()
        .exits(1)
        .says("the baseline has vk, which did not run");
    judged().arg("clang-vk").ok().never_says("not run");
}

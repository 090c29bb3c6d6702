//! `hd lit`: any lit test of a checkout, by its source path.

use hd_testkit::{Repo, Sample, hd};

use crate::reading::{compiler_of, results};

#[test]
fn it_builds_only_the_tools_of_the_suites_named() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let lit = hd!(sample, llvm, "lit", "llvm/test/FileCheck/match.txt");
    assert_eq!(results(&lit.json()), ["LLVM FileCheck/match.txt PASS"]);
    assert!(!llvm.join("build/bin/clang").exists());

    let lit = hd!(
        sample,
        llvm.join("clang/test"),
        "lit",
        "CodeGenHLSL/add.hlsl",
        llvm.join("llvm/test")
    );
    let expected = [
        "Clang CodeGenHLSL/add.hlsl PASS",
        "LLVM FileCheck/match.txt PASS",
    ];
    assert_eq!(results(&lit.json()), expected);
    assert!(!llvm.join("build/bin/offloader").exists());
}

#[test]
fn it_sees_an_edit_unless_told_not_to_build() {
    let sample = Sample::new();
    for (repo, tests) in [(Repo::Llvm, "clang/test"), (Repo::Dxc, "tools/clang/test")] {
        let worktree = sample.add_worktree(repo, "topic");
        let lit = || hd!(sample, worktree, "lit", tests);
        assert!(compiler_of(&sample, lit()).program.starts_with(&worktree));
        sample.plant_regression(&worktree);
        lit().arg("--no-build").ok();
        lit().exits(1).says("multiply.hlsl");
    }
}

#[test]
fn a_mistyped_path_is_refused_even_beside_a_good_one() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let good = "clang/test/CodeGenHLSL/add.hlsl";
    let lit = hd!(
        sample,
        llvm,
        "lit",
        good,
        "clang/test/CodeGenHLSL/mutliply.hlsl"
    );
    lit.exits(2).says("multiply.hlsl");
    hd!(sample, llvm, "lit", good, "clang/lib")
        .exits(2)
        .says("clang/lib");
    assert!(sample.take_journal().is_empty());
}

#[test]
fn an_offload_test_runs_by_its_source_path_too() {
    let sample = Sample::new();
    let lit = hd!(
        sample,
        sample.checkout(Repo::Offload),
        "lit",
        "test/Basic/add.test"
    );
    assert_eq!(results(&lit.json()), ["clang-vk Basic/add.test PASS"]);
}

//! `hd lit`: any lit test of a checkout, by its source path.

use hd_testkit::{Point, Repo, Sample, hd, write};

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
        "LLVM-Unit Target/./SPIRVTests/Selector/Multiplies PASS",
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

#[test]
fn it_builds_the_programs_that_the_tests_call_and_in_doubt_all() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let lit = |path: &str| hd!(sample, llvm, "lit", format!("clang/test/{path}"));
    lit("CodeGenHLSL").ok().never_says("clang-check");
    assert!(!llvm.join("build/bin/clang-check").exists());

    write(
        llvm.join("clang/test/own.txt"),
        "RUN: sh -c clang-check | grep edited\n",
    );
    lit("own.txt")
        .exits(1)
        .says("all of clang-test-depends")
        .says("`sh`");
    sample.set_label(&llvm, "edited");
    lit("CodeGenHLSL").ok().never_says("clang-check");
    lit("own.txt").ok();

    sample.set_label(&llvm, "again");
    let config = "config.substitutions.append(('cat', 'clang-check'))\n";
    write(llvm.join("clang/test/Local/lit.local.cfg"), config);
    write(
        llvm.join("clang/test/Local/a.txt"),
        "RUN: cat | grep again\n",
    );
    lit("Local/a.txt").ok();
}

#[test]
fn a_test_that_comes_to_call_another_program_during_the_build_gets_it_built() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let test = llvm.join("clang/test/own.txt");
    write(&test, "RUN: true\n");
    hd!(sample, llvm, "build", "clang-check").ok();
    sample.set_label(&llvm, "edited");
    let edit = format!("echo 'RUN: clang-check | grep original' >'{test}'");
    sample.hook(Point::Build, &edit);
    hd!(sample, llvm, "lit", test).exits(1);
}

#[test]
fn unit_tests_run_by_their_sources() {
    let sample = Sample::new();
    for (repo, project, dir, name) in [
        (
            Repo::Llvm,
            "llvm",
            "Target",
            "LLVM-Unit Target/./SPIRVTests",
        ),
        (
            Repo::Dxc,
            "tools/clang",
            "HLSL",
            "Clang-Unit HLSL/./ClangHLSLTests",
        ),
    ] {
        let worktree = sample.checkout(repo);
        let lit = |path: &str| hd!(sample, worktree, "lit", format!("{project}/{path}"));
        let passed = format!("{name}/Selector/Multiplies PASS");
        let file = format!("unittests/{dir}/SelectorTest.c");
        for path in [&file, &format!("unittests/{dir}"), "unittests", "test/Unit"] {
            assert_eq!(results(&lit(path).json()), [passed.as_str()], "{path}");
        }
        assert!(!worktree.join("build/bin/FileCheck").exists());
        assert!(results(&lit("test").json()).contains(&passed));
        sample.plant_regression(&worktree);
        lit(&file).exits(1).says("wrong operator");

        write(
            worktree.join(project).join("unittests/Off/CMakeLists.txt"),
            "",
        );
        lit("unittests/Off").exits(2).says("not in a lit suite");
    }
}

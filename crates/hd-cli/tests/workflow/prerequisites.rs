//! The distribution, DXC and the golden images that a suite needs.

use hd_testkit::{Repo, Sample, Snapshot, copy_tree, hd};

use crate::reading::{ONE_TEST, assert_refused, compiler_of, installed_clang, results};

#[test]
fn no_auto_refuses_a_long_prerequisite_and_names_its_command() {
    let sample = Sample::new();
    let [llvm, dxc, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let test = || hd!(sample, offload).args(ONE_TEST).arg("--no-auto");
    assert_refused(&sample, test(), &["hd dist"]);
    hd!(sample, llvm, "dist").ok();
    compiler_of(&sample, test());

    test()
        .args(["--dxc", dxc.as_str()])
        .exits(2)
        .says("hd build");
    sample.set_label(&llvm, "edited");
    test().exits(2).says("hd dist");
    assert!(sample.take_journal().is_empty());
}

#[test]
fn one_distribution_serves_every_suite_with_its_own_build_type() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    hd!(sample, llvm, "dist", "--build-type", "MinSizeRel").ok();
    let before = Snapshot::of(llvm.join("build-dist/install"));
    for (branch, build_type) in [("a", "Debug"), ("b", "Release")] {
        let offload = sample.add_worktree(Repo::Offload, branch);
        let test = hd!(sample, offload)
            .args(ONE_TEST)
            .args(["--build-type", build_type]);
        assert_eq!(compiler_of(&sample, test).build_type, "MinSizeRel");
    }
    before.assert_unchanged();
}

#[test]
fn an_outside_prefix_is_only_read_and_yields_to_a_higher_llvm() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let b = sample.add_worktree(Repo::Llvm, "b");
    hd!(sample, b, "dist").ok();
    let prefix = sample.dir().join("prefix");
    copy_tree(b.join("build-dist/install"), &prefix);
    let before = Snapshot::of(&prefix);
    let clang = |flags: &[&str]| {
        compiler_of(&sample, hd!(sample, offload).args(ONE_TEST).args(flags)).program
    };

    assert_eq!(
        clang(&["--dist-prefix", prefix.as_str()]),
        prefix.join("bin/clang")
    );
    assert_eq!(clang(&[]), prefix.join("bin/clang"));
    assert!(!llvm.join("build-dist").exists());
    hd!(sample, offload, "clean", "--dist").output();
    assert_eq!(clang(&["--llvm", "b"]), installed_clang(&b));
    assert_eq!(clang(&[]), installed_clang(&b));
    let tie = ["--llvm", "b", "--dist-prefix", prefix.as_str()];
    assert_eq!(clang(&tie), prefix.join("bin/clang"));
    before.assert_unchanged();
}

#[test]
fn an_outside_prefix_without_llvm_is_refused() {
    let sample = Sample::new();
    let prefix = sample.home();
    let build = hd!(
        sample,
        sample.checkout(Repo::Offload),
        "build",
        "--dist-prefix",
        prefix
    );
    assert_refused(&sample, build, &["LLVMConfig.cmake"]);
    assert!(!prefix.join("lib").exists());
}

#[test]
fn without_dxc_or_golden_images_the_rest_runs_and_the_gaps_are_explained() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    for repo in [Repo::Dxc, Repo::Golden] {
        sample.git(sample.root(), ["submodule", "deinit", repo.directory()]);
    }
    let output = hd!(sample, offload, "test", "--json").ok();
    let expected = [
        "clang-vk Basic/add.test PASS",
        "clang-vk Basic/multiply.test PASS",
        "clang-vk Feature/HLSLLib/divide.test XFAIL",
        "clang-vk Feature/HLSLLib/subtract.test PASS",
        "clang-vk Feature/wave.test UNSUPPORTED",
        "clang-vk Graphics/golden.test UNSUPPORTED",
        "unit Image.test PASS",
    ];
    assert_eq!(results(&output.json()), expected);
    output.says("DXC").says("golden images");
    assert_refused(&sample, hd!(sample, offload, "test", "vk"), &["DXC"]);
}

#[test]
fn the_umbrella_runs_both_compilers_and_the_golden_test() {
    let sample = Sample::new();
    let [_, dxc, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let results = results(&hd!(sample, offload, "test", "--dxc", dxc).json());
    assert_eq!(results.len(), 13, "{results:#?}");
    for line in [
        "vk Feature/HLSLLib/divide.test PASS",
        "clang-vk Graphics/golden.test PASS",
    ] {
        assert!(results.contains(&line.into()), "{results:#?}");
    }
}

#[test]
fn a_dxc_without_spirv_keeps_only_its_own_suite_from_running() {
    let sample = Sample::new();
    let [_, dxc, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    hd!(sample, dxc, "configure", "--", "-DENABLE_SPIRV_CODEGEN=OFF").ok();
    hd!(sample, offload)
        .args(ONE_TEST)
        .args(["--dxc", dxc.as_str()])
        .ok();
    let output = hd!(sample, offload, "test", "vk").output().says("SPIR-V");
    assert!(!output.status.success(), "{output}");
}

#[test]
fn a_missing_llvm_is_asked_for_by_name() {
    let sample = Sample::new();
    sample.git(sample.root(), ["submodule", "deinit", "llvm-project"]);
    let build = hd!(sample, sample.checkout(Repo::Offload), "build");
    assert_refused(&sample, build, &["llvm", "hd setup"]);
}

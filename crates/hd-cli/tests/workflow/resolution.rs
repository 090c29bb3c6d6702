//! The five-step chain.

use hd_testkit::{Repo, Sample, hd, write_program};

use crate::reading::{ONE_TEST, assert_resolves, compiler_of, installed_clang};

/// Adds each step in turn, from the lowest, and sees it take over.
fn each_step_beats_those_below(target: Repo, dependency: Repo) {
    let sample = Sample::new();
    let kind = dependency.name();
    let (flag, variable) = (format!("--{kind}"), format!("HLSL_{}", kind.to_uppercase()));
    let here = sample.add_worktree(target, "topic");
    let info = || hd!(sample, here, "info");
    // A DXC that nobody named counts only once it is built.
    let make_usable = |worktree: &camino::Utf8Path| {
        if dependency == Repo::Dxc {
            hd!(sample, worktree, "build").ok();
        }
    };
    make_usable(&sample.checkout(dependency));
    assert_resolves(info(), kind, &sample.checkout(dependency), "root");

    let [paired, pinned, exported, flagged] = ["topic", "pinned", "exported", "flagged"]
        .map(|branch| sample.add_worktree(dependency, branch));
    make_usable(&paired);
    assert_resolves(info(), kind, &paired, "branch");
    hd!(sample, here, "link", flag, "pinned").ok();
    assert_resolves(info(), kind, &pinned, "pin");
    assert_resolves(info().env(&variable, ""), kind, &pinned, "pin");
    let info = || info().env(&variable, "exported");
    assert_resolves(info(), kind, &exported, "env");
    assert_resolves(info().args([&flag, "flagged"]), kind, &flagged, "flag");
}

#[test]
fn the_chain_holds_for_each_dependency_of_offload() {
    for dependency in [Repo::Llvm, Repo::Dxc, Repo::Golden] {
        each_step_beats_those_below(Repo::Offload, dependency);
    }
}

#[test]
fn the_chain_holds_for_each_dependency_of_llvm() {
    for dependency in [Repo::Offload, Repo::Dxc, Repo::Golden] {
        each_step_beats_those_below(Repo::Llvm, dependency);
    }
}

#[test]
fn the_chain_holds_for_the_suite_that_tests_dxc() {
    each_step_beats_those_below(Repo::Dxc, Repo::Offload);
}

#[test]
fn the_branch_comes_from_git_and_a_detached_worktree_has_none() {
    let sample = Sample::new();
    let offload = sample.add_worktree(Repo::Offload, "topic");
    let namesake = sample.add_worktree(Repo::Llvm, "topic");
    let other = sample.add_worktree(Repo::Llvm, "other");
    sample.git(&namesake, ["switch", "--detach"]);
    sample.git(&other, ["switch", "topic"]);
    assert_resolves(hd!(sample, offload, "info"), "llvm", &other, "branch");

    sample.git(&offload, ["switch", "--detach"]);
    let root = sample.checkout(Repo::Llvm);
    assert_resolves(hd!(sample, offload, "info"), "llvm", &root, "root");
}

#[test]
fn a_paired_worktree_made_later_is_what_the_next_test_uses() {
    let sample = Sample::new();
    let offload = sample.add_worktree(Repo::Offload, "topic");
    let clang = || compiler_of(&sample, hd!(sample, offload).args(ONE_TEST)).program;
    assert_eq!(clang(), installed_clang(&sample.checkout(Repo::Llvm)));
    let paired = sample.add_worktree(Repo::Llvm, "topic");
    assert_eq!(clang(), installed_clang(&paired));
}

#[test]
fn an_unbuilt_dxc_that_nobody_named_gives_way_to_the_prebuilt_one() {
    let mut sample = Sample::new();
    let [_, dxc, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let donor = sample.add_worktree(Repo::Dxc, "donor");
    hd!(sample, donor, "build").ok();
    let prebuilt = sample.dir().join("prebuilt");
    hd_testkit::copy_tree(donor.join("build/bin"), &prebuilt);
    sample.env_mut().set("HLSL_DXC_PREBUILT_DIR", &prebuilt);
    let test = || hd!(sample, offload, "test", "vk", "Basic/add.test");

    assert_resolves(hd!(sample, offload, "info"), "dxc", &prebuilt, "prebuilt");
    test().ok().says("prebuilt");
    assert_eq!(sample.last_compiler().program, prebuilt.join("dxc"));
    assert!(!dxc.join("build").exists());

    hd!(sample, dxc, "build").ok();
    assert_eq!(
        compiler_of(&sample, test()).program,
        dxc.join("build/bin/dxc")
    );
    for name in ["nix", "system", "prebuilt", prebuilt.as_str()] {
        let ran = compiler_of(&sample, test().args(["--dxc", name]));
        assert_eq!(ran.program, prebuilt.join("dxc"), "--dxc {name}");
    }
}

#[test]
fn a_named_dxc_is_never_replaced_by_the_one_on_path() {
    let sample = Sample::new();
    write_program(sample.bin().join("dxc"), "exit 0");
    let offload = sample.checkout(Repo::Offload);
    let info = hd!(sample, offload, "info", "--dxc", "system");
    assert_resolves(info, "dxc", &sample.bin(), "flag");
    let without_dxc = sample.home();
    hd!(sample, offload, "test", "vk", "--dxc", without_dxc).exits(2);
}

#[test]
fn a_dxc_worktree_tests_itself_in_its_offload_worktree_for_that_run_only() {
    let sample = Sample::new();
    let dxc = sample.add_worktree(Repo::Dxc, "topic");
    let ran = compiler_of(&sample, hd!(sample, dxc, "test", "vk", "Basic/add.test"));
    assert_eq!(ran.program, dxc.join("build/bin/dxc"));
    let offload = sample.checkout(Repo::Offload);
    assert_eq!(ran.suite_source, offload.join("test"));
    let info = hd!(sample, offload, "info").json();
    assert_ne!(info["dependencies"]["dxc"]["source"], "pin");
}

#[test]
fn a_pair_holds_during_a_rebase_of_either() {
    let sample = Sample::new();
    let [llvm, offload] = [Repo::Llvm, Repo::Offload].map(|repo| sample.add_worktree(repo, "fix"));
    for worktree in [&llvm, &offload] {
        sample
            .run("git", worktree)
            .args(["rebase", "--exec=false", "HEAD~"])
            .exits(1);
        assert_resolves(hd!(sample, offload, "info"), "llvm", &llvm, "branch");
    }
}

#[test]
fn an_outside_prefix_on_an_llvm_does_not_replace_its_clang() {
    let sample = Sample::new();
    let [root, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    hd!(sample, root, "dist").ok();
    let llvm = sample.add_worktree(Repo::Llvm, "b");
    hd!(
        sample,
        llvm,
        "link",
        "--dist-prefix",
        root.join("build-dist/install")
    )
    .ok()
    .says("no effect");
    let test = || hd!(sample, offload).args(ONE_TEST);
    for test in [test().args(["--llvm", "b"]), test()] {
        assert_eq!(compiler_of(&sample, test).program, installed_clang(&llvm));
    }
}

#[test]
fn a_script_cannot_force_another_dependency() {
    let sample = Sample::new();
    let script = sample.dir().join("force.cmake");
    hd_testkit::write(&script, "set(CMAKE_BUILD_TYPE Debug CACHE STRING x FORCE)");
    let configure = hd!(
        sample,
        sample.checkout(Repo::Dxc),
        "configure",
        "--",
        "-C",
        script
    );
    configure
        .exits(1)
        .says("CMake set CMAKE_BUILD_TYPE to `Debug`");
}

//! What is remembered, when, and for whom.

use hd_testkit::{Point, Repo, Sample, hd};

use crate::reading::{
    ONE_TEST, assert_refused, assert_resolves, cached, compiler_of, installed_clang,
};

#[test]
fn a_flag_is_pinned_once_configured_even_if_the_tests_fail() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let llvm = sample.add_worktree(Repo::Llvm, "regressed");
    sample.plant_regression(&llvm);
    let test = hd!(sample, offload, "test", "clang-vk", "--llvm", "regressed");
    test.exits(1).says("pin llvm = llvm-project.regressed");
    assert_resolves(hd!(sample, offload, "info"), "llvm", &llvm, "pin");
    let ran = compiler_of(&sample, hd!(sample, offload).args(ONE_TEST));
    assert_eq!(ran.program, installed_clang(&llvm));
}

#[test]
fn a_variable_is_pinned_only_by_configure_or_link() {
    let sample = Sample::new();
    let [llvm, _, _, root] = Repo::ALL.map(|repo| sample.checkout(repo));
    let golden = sample.add_worktree(Repo::Golden, "b");
    let info = || hd!(sample, llvm, "info");
    let with_variable = |command| hd!(sample, llvm, command).env("HLSL_GOLDEN", "b").ok();
    with_variable("build");
    assert_resolves(info(), "golden", &root, "branch");
    for command in ["configure", "link"] {
        with_variable(command);
        assert_resolves(info(), "golden", &golden, "pin");
        hd!(sample, llvm, "unlink").ok();
    }
}

#[test]
fn a_failed_configure_changes_no_pin() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let [first, _] = ["first", "second"].map(|name| sample.add_worktree(Repo::Offload, name));
    hd!(sample, llvm, "configure", "--offload", "first").ok();
    sample.hook(Point::Configure, "exit 1");
    hd!(sample, llvm, "build", "--offload", "second").exits(1);
    assert_resolves(hd!(sample, llvm, "info"), "offload", &first, "pin");

    sample.hook(Point::Configure, "");
    let ran = compiler_of(&sample, hd!(sample, llvm).args(ONE_TEST));
    assert_eq!(ran.suite_source, first.join("test"));
}

#[test]
fn link_configures_nothing_and_unlink_forgets_only_what_is_named() {
    let sample = Sample::new();
    let offload = sample.add_worktree(Repo::Offload, "topic");
    let golden = sample.add_worktree(Repo::Golden, "b");
    sample.add_worktree(Repo::Llvm, "b");
    let info = || hd!(sample, offload, "info");
    hd!(sample, offload, "link", "--llvm", "b", "--golden", "b").ok();
    hd!(
        sample,
        offload,
        "link",
        "--build-type",
        "Debug",
        "--build-dir",
        "out"
    )
    .ok();
    assert!(!offload.join("out").exists());

    hd!(sample, offload, "unlink", "llvm").ok();
    assert_resolves(info(), "llvm", &sample.checkout(Repo::Llvm), "root");
    assert_resolves(info(), "golden", &golden, "pin");
    assert_eq!(info().json()["build_type"], "Debug");
    assert_eq!(info().json()["build_dir"], offload.join("out").as_str());

    hd!(sample, offload, "unlink").ok();
    assert_resolves(info(), "golden", &sample.checkout(Repo::Golden), "root");
    assert_eq!(info().json()["build_type"], "RelWithDebInfo");
    assert_eq!(info().json()["build_dir"], offload.join("build").as_str());
}

#[test]
fn a_broken_pin_stops_a_build_but_not_a_listing() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let gone = sample.add_worktree(Repo::Llvm, "gone");
    hd!(sample, offload, "link", "--llvm", "gone").ok();
    sample.git(
        sample.checkout(Repo::Llvm),
        ["worktree", "remove", gone.as_str()],
    );
    for command in ["ls", "info"] {
        hd!(sample, offload, command).ok().says("broken");
    }
    let cause = ["llvm-project.gone", "pin", "hd unlink"];
    assert_refused(&sample, hd!(sample, offload, "build"), &cause);
    hd!(sample, offload, "unlink").ok();
    hd!(sample, offload, "build", "--dry-run").ok();
}

#[test]
fn a_new_worktree_does_not_inherit_the_pins_of_its_name() {
    let sample = Sample::new();
    let root = sample.checkout(Repo::Offload);
    sample.add_worktree(Repo::Llvm, "b");
    let offload = sample.add_worktree(Repo::Offload, "topic");
    hd!(sample, offload, "link", "--llvm", "b").ok();
    sample.git(&root, ["worktree", "remove", offload.as_str()]);
    sample.git(&root, ["worktree", "add", offload.as_str(), "topic"]);
    assert_resolves(
        hd!(sample, offload, "info"),
        "llvm",
        &sample.checkout(Repo::Llvm),
        "root",
    );
}

#[test]
fn the_build_directory_and_type_are_the_targets_alone() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let flags = ["--build-dir", "out/debug", "--build-type", "Debug"];
    hd!(sample, offload.join("test"), "configure")
        .args(flags)
        .ok();
    let build_type = |tree| cached(tree, "CMAKE_BUILD_TYPE").unwrap();
    assert_eq!(build_type(offload.join("out/debug")), "Debug");
    assert_eq!(build_type(llvm.join("build")), "Release");
    hd!(sample, offload, "build").ok();
    assert!(offload.join("out/debug/bin/offloader").exists());
    assert!(!offload.join("build").exists() && !llvm.join("out").exists());
    assert_eq!(sample.git_status(&offload), "");
}

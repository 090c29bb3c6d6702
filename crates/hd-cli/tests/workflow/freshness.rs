//! What runs is what was asked for, however the tree was configured before.

use std::env::consts::{EXE_EXTENSION, EXE_SUFFIX};

use camino::Utf8Path;
use hd_testkit::{Point, Repo, Sample, Snapshot, hd, read, write};

use crate::reading::{ONE_TEST, cached, compiled_since, compiler_of, installed_clang};

#[test]
fn another_llvm_reaches_a_configured_tree() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let b = sample.add_worktree(Repo::Llvm, "b");
    sample.set_label(&b, "from b");
    let test = || hd!(sample, offload).args(ONE_TEST);
    assert_eq!(compiler_of(&sample, test()).label, "original");
    let ran = compiler_of(&sample, test().args(["--llvm", "b"]));
    assert_eq!(
        (ran.label.as_str(), ran.program),
        ("from b", installed_clang(&b))
    );
    for name in [
        "LLVM_DIR",
        "LLVM_MAIN_SRC_DIR",
        "LLVM_THIRD_PARTY_DIR",
        "LLVM_LIT",
    ] {
        let value = cached(offload.join("build"), name).unwrap();
        assert!(Utf8Path::new(&value).starts_with(&b), "{name} is {value}");
    }
}

#[test]
fn another_dxc_reaches_a_configured_tree_and_compiles_nothing() {
    let sample = Sample::new();
    let [a, b] = ["a", "b"].map(|name| sample.add_worktree(Repo::Dxc, name));
    hd!(sample, b, "build").ok();
    for repo in [Repo::Offload, Repo::Llvm] {
        let here = sample.checkout(repo);
        let dxc = |spec| {
            let test = hd!(sample, here, "test", "vk", "Basic/add.test", "--dxc", spec);
            compiler_of(&sample, test).program
        };
        assert_eq!(dxc("a"), a.join("build/bin/dxc"));
        let before = Snapshot::of(sample.root());
        assert_eq!(dxc("b"), b.join("build/bin/dxc"));
        assert_eq!(compiled_since(&before), [""; 0]);
        assert_eq!(
            Utf8Path::new(&cached(here.join("build"), "DXV_EXECUTABLE").unwrap()),
            b.join("build/bin/dxv").with_extension(EXE_EXTENSION)
        );
    }
}

#[test]
fn another_build_type_reaches_a_configured_tree_and_stays() {
    let sample = Sample::new();
    for (repo, tool) in [(Repo::Llvm, "clang"), (Repo::Offload, "offloader")] {
        let build_type = |flags: &[&str]| {
            hd!(sample, sample.checkout(repo))
                .args(ONE_TEST)
                .args(flags)
                .ok();
            let ran = sample
                .take_journal()
                .into_iter()
                .find(|ran| ran.tool == tool);
            ran.unwrap().build_type
        };
        assert_eq!(build_type(&[]), "RelWithDebInfo");
        assert_eq!(build_type(&["--build-type", "Debug"]), "Debug");
        hd!(sample, sample.checkout(repo), "unlink").ok();
        assert_eq!(build_type(&[]), "Debug");
    }
}

#[test]
fn an_edit_to_clang_reaches_the_next_test_and_no_edit_installs_nothing() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let label = || compiler_of(&sample, hd!(sample, offload).args(ONE_TEST)).label;
    assert_eq!(label(), "original");
    sample.set_label(&llvm, "edited");
    assert_eq!(label(), "edited");

    let header = "// A new declaration.\n";
    write(llvm.join("clang/lib/Headers/hlsl.h"), header);
    label();
    assert_eq!(
        read(llvm.join("build-dist/install/lib/clang/22/include/hlsl.h")),
        header
    );

    // A build by hand leaves Ninja nothing to do, and the installation stale.
    sample.set_label(&llvm, "built by hand");
    sample.run("ninja", llvm.join("build")).arg("clang").ok();
    assert_eq!(label(), "built by hand");

    for point in [Point::Configure, Point::Build, Point::Install] {
        sample.hook(point, "exit 1");
    }
    assert_eq!(label(), "built by hand");
}

#[test]
fn an_edit_to_a_named_dxc_reaches_the_next_test() {
    let sample = Sample::new();
    let dxc = sample.add_worktree(Repo::Dxc, "b");
    let test = || {
        hd!(
            sample,
            sample.checkout(Repo::Offload),
            "test",
            "vk",
            "Basic/add.test"
        )
    };
    test().args(["--dxc", "b"]).ok();
    sample.set_label(&dxc, "edited");
    assert_eq!(compiler_of(&sample, test()).label, "edited");
}

#[test]
fn a_compiler_that_no_longer_builds_is_not_tested_in_its_old_form() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    compiler_of(&sample, hd!(sample, offload).args(ONE_TEST));
    sample.set_buildable(&llvm, false);
    hd!(sample, offload)
        .args(ONE_TEST)
        .exits(1)
        .says("does not build");
    assert!(sample.take_journal().is_empty());
}

#[test]
fn a_changed_or_dropped_argument_takes_effect_and_objects_are_kept() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let build_with = |extra: &str| {
        write(
            sample.root().join("hd.toml"),
            format!("[cmake.dxc]\nextra = [{extra}]\n"),
        );
        let output = hd!(sample, dxc, "build").ok();
        (cached(dxc.join("build"), "FLAVOUR"), output)
    };
    assert_eq!(build_with("'-DFLAVOUR=one'").0.unwrap(), "one");
    let before = Snapshot::of(&dxc);
    let (value, output) = build_with("'-DFLAVOUR=two'");
    assert_eq!(value.unwrap(), "two");
    output.says("FLAVOUR");
    assert_eq!(build_with("").0, None);
    assert_eq!(compiled_since(&before), [""; 0]);
}

#[test]
fn an_edited_cache_script_takes_effect() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    hd!(sample, dxc, "build").ok();
    let script = dxc.join("cmake/caches/PredefinedParams.cmake");
    write(&script, read(&script).replace("CODEGEN ON", "CODEGEN OFF"));
    hd!(sample, dxc, "build")
        .ok()
        .says("PredefinedParams.cmake");
    assert_eq!(
        cached(dxc.join("build"), "ENABLE_SPIRV_CODEGEN").unwrap(),
        "OFF"
    );
}

#[test]
fn extra_arguments_outlast_a_reconfigure_and_fresh_starts_from_nothing() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    hd!(sample, dxc, "configure", "--", "-DFLAVOUR=a b;c").ok();
    hd!(sample, dxc, "build", "--build-type", "Debug").ok();
    assert_eq!(cached(dxc.join("build"), "FLAVOUR").unwrap(), "a b;c");

    write(dxc.join("build/leftover"), "");
    hd!(sample, dxc, "build", "--fresh", "dxv").ok();
    let is_built = |name| dxc.join(format!("build/bin/{name}{EXE_SUFFIX}")).exists();
    assert!(is_built("dxv") && !is_built("dxc"));
    assert!(!dxc.join("build/leftover").exists());
}

#[test]
fn a_tree_made_by_hand_is_adopted_with_its_build_type() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let cmake = [
        "-GNinja",
        "-Bbuild",
        "-DCMAKE_BUILD_TYPE=Debug",
        "-Ccmake/caches/PredefinedParams.cmake",
    ];
    sample.run("cmake", &dxc).args(cmake).ok();
    let state = || hd!(sample, dxc, "info").json()["worktree"]["state"].clone();
    assert_eq!(state(), "configured");
    sample.run("ninja", dxc.join("build")).ok();
    assert_eq!(state(), "built");
    let test = hd!(sample, dxc, "lit", "tools/clang/test");
    assert_eq!(compiler_of(&sample, test).build_type, "Debug");
}

//! Sharing a workspace with the `mask` tasks.

use std::fs::File;

use hd_testkit::{Point, Repo, Sample, hd, read, write};

use crate::reading::{assert_resolves, compiler_of};

#[test]
fn its_pins_are_read_but_never_edited_or_brought_back() {
    let sample = Sample::new();
    let offload = sample.add_worktree(Repo::Offload, "topic");
    let [llvm, other] = ["b", "c"].map(|name| sample.add_worktree(Repo::Llvm, name));
    let golden = sample.add_worktree(Repo::Golden, "b");
    let file = sample
        .root()
        .join(".hlsl-dev/pins/offload-test-suite.topic.env");
    let pins = format!("LLVM={other}\nLLVM=./llvm-project.b\nGOLDEN={golden}\nBUILD_TYPE=Debug\n");
    write(&file, &pins);
    let info = || hd!(sample, offload, "info");
    assert_resolves(info(), "llvm", &llvm, "pin");
    assert_eq!(info().json()["build_type"], "Debug");

    hd!(sample, offload, "link", "--llvm", "c").ok();
    assert_resolves(info(), "llvm", &other, "pin");
    assert_resolves(info(), "golden", &golden, "pin");
    hd!(sample, offload, "unlink").ok();
    assert_resolves(info(), "llvm", &sample.checkout(Repo::Llvm), "root");
    assert_eq!(read(&file), pins);
}

#[test]
fn its_dxc_pin_is_a_bin_directory() {
    let sample = Sample::new();
    let dxc = sample.add_worktree(Repo::Dxc, "b");
    hd!(sample, dxc, "build").ok();
    let pins = "DXC=./DirectXShaderCompiler.b/build/bin\nMODE=integrated\n";
    write(
        sample.root().join(".hlsl-dev/pins/offload-test-suite.env"),
        pins,
    );
    let offload = sample.checkout(Repo::Offload);
    let ran = compiler_of(
        &sample,
        hd!(sample, offload, "test", "vk", "Basic/add.test"),
    );
    assert_eq!(ran.program, dxc.join("build/bin/dxc"));
    assert!(!offload.join("build").exists());
    assert_eq!(sample.git_status(sample.root().join("llvm-project")), "");
}

#[test]
fn the_two_tools_exclude_each_other() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let file = sample
        .root()
        .join(".hlsl-dev/locks/DirectXShaderCompiler%build.lock");
    write(&file, "");
    let lock = File::open(&file).unwrap();
    lock.lock().unwrap();
    let gate = sample.gate(Point::Build);
    let mut build = hd!(sample, dxc, "build").spawn();
    build.wait_for_stderr("aiting");
    assert!(!dxc.join("build/CMakeCache.txt").exists());

    lock.unlock().unwrap();
    gate.wait_under(&mut build);
    assert!(lock.try_lock().is_err());
    gate.open();
    build.wait().ok();
    hd!(sample, dxc, "clean").ok();
    assert!(file.exists());
}

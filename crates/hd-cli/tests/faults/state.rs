//! State files that are damaged, or that a newer `hd` wrote.

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Repo, Sample, Snapshot, hd, read, write};
use serde_json::Value;

use crate::ONE_TEST;

/// A workspace with a pin, two build trees and a run, and each versioned file
/// that making them left anywhere in it.
fn used_workspace(dist_tree: &str) -> (Sample, Vec<Utf8PathBuf>) {
    let mut sample = Sample::new();
    sample.env_mut().set("HLSL_DIST_TREE", dist_tree);
    sample.set_label(sample.add_worktree(Repo::Llvm, "b"), "pinned");
    let before = Snapshot::of(sample.root());
    hd!(sample, sample.checkout(Repo::Offload))
        .args(ONE_TEST)
        .args(["--llvm", "b"])
        .ok();
    let is_versioned = |file: &Utf8PathBuf| {
        let document = serde_json::from_slice::<Value>(&fs_err::read(file).unwrap_or_default());
        document.is_ok_and(|document| document["version"].is_u64())
    };
    let files = before
        .changes()
        .into_iter()
        .map(|path| sample.root().join(path));
    let files: Vec<_> = files.filter(is_versioned).collect();
    assert!(files.len() >= 4, "{files:#?}");
    (sample, files)
}

/// Looking always works. Testing uses the pinned compiler, or names the file.
fn assert_copes(sample: &Sample, file: &Utf8Path) {
    let offload = sample.checkout(Repo::Offload);
    for command in ["ls", "info", "runs"] {
        hd!(sample, offload, command).ok();
    }
    sample.take_journal();
    let test = hd!(sample, offload).args(ONE_TEST).output();
    if test.status.success() {
        assert_eq!(sample.last_compiler().label, "pinned", "with {file}");
    } else {
        test.exits(2).says(file.file_name().unwrap());
    }
}

#[test]
fn a_damaged_file_is_mended_or_named() {
    ["auto", "separate"].into_iter().for_each(damage_each_file);
}

fn damage_each_file(dist_tree: &str) {
    let (sample, files) = used_workspace(dist_tree);
    for file in files {
        let whole = read(&file);
        for damaged in [&whole.as_bytes()[..whole.len() / 2], b"", b"\xff\0\0\0"] {
            write(&file, damaged);
            assert_copes(&sample, &file);
        }
        write(&file, whole);
    }
}

#[test]
fn a_newer_file_is_never_overwritten() {
    ["auto", "separate"]
        .into_iter()
        .for_each(make_each_file_newer);
}

fn make_each_file_newer(dist_tree: &str) {
    let (sample, files) = used_workspace(dist_tree);
    let newer = r#"{"version": 999, "unheard_of": true}"#;
    for (round, file) in files.iter().enumerate() {
        let whole = read(file);
        write(file, newer);
        assert_copes(&sample, file);
        let offload = sample.checkout(Repo::Offload);
        let build_type = ["--build-type=Debug", "--build-type=Release"][round % 2];
        let llvm = sample.root().join("llvm-project.b");
        for (worktree, command) in [(&offload, "configure"), (&llvm, "link"), (&llvm, "dist")] {
            let output = hd!(sample, worktree, command, build_type).output();
            if !output.status.success() {
                output.exits(2).says("newer");
            }
        }
        assert_eq!(read(file), newer, "in {file}");
        write(file, whole);
    }
}

#[test]
fn a_damaged_build_tree_is_mended() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    hd!(sample, dxc, "build").ok();
    for name in [
        "CMakeCache.txt",
        "build.ninja",
        "bin/dxc",
        "CMakeFiles/TargetDirectories.txt",
    ] {
        fs_err::remove_file(dxc.join("build").join(name)).unwrap();
        sample.set_label(&dxc, name);
        hd!(sample, dxc, "lit", "tools/clang/test").ok();
        assert_eq!(sample.last_compiler().label, name);
    }
}

/// It is also what a command sees while another removes the tree.
#[test]
fn a_suite_tree_that_lost_its_list_of_targets_is_mended() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    hd!(sample, offload).args(ONE_TEST).ok();
    let targets = offload.join("build/CMakeFiles/TargetDirectories.txt");
    fs_err::remove_file(&targets).unwrap();
    hd!(sample, offload).args(ONE_TEST).ok();
    assert!(targets.exists());
}

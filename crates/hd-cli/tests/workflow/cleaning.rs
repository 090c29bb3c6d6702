//! `clean` and `--fresh` delete only this workspace's build products.

use hd_testkit::{Point, Repo, Sample, Snapshot, hd, write};

use crate::reading::assert_refused;

const DELETERS: [&[&str]; 3] = [&["clean"], &["configure", "--fresh"], &["build", "--fresh"]];

#[test]
fn clean_removes_the_tree_and_with_dist_the_distribution() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let sources = Snapshot::of(&llvm);
    hd!(sample, llvm, "configure").ok();
    hd!(sample, offload, "configure").ok();
    hd!(sample, offload, "clean", "--dist").output();
    assert!(llvm.join("build-dist/install").exists());
    hd!(sample, llvm, "clean").ok();
    assert!(!llvm.join("build").exists() && llvm.join("build-dist/install").exists());
    hd!(sample, llvm, "clean", "--dist").ok();
    sources.assert_unchanged();
    hd!(sample, llvm, "clean").ok();
}

#[test]
fn sources_and_other_files_of_the_users_are_spared() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    write(dxc.join("notes/ideas.txt"), "mine");
    // A stray in-source configure makes sources look like a build tree.
    for directory in [".", "lib"] {
        let cache = format!("CMAKE_HOME_DIRECTORY:INTERNAL={dxc}\n");
        write(dxc.join(directory).join("CMakeCache.txt"), cache);
    }
    hlsl_fs::symlink("lib".as_ref(), &dxc.join("shortcut")).unwrap();
    let home = sample.home();
    for directory in [
        ".",
        "lib",
        "shortcut",
        "notes",
        "..",
        "../llvm-project",
        "external",
        home.as_str(),
    ] {
        for command in DELETERS {
            let delete = hd!(sample, dxc)
                .args(command)
                .args(["--build-dir", directory]);
            assert_refused(&sample, delete, &[]);
        }
    }
    assert!(home.join(".gitconfig").exists());
}

#[test]
fn a_build_tree_with_a_tracked_file_is_spared() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    hd!(sample, dxc, "configure").ok();
    sample.commit(&dxc, "build/notes.txt", "mine");
    for command in DELETERS {
        assert_refused(&sample, hd!(sample, dxc).args(command), &["track"]);
    }
}

#[test]
fn the_tree_of_another_workspace_is_spared() {
    let [ours, theirs] = [(); 2].map(|()| Sample::new());
    hd!(theirs, theirs.checkout(Repo::Dxc), "configure").ok();
    let tree = theirs.checkout(Repo::Dxc).join("build");
    let before = Snapshot::of(theirs.root());
    for command in DELETERS.into_iter().chain([&["build"][..]]) {
        let delete = hd!(ours, ours.checkout(Repo::Dxc)).args(command);
        delete.args(["--build-dir", tree.as_str()]).exits(2);
    }
    before.assert_unchanged();
}

#[test]
fn an_outside_prefix_is_spared() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    hd!(sample, llvm, "dist").ok();
    let prefix = sample.dir().join("prefix");
    hd_testkit::copy_tree(llvm.join("build-dist/install"), &prefix);
    let before = Snapshot::of(&prefix);
    for command in [&["dist"][..], &["dist", "--fresh"], &["clean", "--dist"]] {
        hd!(sample, llvm)
            .args(command)
            .env("HLSL_DIST_PREFIX", &prefix)
            .output();
        before.assert_unchanged();
    }
}

#[test]
fn a_running_build_is_waited_for() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let gate = sample.gate(Point::Build);
    let mut build = hd!(sample, dxc, "build").spawn();
    gate.wait_under(&mut build);
    let mut clean = hd!(sample, dxc, "clean").spawn();
    clean.wait_for_stderr("aiting");
    assert!(dxc.join("build/build.ninja").exists());
    gate.open();
    build.wait().ok();
    clean.wait().ok();
    assert!(!dxc.join("build").exists());
}

#[test]
fn what_only_looks_like_a_build_tree_is_spared() {
    let sample = Sample::new();
    let dxc = sample.add_worktree(Repo::Dxc, "fix");
    hd!(sample, dxc, "build").ok();
    write(
        dxc.join("in-source/CMakeLists.txt"),
        "cmake_minimum_required(VERSION 3.20)\nproject(x NONE)",
    );
    sample
        .run("cmake", dxc.join("in-source"))
        .args(["-GNinja", "."])
        .ok();
    write(
        dxc.join("report/CMakeCache.txt"),
        hd_testkit::read(dxc.join("build/CMakeCache.txt")),
    );
    sample.git(dxc.join("build"), ["init", "clone"]);
    let before = Snapshot::of(&dxc);
    for directory in ["in-source", "report", "build"] {
        for command in DELETERS {
            let delete = hd!(sample, dxc)
                .args(command)
                .args(["--build-dir", directory]);
            assert_refused(&sample, delete, &[directory]);
        }
    }
    hd!(sample, dxc, "clean", "--all", "--yes").ok();
    hd!(sample, sample.root(), "rm", "fix")
        .exits(2)
        .says("untracked in-source, report")
        .says("product: build");
    before.assert_unchanged();
}

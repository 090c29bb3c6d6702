//! Ranges in shallow clones, and scratch worktrees.

use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample, copy_tree, read, write};
use hlsl_worktree::{CommitRange, Error, Kind, Result, Workspace, Worktree};

fn open(sample: &Sample, kind: Kind) -> (Workspace, Worktree) {
    let workspace = Workspace::open(sample.root(), sample.env()).unwrap();
    let checkout = workspace.root_checkout(kind).unwrap().clone();
    (workspace, checkout)
}

/// A depth-2 clone of the offload suite, whose upstream has `count` more
/// commits. Returns their ids, oldest first.
fn long_history(count: usize, finish: impl FnOnce(&Sample, &Utf8PathBuf)) -> (Sample, Vec<String>) {
    let sample = Sample::builder().upstreams_only().build();
    let upstream = sample.upstream(Repo::Offload);
    for n in 0..count {
        sample.git(
            &upstream,
            ["commit", "-q", "--allow-empty", "-m", &format!("Step {n}")],
        );
    }
    let ids = sample.git(
        &upstream,
        ["rev-list", "--reverse", &format!("-{count}"), "HEAD"],
    );
    finish(&sample, &upstream);
    sample.git(
        sample.root(),
        ["clone", "-q", "--depth=2", &sample.url(Repo::Offload)],
    );
    (sample, ids.lines().map(Into::into).collect())
}

fn range(sample: &Sample, good: &str, bad: &str) -> Result<CommitRange> {
    let (workspace, offload) = open(sample, Kind::Offload);
    let repo_lock = workspace.lock_repositories("a test", &())?;
    repo_lock.fetch_commit_range(&offload, good, bad, |_| {})
}

#[test]
fn a_clone_is_deepened_as_far_as_needed_and_no_ref_changes() {
    let (sample, ids) = long_history(80, |_, _| {});
    let (_, offload) = open(&sample, Kind::Offload);
    let git = |args: &[&str]| sample.git(offload.path(), args);
    sample.commit_upstream(Repo::Offload, "newer.txt", "");
    let refs = git(&["for-each-ref"]);

    assert_eq!(
        offload
            .commit_range("HEAD~9", "HEAD", sample.env())
            .unwrap(),
        None
    );
    let near = range(&sample, "HEAD~9", "HEAD").unwrap();
    assert_eq!((&near.base, near.commits.len()), (&ids[70], 9));
    assert_eq!(near.commits[0], (ids[79].clone(), vec![ids[78].clone()]));
    assert_eq!(git(&["rev-list", "--count", "HEAD"]), "66");

    assert_eq!(
        range(&sample, &ids[2][..9], &ids[5]).unwrap().commits.len(),
        3
    );
    assert_eq!(git(&["for-each-ref"]), refs);
    assert!(!offload.git_dir().join("FETCH_HEAD").exists());
}

#[test]
fn a_tag_on_another_branch_leads_to_the_fork_point() {
    let (sample, ids) = long_history(8, |sample, upstream| {
        sample.git(upstream, ["checkout", "-q", "-b", "old", "HEAD~6"]);
        sample.commit(upstream, "backport.txt", "");
        sample.git(upstream, ["tag", "-a", "-m", "Release", "v1"]);
        sample.git(upstream, ["checkout", "-q", "main"]);
    });
    for name in ["v1", "origin/old"] {
        let found = range(&sample, name, "HEAD").unwrap();
        assert_eq!((&found.base, found.commits.len()), (&ids[1], 6));
        assert_ne!(found.good, found.base);
    }
}

#[test]
fn a_merged_branch_is_fetched_whole() {
    let (sample, ids) = long_history(3, |sample, upstream| {
        sample.git(upstream, ["checkout", "-q", "-b", "side", "HEAD~2"]);
        for n in 0..4 {
            sample.commit(upstream, "side.txt", n.to_string());
        }
        sample.git(upstream, ["checkout", "-q", "main"]);
        sample.git(upstream, ["merge", "-q", "--no-edit", "side"]);
    });
    assert_eq!(range(&sample, &ids[2], "HEAD").unwrap().commits.len(), 5);
}

#[test]
fn a_wrong_revision_is_refused_without_fetching_history() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    for name in [
        "mian",
        "--all",
        "",
        "^HEAD",
        "HEAD~1..HEAD",
        &"1".repeat(40),
    ] {
        let error = range(&sample, name, "HEAD").unwrap_err();
        assert!(
            matches!(error, Error::NoSuchCommit { .. }),
            "{name}: {error}"
        );
    }
    for good in ["HEAD", "main"] {
        let error = range(&sample, good, "HEAD~1").unwrap_err();
        assert!(matches!(error, Error::BackwardRange { .. }), "{error}");
    }
    assert_eq!(sample.git(offload, ["rev-list", "--count", "HEAD"]), "2");
    let error = range(&sample, "HEAD~99", "HEAD").unwrap_err();
    assert!(matches!(error, Error::NoSuchCommit { .. }), "{error}");
}

#[test]
fn a_copy_has_the_uncommitted_work_but_no_build_tree() {
    let sample = Sample::new();
    let (workspace, dxc) = open(&sample, Kind::Dxc);
    let clean = dxc.snapshot(sample.env()).unwrap();
    let written = [
        "README.md",
        "new dir/a.test",
        "external/SPIRV-Headers/include/spirv.h",
    ];
    for file in written.iter().chain(&["out/CMakeFiles/a.o", "out/bin/dxc"]) {
        write(dxc.path().join(file), "edited");
    }
    let cache = format!("CMAKE_CACHEFILE_DIR:INTERNAL={}/out\n", dxc.path());
    write(dxc.path().join("out/CMakeCache.txt"), cache);
    std::fs::remove_file(dxc.path().join("CMakeLists.txt")).unwrap();
    let status = sample.git_status(dxc.path());

    let snapshot = dxc.snapshot(sample.env()).unwrap();
    let copy = workspace.scratch(Kind::Llvm, &dxc).copy(&snapshot).unwrap();
    assert!(snapshot.is_modified() && !clean.is_modified());
    assert_eq!(
        written.map(|file| read(copy.path().join(file))),
        ["edited"; 3]
    );
    assert!(!copy.path().join("CMakeLists.txt").exists() && !copy.path().join("out").exists());
    assert_eq!(sample.git_status(dxc.path()), status);

    write(dxc.path().join(written[1]), "Edited");
    assert_ne!(dxc.snapshot(sample.env()).unwrap().id(), snapshot.id());
}

#[cfg(unix)]
#[test]
fn copying_never_writes_through_a_link() {
    let sample = Sample::new();
    let (workspace, golden) = open(&sample, Kind::Golden);
    let elsewhere = sample.dir().join("images");
    std::fs::rename(golden.path().join("hlsl"), &elsewhere).unwrap();
    hlsl_fs::symlink(&elsewhere, &golden.path().join("hlsl")).unwrap();
    let before = hd_testkit::Snapshot::of(&elsewhere);
    let scratch = workspace.scratch(Kind::Llvm, &golden);
    let copy = scratch
        .copy(&golden.snapshot(sample.env()).unwrap())
        .unwrap();
    assert!(copy.path().join("hlsl/gradient.txt").exists());
    scratch.remove().unwrap();
    before.assert_unchanged();
}

#[test]
fn a_scratch_worktree_keeps_its_build_recovers_and_leaves_no_trace() {
    let sample = Sample::new();
    let (workspace, dxc) = open(&sample, Kind::Dxc);
    let id = |revision| sample.git(dxc.path(), ["rev-parse", revision]);
    let listed = sample.git(dxc.path(), ["worktree", "list"]);
    let scratch = workspace.scratch(Kind::Dxc, &dxc);
    let lock = scratch.try_lock("a test").unwrap();
    assert!(lock.is_some() && scratch.try_lock("another").unwrap().is_none());

    let old = scratch.check_out(&dxc, &id("HEAD~1")).unwrap();
    write(old.path().join("build/a.o"), "");
    let new = scratch.check_out(&dxc, &id("HEAD")).unwrap();
    assert_eq!(new.head(sample.env()).unwrap(), id("HEAD"));
    assert!(new.path().join("build/a.o").exists());
    assert!(new.missing_submodules().unwrap().is_empty());
    assert_eq!(
        open(&sample, Kind::Dxc).0.worktrees(),
        workspace.worktrees()
    );

    // What a git that was killed leaves.
    write(new.git_dir().join("index.lock"), "");
    std::fs::remove_file(scratch.path().join("dxc.stamp")).unwrap();
    let again = scratch.check_out(&dxc, &id("HEAD~1")).unwrap();
    assert_eq!(again.head(sample.env()).unwrap(), id("HEAD~1"));

    let copied = sample.dir().join("copy");
    copy_tree(sample.root(), &copied);
    let copy = Workspace::open(&copied, sample.env()).unwrap();
    copy.scratches()[0].remove().unwrap();
    assert_eq!(
        sample
            .git(copied.join(dxc.name()), ["worktree", "list"])
            .lines()
            .count(),
        1
    );
    assert_eq!(
        sample.git(again.path(), ["rev-parse", "HEAD"]),
        id("HEAD~1")
    );

    scratch.remove().unwrap();
    assert_eq!(sample.git(dxc.path(), ["worktree", "list"]), listed);
    assert!(workspace.scratches().is_empty());
}

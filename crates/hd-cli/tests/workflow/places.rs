//! Where a workspace is, and what `hd` leaves in it.

use hd_testkit::{Repo, Sample, Snapshot, copy_tree, hd, read, write};

use crate::reading::{ONE_TEST, assert_resolves, compiler_of, installed_clang, results};

#[test]
fn a_path_with_a_space_and_an_accent_works() {
    let sample = Sample::builder().named("my café").build();
    let dxc = sample.add_worktree(Repo::Dxc, "b");
    for repo in [Repo::Offload, Repo::Llvm] {
        let results = results(&hd!(sample, sample.checkout(repo), "test", "--dxc", dxc).json());
        let passed = results.iter().filter(|line| line.ends_with(" PASS"));
        assert_eq!(passed.count(), 10, "{results:#?}");
    }
}

#[test]
fn a_copy_builds_its_own_sources_and_never_touches_the_original() {
    let sample = Sample::new();
    let [llvm, dxc, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let linked = sample.add_worktree(Repo::Llvm, "linked");
    hd!(sample, offload)
        .args(ONE_TEST)
        .args(["--llvm", llvm.as_str(), "--dxc", dxc.as_str()])
        .ok();
    hd!(sample, linked, "configure").ok();
    let copy = sample.dir().join("copy");
    copy_tree(sample.root(), &copy);
    let original = Snapshot::of(sample.root());

    let [llvm, dxc, offload, _] = Repo::ALL.map(|repo| copy.join(repo.directory()));
    assert_resolves(hd!(sample, offload, "info"), "llvm", &llvm, "pin");
    sample.set_label(&llvm, "copied");
    let ran = compiler_of(&sample, hd!(sample, offload).args(ONE_TEST));
    assert_eq!(
        (ran.label.as_str(), ran.program),
        ("copied", installed_clang(&llvm))
    );
    assert_eq!(ran.suite_source, offload.join("test"));
    let ran = compiler_of(
        &sample,
        hd!(sample, offload, "test", "vk", "Basic/add.test"),
    );
    assert_eq!(ran.program, dxc.join("build/bin/dxc"));

    hd!(sample, offload, "ls").ok().says("broken");
    for command in ["build", "clean"] {
        hd!(sample, offload, command, "--in", "linked").exits(2);
        hd!(sample, copy.join("llvm-project.linked"), command).exits(2);
    }
    hd!(sample, llvm, "clean", "--dist").ok();
    original.assert_unchanged();
}

#[test]
fn a_symlinked_path_is_the_same_workspace() {
    let sample = Sample::new();
    let link = sample.dir().join("link");
    hlsl_fs::symlink(sample.root(), &link).unwrap();
    hd!(sample, link.join(Repo::Dxc.directory()), "build").ok();
    let dxc = sample.checkout(Repo::Dxc);
    let before = Snapshot::of(dxc.join("build/CMakeFiles"));
    hd!(sample, dxc, "build").ok();
    before.assert_unchanged();
}

#[test]
fn plain_clones_need_no_superproject() {
    let sample = Sample::builder().upstreams_only().build();
    for repo in [Repo::Llvm, Repo::Offload] {
        sample.git(sample.root(), ["clone", &sample.url(repo)]);
    }
    let offload = sample.add_worktree(Repo::Offload, "topic");
    let ran = compiler_of(&sample, hd!(sample, offload).args(ONE_TEST));
    assert_eq!(ran.program, installed_clang(&sample.checkout(Repo::Llvm)));
}

#[test]
fn git_sees_nothing_that_hd_wrote() {
    let sample = Sample::new();
    let worktrees = Repo::ALL.map(|repo| sample.add_worktree(repo, "topic"));
    let [llvm, dxc, offload, _] = &worktrees;
    hd!(sample, offload)
        .args(ONE_TEST)
        .args(["--dxc", "topic"])
        .ok();
    hd!(sample, llvm, "configure", "--build-dir", "out").ok();
    hd!(sample, dxc, "configure", "--build-dir", "out [1]").ok();
    hd!(
        sample,
        sample.checkout(Repo::Offload),
        "configure",
        "--llvm",
        "topic"
    )
    .ok();
    for checkout in worktrees
        .iter()
        .chain(&Repo::ALL.map(|repo| sample.checkout(repo)))
    {
        assert_eq!(sample.git_status(checkout), "", "in {checkout}");
    }
    assert_eq!(sample.git_status(sample.root()), "");
}

#[test]
fn clangd_follows_the_current_build_unless_the_user_has_a_database() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let link = dxc.join("compile_commands.json");
    for tree in ["build", "build-other"] {
        hd!(sample, dxc, "build", "--build-dir", tree).ok();
        let database = dxc.join(tree).join("compile_commands.json");
        assert_eq!(hlsl_fs::canonicalize(&link).unwrap(), database);
    }
    hd!(sample, dxc, "build", "--build-dir", "build").ok();
    assert!(read(&link).contains(&format!("{dxc}/build\"")));

    fs_err::remove_file(&link).unwrap();
    write(&link, "[]");
    hd!(sample, dxc, "configure").ok();
    hd!(sample, dxc, "clean").ok();
    assert_eq!(read(&link), "[]");
}

//! Workspaces and shells that are not as `hd` left them.

use hd_testkit::{Repo, Sample, Snapshot, hd};

use crate::ONE_TEST;

#[test]
fn a_moved_workspace_keeps_its_pins_and_its_worktrees_can_be_repaired() {
    let sample = Sample::new();
    sample.add_worktree(Repo::Llvm, "linked");
    let dxc = ["--dxc", Repo::Dxc.directory()];
    hd!(sample, sample.checkout(Repo::Offload))
        .args(ONE_TEST)
        .args(dxc)
        .ok();
    let moved = sample.dir().join("moved");
    fs_err::rename(sample.root(), &moved).unwrap();

    let offload = moved.join(Repo::Offload.directory());
    for suite in ["vk", "clang-vk"] {
        hd!(sample, offload, "test", suite, "Basic/add.test").ok();
        assert!(sample.last_compiler().program.starts_with(&moved));
    }
    assert!(!sample.root().exists());

    let test = || {
        hd!(sample, offload)
            .args(ONE_TEST)
            .args(["--llvm", "linked"])
    };
    test().exits(2).says("hd repair");
    hd!(sample, offload, "repair").ok();
    test().ok();
    assert!(
        sample
            .last_compiler()
            .program
            .starts_with(moved.join("llvm-project.linked"))
    );
}

#[test]
fn reftable_repositories_work() {
    let mut sample = Sample::builder().upstreams_only().build();
    sample.env_mut().set("GIT_DEFAULT_REF_FORMAT", "reftable");
    for repo in [Repo::Llvm, Repo::Offload] {
        sample.git(sample.root(), ["clone", &sample.url(repo)]);
        assert!(sample.checkout(repo).join(".git/reftable").exists());
    }
    hd!(sample, sample.root(), "new", "users/me/fix").ok();
    let offload = sample.root().join("offload-test-suite.users-me-fix");
    assert_eq!(
        hd!(sample, offload, "info").json()["worktree"]["branch"],
        "users/me/fix"
    );
    hd!(sample, offload).args(ONE_TEST).ok();
    let llvm = sample.root().join("llvm-project.users-me-fix");
    assert!(sample.last_compiler().program.starts_with(&llvm));
    hd!(sample, sample.root(), "rm", "users/me/fix").ok();
    assert!(!llvm.exists());
}

#[test]
fn an_inherited_git_dir_is_ignored() {
    let sample = Sample::new();
    let other = sample.upstream(Repo::Golden);
    let run = |arguments: &[&str]| {
        let command = hd!(sample, sample.checkout(Repo::Offload)).args(arguments);
        let command = command
            .env("GIT_DIR", other.join(".git"))
            .env("GIT_WORK_TREE", &other);
        command.env("GIT_INDEX_FILE", other.join(".git/index")).ok()
    };
    let before = Snapshot::of(&other);
    run(&["new", "topic", "--repos", "llvm,dxc,offload"]);
    run(&["ls"]).says("llvm-project.topic");
    run(&[
        "test",
        "vk",
        "Basic/add.test",
        "--in",
        "topic",
        "--dxc",
        "topic",
    ]);
    run(&["clean", "--in", "topic"]);
    run(&["rm", "topic"]);
    before.assert_unchanged();
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let commands: [&[&str]; 9] = [
        &["--help"],
        &["ls"],
        &["ls", "--json"],
        &["info"],
        &["vk-list"],
        &["completions", "bash"],
        &["build", "--dry-run"],
        &["build"],
        &ONE_TEST,
    ];
    for arguments in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = hd!(sample, offload).args(arguments).into_command();
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(0), "{arguments:?}");
    }
    assert_eq!(sample.last_compiler().tool, "clang");
}

#[test]
fn a_worktree_deleted_by_hand_is_named_where_it_is_missed() {
    let sample = Sample::new();
    let [llvm, offload] =
        [Repo::Llvm, Repo::Offload].map(|repo| sample.add_worktree(repo, "topic"));
    let root = sample.checkout(Repo::Offload);
    hd!(sample, root, "link", "--llvm", "topic").ok();
    hd!(sample, offload).args(ONE_TEST).ok();
    fs_err::remove_dir_all(&llvm).unwrap();

    for command in ["ls", "info"] {
        hd!(sample, root, command).ok();
    }
    hd!(sample, root, "build")
        .exits(2)
        .says("llvm-project.topic");
    hd!(sample, root, "clean", "--in", llvm)
        .exits(2)
        .says("llvm-project.topic");
    let unpaired = hd!(sample, offload).args(ONE_TEST).output();
    if unpaired.status.success() {
        assert!(
            sample
                .last_compiler()
                .program
                .starts_with(sample.checkout(Repo::Llvm))
        );
    } else {
        unpaired.exits(2).says("llvm-project.topic");
    }
    assert!(!llvm.exists());
}

#[test]
fn a_deleted_current_directory_or_a_missing_tool_gets_a_clear_error() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let vanish = [
        "sh",
        "-c",
        r#"mkdir gone && cd gone && rmdir ../gone && exec "$@""#,
        "sh",
    ];
    hd!(sample, dxc, "ls")
        .under(vanish)
        .exits(2)
        .says("current directory");
    let build = hd!(sample, dxc, "build").env("PATH", sample.bin()).output();
    assert!(matches!(build.shell_status(), 1 | 2), "{build}");
    build.says("cmake");
}

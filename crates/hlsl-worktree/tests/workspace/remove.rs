use camino::Utf8Path;
use hd_testkit::{Repo, Sample, Snapshot, write};
use hlsl_fs::{Access, Lock};
use hlsl_worktree::{Error, Kind, Outcome, RemoveOptions, Result, Spec, Work};

use crate::{NESTED, apply, at, names, open, reason_left};

fn remove(sample: &Sample, spec: &str, force: bool) -> Result<Vec<Outcome>> {
    let mut options = RemoveOptions::default();
    options.force = force;
    apply(&open(sample), |it| {
        it.plan_remove(&it.find_each(&Spec::new(spec), sample.root())?, &options)
    })
}

/// What stops the removal of a DXC worktree after `work`. Its LLVM partner
/// must stay too, and `force` must then take both.
#[track_caller]
fn refusal(work: impl FnOnce(&Sample, &Utf8Path)) -> Vec<Work> {
    let sample = Sample::new();
    let kinds = [Kind::Llvm, Kind::Dxc];
    apply(&open(&sample), |it| it.plan_new("fix", &kinds, None)).unwrap();
    let [llvm, dxc] =
        [Repo::Llvm, Repo::Dxc].map(|repo| sample.checkout(repo).with_extension("fix"));
    sample.git(&dxc, ["config", "status.showUntrackedFiles", "no"]);
    sample.git(&dxc, ["config", "diff.ignoreSubmodules", "all"]);
    work(&sample, &dxc);
    let before = Snapshot::of(sample.root());
    let Err(Error::WouldLose { losses }) = remove(&sample, "fix", false) else {
        panic!("it was not refused");
    };
    before.assert_unchanged();
    remove(&sample, "fix", true).unwrap();
    assert!(!llvm.exists() && !dxc.exists());
    losses.into_iter().map(|loss| loss.work).collect()
}

#[test]
fn removes_builds_and_keeps_branches() {
    let sample = Sample::new();
    let worktrees =
        [Repo::Llvm, Repo::Dxc, Repo::Offload].map(|repo| sample.add_worktree(repo, "fix"));
    let [llvm, dxc, offload] = &worktrees;
    let other = sample.add_worktree(Repo::Llvm, "fix2");
    let commit = sample.commit(llvm, "work", "");
    sample.git(dxc, ["submodule", "update", "--init", "--depth=1"]);
    sample.git(offload, ["switch", "--detach", "HEAD~"]);
    for product in ["out/debug/a.o", "test/__pycache__/a.pyc", ".cache/clangd/a"] {
        write(offload.join(product), "");
    }
    let cache = format!("CMAKE_CACHEFILE_DIR:INTERNAL={offload}/out/debug\n");
    write(offload.join("out/debug/CMakeCache.txt"), cache);
    write(offload.join("out/debug/.gitignore"), "*");
    assert_eq!(remove(&sample, "fix", false).unwrap().len(), 3);
    assert!(worktrees.iter().all(|path| !path.exists()) && other.exists());
    assert_eq!(sample.git(&other, ["rev-parse", "fix"]), commit);
    assert_eq!(sample.git(&other, ["worktree", "list"]).lines().count(), 2);
    assert_eq!(sample.git_status(sample.root()), "");
}

#[test]
fn refuses_edits_even_hidden_ones() {
    let work = refusal(|sample, dxc| {
        write(dxc.join("NEWS"), "edited");
        write(dxc.join("CMakeLists.txt"), "edited");
        sample.git(
            dxc,
            [
                "update-index",
                "--skip-worktree",
                "CMakeLists.txt",
                ".gitmodules",
            ],
        );
        write(dxc.join(NESTED).join("NEWS"), "edited");
    });
    let files = ["NEWS", "CMakeLists.txt", &format!("{NESTED}/NEWS")];
    assert_eq!(work, [Work::Edits(files.map(Into::into).into())]);
}

#[test]
fn refuses_untracked_and_ignored_files_that_no_build_made() {
    let work = refusal(|sample, dxc| {
        sample.commit(dxc, ".gitignore", "*.patch\n/build\n");
        for file in [
            "notes/a.txt",
            "try/CMakeCache.txt",
            "try/CMakeLists.txt",
            "my.patch",
            "build/a.o",
        ] {
            write(dxc.join(file), "");
        }
    });
    let untracked = Work::Untracked(vec!["notes".into(), "try".into()]);
    assert_eq!(
        work,
        [
            untracked,
            Work::Ignored(vec!["build".into(), "my.patch".into()])
        ]
    );
}

#[test]
fn refuses_files_in_the_place_of_a_submodule() {
    let work = refusal(|_, dxc| hlsl_fs::remove_tree(&dxc.join(NESTED).join(".git")).unwrap());
    assert_eq!(work, [Work::Untracked(vec![NESTED.into()])]);
}

#[test]
fn refuses_detached_commits_also_of_a_deleted_directory() {
    let work = refusal(|sample, dxc| {
        sample.git(dxc, ["switch", "--detach"]);
        sample.commit(dxc, "one", "");
        sample.commit(dxc, "two", "");
        hlsl_fs::remove_tree(dxc).unwrap();
    });
    assert_eq!(work, [Work::Commits(2)]);
}

#[test]
fn refuses_a_nested_commit_that_the_branch_records() {
    let work = refusal(|sample, dxc| {
        sample.commit(dxc.join(NESTED), "mine", "");
        sample.commit_all(dxc, "Move the submodule");
    });
    assert_eq!(work, [Work::SubmoduleCommits(NESTED.into())]);
}

#[test]
fn refuses_a_stash_in_a_submodule_that_is_no_longer_checked_out() {
    let work = refusal(|sample, dxc| {
        write(dxc.join(NESTED).join("NEWS"), "edited");
        sample.git(dxc.join(NESTED), ["stash"]);
        sample.git(dxc, ["submodule", "deinit", NESTED]);
    });
    assert_eq!(work, [Work::SubmoduleCommits(NESTED.into())]);
}

#[test]
fn refuses_a_stopped_rebase_and_a_locked_worktree() {
    let work = refusal(|sample, dxc| {
        write(dxc.join("NEWS"), "only in the autostash");
        let rebase = ["rebase", "--autostash", "--exec=false", "HEAD~"];
        sample.run("git", dxc).args(rebase).exits(1);
        sample.git(dxc, ["worktree", "lock", "."]);
    });
    assert_eq!(work, [Work::Operation("rebase"), Work::Locked]);
}

#[test]
fn refuses_under_a_build_or_a_user_of_its_distribution() {
    let sample = Sample::new();
    let llvm = sample.add_worktree(Repo::Llvm, "fix");
    let lock_of = |dir| open(&sample).lock_file(&llvm.join(dir));
    let shared = lock_of("build-dist").with_extension("users");
    for (file, access) in [
        (lock_of("out/x"), Access::Exclusive),
        (shared, Access::Shared),
    ] {
        let _held = Lock::acquire(&file, access, "hd build", |_| {}).unwrap();
        let error = remove(&sample, "fix", false).unwrap_err().to_string();
        assert!(
            error.contains("llvm-project.fix: a running build: hd build"),
            "{error}"
        );
    }
    // A build that starts after the plan was made.
    let workspace = open(&sample);
    let repo_lock = workspace.lock_repositories("a test", &()).unwrap();
    let plan = workspace.plan_remove(&[at(&sample, &llvm)], &RemoveOptions::default());
    let _held = Lock::acquire(&lock_of("build"), Access::Exclusive, "", |_| {}).unwrap();
    assert!(matches!(
        repo_lock.run(plan.unwrap()),
        Err(Error::WouldLose { .. })
    ));
    assert!(llvm.join("NEWS").exists());
}

#[test]
fn force_spares_clones_and_worktrees_that_hold_others() {
    let sample = Sample::new();
    sample.git(
        sample.root(),
        ["clone", &sample.url(Repo::Llvm), "llvm-project.clone"],
    );
    for spec in ["llvm-project", "clone"] {
        assert!(matches!(
            remove(&sample, spec, true),
            Err(Error::NotLinked { .. })
        ));
    }
    let outer = sample.add_worktree(Repo::Llvm, "outer");
    sample.git(&outer, ["worktree", "add", "-b", "shared", "inner"]);
    assert!(matches!(
        remove(&sample, "outer", true),
        Err(Error::HoldsWorktree { .. })
    ));

    let dxc = sample.checkout(Repo::Dxc);
    sample.git(&dxc, ["switch", "-c", "shared"]);
    let outcomes = remove(&sample, "shared", true).unwrap();
    assert_eq!(
        reason_left(&outcomes, &dxc),
        "it holds its repository's branches"
    );
    let left = ["llvm-project", "llvm-project.clone", "llvm-project.outer"];
    assert_eq!(names(&open(&sample), Kind::Llvm), left);
}

#[test]
fn finishes_a_removal_that_was_killed() {
    let sample = Sample::new();
    let trash = sample.root().join(".hd-trash-llvm-project.fix");
    fs_err::rename(sample.add_worktree(Repo::Llvm, "fix"), &trash).unwrap();
    remove(&sample, "fix", false).unwrap();
    assert!(!trash.exists());
    assert_eq!(names(&open(&sample), Kind::Llvm), ["llvm-project"]);
}

#[test]
fn refuses_a_commit_that_only_its_reflog_holds() {
    let mut commit = String::new();
    let work = refusal(|sample, dxc| {
        sample.commit(dxc, "amended", "");
        sample.git(dxc, ["commit", "--amend", "-m", "Say it better"]);
        sample.git(dxc, ["switch", "--detach"]);
        commit = sample.commit(dxc, "mine", "");
        sample.git(dxc, ["switch", "fix"]);
    });
    assert_eq!(work, [Work::Abandoned(commit)]);
}

#[test]
fn refuses_the_staged_changes_of_a_worktree_that_was_moved_away() {
    let work = refusal(|sample, dxc| {
        write(dxc.join("staged"), "");
        sample.git(dxc, ["add", "staged"]);
        fs_err::rename(dxc, sample.dir().join("elsewhere")).unwrap();
    });
    assert_eq!(work, [Work::Edits(vec!["staged".into()])]);
}

//! Commits that only a worktree or its submodules have.

use hd_testkit::{Repo, Sample, hd};

use crate::{NESTED, new, run, sh};

/// Ways to make a commit on a detached HEAD. The branch `side` has one to copy.
pub const MAKERS: [&str; 8] = [
    "save mine",
    "git commit -q --amend -m amended",
    "git cherry-pick -x side",
    "git format-patch -1 --stdout side | sed 's/^Subject:.*/& again/' | git am -q",
    "git merge -q --no-ff side",
    "git revert --no-edit @",
    "git checkout -q --detach side; git rebase -q --signoff @~",
    "git checkout -q $(git commit-tree -p @ -m plumbed @^{tree})",
];

/// Makes a commit with `maker`, goes back, and prints the commit.
pub fn leave_behind(maker: &str) -> String {
    format!(
        "was=$(git rev-parse @); git checkout -q --detach; {maker}; id=$(git rev-parse @); git checkout -q $was; echo $id"
    )
}

pub const SIDE: &str = "git checkout -q --detach; save side; git branch side; git checkout -q @~";

#[test]
fn whatever_made_a_commit_rm_and_repair_keep_its_only_reflog() {
    let sample = Sample::new();
    let worktree = new(&sample, Repo::Offload, "fix");
    sh(&sample, &worktree, &format!("save base; {SIDE}"));
    let away = sample.dir().join("away");
    for (number, maker) in MAKERS.iter().enumerate() {
        let commit = sh(&sample, &worktree, &leave_behind(maker));
        let rm = hd!(sample, worktree, "rm", "fix").exits(2);
        rm.says(format!("git -C {worktree} branch NAME {commit}"));
        fs_err::rename(&worktree, &away).unwrap();
        hd!(sample, sample.root(), "repair")
            .ok()
            .says(&commit[..12]);
        fs_err::rename(&away, &worktree).unwrap();
        sample.git(&worktree, ["branch", &format!("kept{number}"), &commit]);
    }
    hd!(sample, worktree, "rm", "fix").ok();
}

#[test]
fn other_ways_to_leave_a_commit_count_too() {
    let sample = Sample::new();
    for (name, script) in [
        (
            "reset",
            "git checkout -q --detach; save a; git reset -q --hard @~",
        ),
        (
            "deleted",
            "git switch -qc gone; save b; git switch -q -; git branch -qD gone",
        ),
        (
            "rebasing",
            "git rebase -q -x 'git commit --allow-empty -m c && git reset @~' @~",
        ),
        (
            "orphan",
            "git checkout -q --detach; save d; git switch -q --orphan unborn",
        ),
    ] {
        let worktree = new(&sample, Repo::Offload, name);
        sh(&sample, &worktree, script);
        run(&sample, &worktree, &format!("rm {name}"))
            .exits(2)
            .says("left behind");
    }
}

#[test]
fn in_a_nested_submodule_too() {
    let sample = Sample::new();
    let left = MAKERS.map(leave_behind);
    let others = [
        "git switch -qc mine; save a; git checkout -q @~",
        "git tag mine $(git commit-tree -m tagged @^{tree})",
        "echo a >a; git stash -qu; git update-ref refs/stash @",
    ];
    for (number, script) in left.iter().map(String::as_str).chain(others).enumerate() {
        let name = format!("w{number}");
        let worktree = new(&sample, Repo::Dxc, &name);
        // As if it had been fetched.
        let side = format!("save base; {SIDE}; git update-ref refs/remotes/origin/side side");
        sh(&sample, &worktree.join(NESTED), &side);
        sample.git(&worktree, ["submodule", "update"]);
        hd!(sample, worktree, "rm", name, "--dry-run").ok();
        sh(
            &sample,
            &worktree.join(NESTED),
            &format!("git checkout -q side~; {script}"),
        );
        sample.git(&worktree, ["submodule", "update"]);
        let rm = hd!(sample, worktree, "rm", name).exits(2);
        rm.says(format!("commits in the submodule {NESTED}"));
    }
}

#[test]
fn ordinary_work_on_a_branch_is_no_obstacle() {
    let sample = Sample::new();
    let conflict = "git switch -qc base; echo 1 >NEWS; git commit -qam one; git switch -q -; \
                    save a; echo 2 >NEWS; git commit -qam two; ! git rebase base";
    sh(
        &sample,
        &sample.upstream(Repo::Dxc),
        "git checkout -q --detach; save pr; git update-ref refs/pull/1/head @; git checkout -q main",
    );
    sample.commit_upstream(Repo::Dxc, "newer", "");
    for (number, script) in [
        "save a; git commit -q --amend -m better; git reset -q --hard @~",
        "save a; save b; save c; GIT_SEQUENCE_EDITOR='sed -i 2,3s/^pick/squash/' git rebase -qif @~3",
        "save a; save b; git pull -q --rebase origin main",
        "save a; git rebase -q -x 'git commit --amend -m b && git commit --amend -m c' --signoff @~",
        &format!("{conflict}; git rebase --abort; git branch -m base base1"),
        &format!("{conflict}; git add NEWS; git rebase --continue"),
        "git fetch -q origin refs/pull/1/head; git checkout -q FETCH_HEAD; git switch -q -",
        "echo a >a; git stash -qu",
        "cd external/SPIRV-Headers; git fetch -q; git checkout -q @~; cd ../..; git submodule update",
    ]
    .iter()
    .enumerate()
    {
        let name = format!("w{number}");
        let worktree = new(&sample, Repo::Dxc, &name);
        sh(&sample, &worktree, script);
        hd!(sample, worktree, "rm", name).ok();
    }
}

#[test]
fn a_submodules_branch_that_upstream_rewrote_is_no_obstacle() {
    let sample = Sample::new();
    let upstream = sample.dir().join("upstream/SPIRV-Headers");
    let push = |subject: &str| {
        let commit = format!("$(git commit-tree -p @ -m {subject} @^{{tree}})");
        sh(&sample, &upstream, &format!("git branch -f bot {commit}"));
    };
    push("first");
    let worktree = sample.add_worktree(Repo::Dxc, "fix");
    sample.git(&worktree, ["submodule", "update", "--init"]);
    push("second");
    sample.git(worktree.join(NESTED), ["fetch"]);
    run(&sample, &worktree, "rm fix").ok();
}

#[test]
fn truncating_spares_what_only_a_worktrees_own_ref_names() {
    let sample = Sample::new();
    let worktree = new(&sample, Repo::Llvm, "fix");
    let script = "git update-ref refs/worktree/mine $(git commit-tree -m mine @^{tree})";
    sh(&sample, &worktree, script);
    let commit = sample.git(&worktree, ["rev-parse", "refs/worktree/mine"]);
    run(&sample, &worktree, "truncate-history llvm")
        .exits(2)
        .says(&commit);
    sample.git(&worktree, ["branch", "kept", &commit]);
    run(&sample, &worktree, "truncate-history llvm").ok();
}

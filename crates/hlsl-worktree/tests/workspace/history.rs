use camino::Utf8Path;
use hd_testkit::{Repo, Sample, Snapshot, read, write};
use hlsl_worktree::{Effect, Error, Kind, Result};

use crate::{apply, at, depth, head, open, toggle_network};

fn fetch(sample: &Sample) -> Effect {
    let outcomes = apply(&open(sample), |it| it.plan_fetch_history(Kind::Llvm));
    outcomes.unwrap().remove(0).effect
}

fn truncate(sample: &Sample) -> Result<Effect> {
    let outcomes = apply(&open(sample), |it| it.plan_truncate_history(Kind::Llvm));
    Ok(outcomes?.remove(0).effect)
}

fn has(sample: &Sample, checkout: &Utf8Path, object: &str) -> bool {
    let check = sample.run("git", checkout).args(["cat-file", "-e", object]);
    check.output().status.success()
}

#[test]
fn goes_to_full_history_and_back() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let git_dir = at(&sample, &llvm).git_dir().to_owned();
    // What a killed fetch leaves.
    write(git_dir.join("hd-fetching"), "");
    write(git_dir.join("shallow.lock"), "");
    assert_eq!(fetch(&sample), Effect::Deepened { commits: 4 });
    assert_eq!(fetch(&sample), Effect::Deepened { commits: 4 });
    sample.git(sample.upstream(Repo::Llvm), ["branch", "later"]);
    sample.git(&llvm, ["fetch"]);
    assert!(has(&sample, &llvm, "origin/release") && has(&sample, &llvm, "origin/later"));
    sample.git(&llvm, ["commit-graph", "write", "--reachable"]);
    let oldest = sample.git(&llvm, ["rev-parse", "llvmorg-21.1.0^{}"]);

    let effect = truncate(&sample).unwrap();
    assert!(
        matches!(effect, Effect::Truncated { freed_bytes: 1.. }),
        "{effect:?}"
    );
    sample.git(&llvm, ["fetch"]);
    assert_eq!(depth(&sample, &llvm), 2);
    assert!(!has(&sample, &llvm, &oldest) && !has(&sample, &llvm, "origin/release"));
    sample.git(&llvm, ["fsck", "--full"]);
    assert_eq!(fetch(&sample), Effect::Deepened { commits: 4 });
}

#[test]
fn truncating_keeps_all_local_work() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    fetch(&sample);
    let linked = sample.add_worktree(Repo::Llvm, "fix");
    let reset_away = sample.commit(&linked, "only-in-the-reflog", "");
    sample.git(&linked, ["reset", "--hard", "HEAD~"]);
    for change in ["1", "2", "3"] {
        sample.commit(&linked, "work", change);
    }
    sample.git(&linked, ["push", "origin", "fix"]);
    write(linked.join("staged"), "only in the index");
    sample.git(&linked, ["add", "staged"]);
    sample.git(&llvm, ["tag", "-a", "-m", "mine", "my-tag", "HEAD~2"]);
    sample.git(
        &llvm,
        [
            "worktree",
            "add",
            "--detach",
            "../llvm-project.old",
            "HEAD~3",
        ],
    );
    let old = llvm.with_extension("old");
    for (checkout, text) in [(&old, "on an old base"), (&llvm, "newer")] {
        write(checkout.join("stashed"), text);
        sample.git(checkout, ["stash", "--include-untracked"]);
    }

    truncate(&sample).unwrap();
    assert_eq!((depth(&sample, &llvm), depth(&sample, &linked)), (2, 5));
    assert_eq!(
        sample.git(&linked, ["show", ":staged"]),
        "only in the index"
    );
    assert!(has(&sample, &llvm, &reset_away) && has(&sample, &llvm, "my-tag^{tree}"));
    sample.git(&llvm, ["fsck", "--full"]);
    sample.git(&old, ["stash", "pop", "stash@{1}"]);
    assert_eq!(read(old.join("stashed")), "on an old base");
    assert_eq!(sample.git(&llvm, ["stash", "list"]).lines().count(), 1);
}

#[test]
fn a_checkout_that_lags_can_still_catch_up() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    for change in ["1", "2", "3"] {
        sample.commit_upstream(Repo::Llvm, "NEWS", change);
    }
    fetch(&sample);
    truncate(&sample).unwrap();
    assert_eq!(depth(&sample, &llvm), 2);
    sample.git(&llvm, ["merge", "--ff-only", "origin/main"]);
    assert_eq!(
        head(&sample, &llvm),
        head(&sample, &sample.upstream(Repo::Llvm))
    );
}

#[test]
fn each_refusal_changes_nothing() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    fetch(&sample);
    let refusal = || {
        let before = Snapshot::of(sample.root());
        let error = truncate(&sample).unwrap_err();
        before.assert_unchanged();
        error
    };
    sample.git(&llvm, ["branch", "behind", "HEAD~2"]);
    sample.git(
        &llvm,
        [
            "worktree",
            "add",
            "-b",
            "old",
            "../llvm-project.old",
            "HEAD~3",
        ],
    );
    let old = llvm.with_extension("old");
    sample.commit(&old, "work", "");
    sample.git(&old, ["switch", "--detach"]);
    let cut = ["behind", "old", "the detached HEAD of llvm-project.old"];
    assert!(matches!(refusal(), Error::WouldCut { branches, .. } if branches == cut));

    toggle_network(&sample);
    assert!(matches!(refusal(), Error::Git { .. }));
    let fetched = apply(&open(&sample), |it| it.plan_fetch_history(Kind::Dxc));
    assert!(
        fetched
            .unwrap_err()
            .to_string()
            .contains("upstream/DirectXShaderCompiler")
    );

    sample.git(
        &llvm,
        ["worktree", "add", "--detach", "../.hlsl-dev/bisect/x/llvm"],
    );
    assert!(matches!(
        refusal(),
        Error::InProgress {
            operation: "bisection",
            ..
        }
    ));
    sample
        .run("git", &old)
        .args(["rebase", "--exec=false", "main"])
        .exits(1);
    assert!(matches!(
        refusal(),
        Error::InProgress {
            operation: "rebase",
            ..
        }
    ));
}

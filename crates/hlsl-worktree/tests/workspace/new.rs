use hd_testkit::{Repo, Sample, Snapshot, read, write, write_program};
use hlsl_worktree::{Error, Kind, Outcome, Result};

use crate::{NESTED, apply, at, head, names, open, reason_left, toggle_network};

const PAIR: [Kind; 2] = [Kind::Llvm, Kind::Offload];

fn new(sample: &Sample, branch: &str, from: Option<&str>) -> Result<Vec<Outcome>> {
    apply(&open(sample), |it| it.plan_new(branch, &PAIR, from))
}

#[track_caller]
fn assert_nothing_made(sample: &Sample, branch: &str) {
    let llvm = sample.checkout(Repo::Llvm);
    assert_eq!(names(&open(sample), Kind::Llvm), ["llvm-project"]);
    assert_eq!(sample.git(&llvm, ["worktree", "list"]).lines().count(), 1);
    assert_eq!(sample.git(&llvm, ["branch", "--list", branch]), "");
    assert!(!sample.root().join(".hlsl-dev/staging").exists());
}

#[test]
fn makes_whole_worktrees_offline_under_any_valid_name() {
    let sample = Sample::builder().named("my é").build();
    toggle_network(&sample);
    let branch = "users/me/$(x);'é\"";
    apply(&open(&sample), |it| it.plan_new(branch, &Kind::ALL, None)).unwrap();
    for repo in Repo::ALL {
        let path = sample.checkout(repo).with_extension("users-me-$(x);'é\"");
        let worktree = at(&sample, &path);
        assert_eq!(
            (worktree.branch(), worktree.breakage()),
            (Some(branch), None)
        );
        assert_eq!(head(&sample, &path), head(&sample, &sample.checkout(repo)));
        assert_eq!(sample.git_status(&path), "");
        assert_eq!(path.join(NESTED).join("NEWS").exists(), repo == Repo::Dxc);
        let listing = sample.git(&path, ["worktree", "list", "--porcelain", "-z"]);
        assert!(listing.contains(path.as_str()) && !listing.contains("prunable"));
    }
    assert_eq!(sample.git_status(sample.root()), "");
}

#[test]
fn starts_from_the_local_branch_the_remote_one_or_the_given_commit() {
    let sample = Sample::new();
    let [llvm, offload] = [Repo::Llvm, Repo::Offload].map(|repo| sample.checkout(repo));
    let older = |checkout| sample.git(checkout, ["rev-parse", "HEAD~"]);
    new(&sample, "old", Some("HEAD~")).unwrap();
    assert_eq!(
        head(&sample, &offload.with_extension("old")),
        older(&offload)
    );

    sample.git(&llvm, ["branch", "release", "HEAD~"]);
    let refusal = new(&sample, "release", Some("HEAD"));
    assert!(matches!(
        refusal,
        Err(Error::BranchExists {
            kind: Kind::Llvm,
            ..
        })
    ));
    apply(&open(&sample), |it| it.plan_fetch_history(Kind::Offload)).unwrap();
    new(&sample, "release", None).unwrap();
    assert_eq!(head(&sample, &llvm.with_extension("release")), older(&llvm));
    let upstream = ["rev-parse", "--abbrev-ref", "@{upstream}"];
    assert_eq!(
        sample.git(offload.with_extension("release"), upstream),
        "origin/release"
    );
}

#[test]
fn completes_a_set_and_replaces_a_worktree_deleted_by_hand() {
    let sample = Sample::new();
    let llvm = sample.add_worktree(Repo::Llvm, "fix");
    write(llvm.join("draft"), "mine");
    let offload = sample.add_worktree(Repo::Offload, "fix");
    let commit = sample.commit(&offload, "kept", "");
    fs_err::remove_dir_all(&offload).unwrap();
    let outcomes = new(&sample, "fix", None).unwrap();
    assert_eq!(reason_left(&outcomes, &llvm), "it is on fix already");
    assert_eq!(read(llvm.join("draft")), "mine");
    assert_eq!(head(&sample, &offload), commit);
}

#[test]
fn a_refusal_in_one_repository_makes_nothing_in_another() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    write(offload.with_extension("taken").join("mine"), "");
    sample.git(&offload, ["worktree", "add", "-b", "busy", "../../far"]);
    sample.git(sample.checkout(Repo::Llvm), ["tag", "only-llvm"]);
    sample.git(
        sample.root(),
        ["submodule", "deinit", "offload-golden-images"],
    );
    let before = Snapshot::of(sample.root());
    let refusal = |branch, from| open(&sample).plan_new(branch, &PAIR, from).unwrap_err();
    assert!(matches!(refusal("taken", None), Error::Occupied { .. }));
    assert!(matches!(refusal("busy", None), Error::BranchInUse { .. }));
    for from in ["only-llvm", "--all", ""] {
        assert!(
            matches!(refusal("x", Some(from)), Error::NoRevision { .. }),
            "{from}"
        );
    }
    for name in [
        "", "-f", "a b", "a..b", "../x", "HEAD", "@", "@{-1}", "x.lock",
    ] {
        assert!(
            matches!(refusal(name, None), Error::InvalidBranch { .. }),
            "{name}"
        );
    }
    let absent = open(&sample).plan_new("x", &Kind::ALL, None);
    assert!(matches!(
        absent,
        Err(Error::NoCheckout { kind: Kind::Golden })
    ));
    before.assert_unchanged();
}

#[test]
fn a_failure_in_one_repository_is_undone_in_all() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    sample.git(&offload, ["branch", "clash/inner"]);
    assert!(matches!(
        new(&sample, "clash", None),
        Err(Error::Git { .. })
    ));
    assert_nothing_made(&sample, "clash");

    let hook = at(&sample, &offload).git_dir().join("hooks/post-checkout");
    write_program(hook, "echo \"refused in $PWD\"; exit 1");
    let error = new(&sample, "hooked", None).unwrap_err().to_string();
    assert!(
        error.contains(&format!("refused in {offload}.hooked")),
        "{error}"
    );
    assert_nothing_made(&sample, "hooked");
}

#[test]
fn the_next_turn_places_ready_worktrees_and_discards_others() {
    let sample = Sample::new();
    let (llvm, staging) = (
        sample.checkout(Repo::Llvm),
        sample.root().join(".hlsl-dev/staging"),
    );
    let staged = staging.join("llvm-project.x");
    sample.git(&llvm, ["worktree", "add", "--detach", staged.as_str()]);
    open(&sample).lock_repositories("a test", &()).unwrap();
    assert_nothing_made(&sample, "x");

    sample.git(&llvm, ["worktree", "add", "-b", "x", staged.as_str()]);
    write(staging.join(".ready"), "");
    open(&sample).lock_repositories("a test", &()).unwrap();
    let placed = at(&sample, &llvm.with_extension("x"));
    assert_eq!((placed.branch(), placed.breakage()), (Some("x"), None));
}

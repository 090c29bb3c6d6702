use hd_testkit::{Repo, Sample, read, write};
use hlsl_worktree::{Error, Kind, Outcome, Workspace};

use crate::{NESTED, apply, depth, head, nested_upstream, open, reason_left, toggle_network};

fn advance_upstreams(sample: &Sample) {
    for repo in Repo::ALL {
        for change in ["1", "2", "3"] {
            sample.commit_upstream(repo, "NEWS", change);
        }
    }
}

fn update(sample: &Sample) -> Vec<Outcome> {
    apply(&open(sample), Workspace::plan_update).unwrap()
}

#[test]
fn moves_every_checkout_and_cuts_no_history() {
    let sample = Sample::new();
    let [llvm, dxc, offload, golden] = Repo::ALL.map(|repo| sample.checkout(repo));
    let linked = sample.add_worktree(Repo::Llvm, "fix");
    let base = head(&sample, &linked);
    apply(&open(&sample), |it| it.plan_fetch_history(Kind::Offload)).unwrap();
    sample.git(&golden, ["switch", "--detach"]);
    sample.git(sample.upstream(Repo::Golden), ["branch", "-m", "trunk"]);
    write(llvm.join("untracked"), "");
    let nested = sample.commit(nested_upstream(&sample), "newer.h", "");
    let entry = format!("160000,{nested},{NESTED}");
    sample.git(
        sample.upstream(Repo::Dxc),
        ["update-index", "--cacheinfo", &entry],
    );
    advance_upstreams(&sample);

    update(&sample);
    for repo in Repo::ALL {
        assert_eq!(
            head(&sample, &sample.checkout(repo)),
            head(&sample, &sample.upstream(repo))
        );
    }
    assert_eq!(sample.git(&llvm, ["branch", "--show-current"]), "main");
    assert_eq!(sample.git(&llvm, ["merge-base", "main", "fix"]), base);
    assert_eq!((depth(&sample, &llvm), depth(&sample, &offload)), (5, 7));
    assert_eq!(head(&sample, &dxc.join(NESTED)), nested);
    assert_eq!(reason_left(&update(&sample), &llvm), "it is up to date");
}

#[test]
fn leaves_the_users_work_alone() {
    let sample = Sample::new();
    let checkouts = Repo::ALL.map(|repo| sample.checkout(repo));
    let [llvm, dxc, offload, golden] = &checkouts;
    write(llvm.join("NEWS"), "edited");
    sample.git(dxc, ["switch", "-c", "mine"]);
    sample.commit(offload, "on-main", "");
    sample.git(golden, ["switch", "--detach"]);
    sample.commit(golden, "detached", "");
    advance_upstreams(&sample);
    let heads = || checkouts.each_ref().map(|checkout| head(&sample, checkout));
    let before = heads();

    let outcomes = update(&sample);
    let reasons = [
        "it has local changes",
        "it is on your branch mine",
        "its main has local commits",
        "it has local commits on no branch",
    ];
    assert_eq!(
        checkouts.each_ref().map(|it| reason_left(&outcomes, it)),
        reasons
    );
    assert_eq!(
        (heads(), read(llvm.join("NEWS"))),
        (before, "edited".into())
    );
}

#[test]
fn a_recorded_commit_that_git_fetched_by_id_is_not_the_users() {
    let sample = Sample::new();
    advance_upstreams(&sample);
    sample.git(sample.dir(), ["clone", sample.root().as_str(), "second"]);
    let root = sample.dir().join("second");
    let (llvm, offload) = (root.join("llvm-project"), root.join("offload-test-suite"));
    sample.git(
        &root,
        [
            "submodule",
            "update",
            "--init",
            "--depth=2",
            llvm.as_str(),
            offload.as_str(),
        ],
    );
    let own = sample.commit(&offload, "mine", "");
    sample.commit_all(&root, "Record a commit of my own");
    let workspace = Workspace::open(&root, sample.env()).unwrap();
    apply(&workspace, Workspace::plan_update).unwrap();
    assert_eq!(
        head(&sample, &llvm),
        head(&sample, &sample.upstream(Repo::Llvm))
    );
    assert_eq!(head(&sample, &offload), own);
}

#[test]
fn an_unreachable_remote_is_named_and_moves_nothing() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let before = head(&sample, &dxc);
    let entry = format!("160000,{},{NESTED}", "1".repeat(40));
    sample.git(
        sample.upstream(Repo::Dxc),
        ["update-index", "--cacheinfo", &entry],
    );
    sample.commit_upstream(Repo::Dxc, "NEWS", "needs a commit that nobody has");
    assert!(matches!(
        apply(&open(&sample), Workspace::plan_update),
        Err(Error::Git { .. })
    ));
    assert_eq!(
        (head(&sample, &dxc), sample.git_status(&dxc)),
        (before, "".into())
    );

    toggle_network(&sample);
    let error = apply(&open(&sample), Workspace::plan_update).unwrap_err();
    assert!(
        error.to_string().contains("upstream/llvm-project"),
        "{error}"
    );
}

#[test]
fn a_file_in_the_way_holds_back_only_its_own_checkout() {
    let sample = Sample::new();
    let [llvm, dxc, ..] = Repo::ALL.map(|repo| sample.checkout(repo));
    advance_upstreams(&sample);
    sample.commit_upstream(Repo::Llvm, "clash", "theirs");
    write(llvm.join("clash"), "mine");
    assert!(reason_left(&update(&sample), &llvm).contains("clash"));
    assert_eq!(read(llvm.join("clash")), "mine");
    assert_eq!(read(dxc.join("NEWS")), "3");
}

use camino::Utf8Path;
use hd_testkit::{Layout, Repo, Sample, Snapshot, read, write};
use hlsl_worktree::{Error, Kind, NewOptions, Outcome, PullRequest, Result};

use crate::{
    NESTED, apply, at, depth, grow, head, is_shallow, nested_upstream, one_clone, open, reason_left,
};

const PAIR: &str = "llvm:1,offload:2";

fn options(requests: &str) -> NewOptions {
    let mut options = NewOptions::default();
    options.pull_requests = requests.split(',').map(|it| it.parse().unwrap()).collect();
    options
}

fn new(sample: &Sample, name: &str, requests: &str) -> Result<Vec<Outcome>> {
    apply(&open(sample), |it| {
        it.plan_new_with(name, &options(requests))
    })
}

/// Makes, pushes to or force-pushes a pull request, with one new file.
fn propose(sample: &Sample, repo: Repo, number: u32, start: &str, file: &str) -> String {
    sample.pull_request(repo, number, start, |dir| write(dir.join(file), "theirs"))
}

fn base(sample: &Sample, checkout: &Utf8Path, remote: &str) -> String {
    sample.git(checkout, ["merge-base", "HEAD", &format!("{remote}/main")])
}

#[test]
fn only_a_number_or_a_pull_requests_url_is_taken() {
    for (text, kind) in [
        ("dxc:#7", Kind::Dxc),
        ("offload-test-suite:7", Kind::Offload),
        (
            "github.com/Microsoft/directxshadercompiler/pull/7",
            Kind::Dxc,
        ),
        (
            "https://github.com/llvm/llvm-project/pull/7#issuecomment-9",
            Kind::Llvm,
        ),
    ] {
        let request: PullRequest = text.parse().unwrap();
        assert_eq!((request.kind(), request.number()), (kind, 7), "{text}");
    }
    for text in [
        "7",
        "llvm:",
        "llvm:0",
        "llvm:+7",
        "llvm:7/../8",
        "clang:7",
        "https://github.com/llvm/llvm-project/issues/7",
        "https://github.com/llvm/circt/pull/7",
        "https://example.invalid/llvm/llvm-project/pull/7",
    ] {
        assert!(text.parse::<PullRequest>().is_err(), "{text}");
    }
}

#[test]
fn a_shallow_clone_gains_the_history_down_to_the_base_and_loses_none() {
    let sample = Sample::builder().upstreams_only().build();
    let main = grow(&sample, Repo::Llvm, 30);
    sample.clone_as(Layout::Shallow, Repo::Llvm);
    let (llvm, upstream) = (sample.checkout(Repo::Llvm), sample.upstream(Repo::Llvm));
    let review = |number: u32| {
        new(&sample, &format!("r{number}"), &format!("llvm:{number}")).unwrap();
        llvm.with_extension(format!("r{number}"))
    };
    propose(&sample, Repo::Llvm, 1, &main[10], "a");
    let tip = propose(&sample, Repo::Llvm, 1, "refs/pull/1/head", "b");
    let old = review(1);
    assert_eq!(head(&sample, &old), tip);
    assert_eq!(base(&sample, &old, "origin"), main[10]);
    assert_eq!((depth(&sample, &llvm), depth(&sample, &old)), (20, 3));

    // One with a newer base, one that main has, and one that has merged main.
    propose(&sample, Repo::Llvm, 2, &main[20], "c");
    sample.git(&upstream, ["update-ref", "refs/pull/3/head", &main[25]]);
    sample.pull_request(Repo::Llvm, 4, &tip, |dir| {
        sample.git(dir, ["merge", "--no-edit", &main[15]]);
    });
    for (number, start) in [(2, 20), (3, 25), (4, 15)] {
        assert_eq!(base(&sample, &review(number), "origin"), main[start]);
        assert_eq!((depth(&sample, &llvm), depth(&sample, &old)), (20, 3));
    }
    sample.git(&llvm, ["fsck", "--connectivity-only"]);
}

#[test]
fn a_pull_request_that_has_merged_main_twice_shows_its_newest_base() {
    let sample = Sample::builder().upstreams_only().build();
    let main = grow(&sample, Repo::Llvm, 30);
    sample.clone_as(Layout::Shallow, Repo::Llvm);
    let mut tip = propose(&sample, Repo::Llvm, 1, &main[5], "a");
    for merged in [&main[10], &main[20]] {
        tip = sample.pull_request(Repo::Llvm, 1, &tip, |dir| {
            sample.git(dir, ["merge", "--no-edit", merged]);
        });
    }
    new(&sample, "r", "llvm:1").unwrap();
    let review = sample.checkout(Repo::Llvm).with_extension("r");
    assert_eq!(base(&sample, &review, "origin"), main[20]);
    assert_eq!(
        sample.git(&review, ["rev-list", "--count", "origin/main.."]),
        "5"
    );
    assert_eq!(depth(&sample, &sample.checkout(Repo::Llvm)), 25);
}

#[test]
fn a_forks_own_pull_request_is_taken_only_by_its_url() {
    let (sample, llvm) = one_clone(Layout::Fork, Repo::Llvm);
    let theirs = propose(&sample, Repo::Llvm, 1, "main~", "a");
    let fork = sample.fork(Repo::Llvm);
    sample.git(&fork, ["update-ref", "refs/pull/1/head", "main"]);
    new(&sample, "up", "https://github.com/llvm/llvm-project/pull/1").unwrap();
    assert_eq!(head(&sample, &llvm.with_extension("up")), theirs);
    new(
        &sample,
        "own",
        "https://github.com/fork/llvm-project/pull/1",
    )
    .unwrap();
    assert_eq!(
        head(&sample, &llvm.with_extension("own")),
        head(&sample, &fork)
    );
    assert!(!is_shallow(&sample, &llvm));

    let before = Snapshot::of(sample.root());
    let refusal = |name, requests| {
        let planned = open(&sample).plan_new_with(name, &options(requests));
        planned.unwrap_err()
    };
    let strangers = "https://github.com/else/llvm-project/pull/1";
    assert!(matches!(
        refusal("x", strangers),
        Error::NoProjectRemote { .. }
    ));
    assert!(matches!(
        refusal("x", "llvm:9"),
        Error::NoSuchPullRequest { .. }
    ));
    assert!(matches!(
        refusal("x", "llvm:1,llvm:2"),
        Error::SeveralPullRequests { .. }
    ));
    assert!(matches!(refusal("x", PAIR), Error::NoCheckout { .. }));
    assert!(matches!(
        refusal("own", "llvm:1"),
        Error::FollowsAnother { .. }
    ));
    before.assert_unchanged();
}

#[test]
fn the_same_request_follows_a_push_and_a_force_push_but_over_no_work() {
    let sample = Sample::new();
    let [llvm, offload] =
        [Repo::Llvm, Repo::Offload].map(|it| sample.checkout(it).with_extension("r"));
    let push = |start: [&str; 2], file| {
        let first = propose(&sample, Repo::Llvm, 1, start[0], file);
        [first, propose(&sample, Repo::Offload, 2, start[1], file)]
    };
    let heads = || [head(&sample, &llvm), head(&sample, &offload)];
    push(["main~2"; 2], "first");
    new(&sample, "r", PAIR).unwrap();
    let pushed = push(["refs/pull/1/head", "refs/pull/2/head"], "second");
    write(offload.join("notes"), "mine");
    new(&sample, "r", PAIR).unwrap();
    assert_eq!(heads(), pushed);

    let forced = push(["main"; 2], "third");
    let refuses_for = |file: &str| {
        let refusal = new(&sample, "r", PAIR).unwrap_err();
        assert!(
            matches!(&refusal, Error::Uncommitted { files, .. } if *files == [file]),
            "{refusal}"
        );
        assert_eq!(
            (heads(), read(offload.join(file))),
            (pushed.clone(), "mine".into())
        );
    };
    write(offload.join("third"), "mine");
    at(&sample, &offload).exclude(&["/third"]).unwrap();
    refuses_for("third");
    fs_err::remove_file(offload.join("third")).unwrap();
    write(offload.join("first"), "mine");
    refuses_for("first");
    sample.git(&offload, ["update-index", "--skip-worktree", "first"]);
    refuses_for("first");
    sample.git(&offload, ["update-index", "--no-skip-worktree", "first"]);

    let own = sample.commit(&offload, "first", "mine");
    let refusal = new(&sample, "r", PAIR).unwrap_err();
    assert!(matches!(&refusal, Error::OwnCommits { commits, .. } if commits.len() == 1));
    assert_eq!(heads(), [pushed[0].clone(), own]);
    sample.git(&offload, ["branch", "kept"]);
    new(&sample, "r", PAIR).unwrap();
    assert_eq!(
        (heads(), read(offload.join("notes"))),
        (forced, "mine".into())
    );
    assert_eq!(sample.git_status(&llvm), "");

    sample.commit(&offload, "on-top", "");
    let outcomes = new(&sample, "r", PAIR).unwrap();
    assert!(reason_left(&outcomes, &llvm).contains("at the head of llvm/llvm-project#1"));
    assert!(reason_left(&outcomes, &offload).contains("your commits on top"));
}

#[test]
fn a_commit_that_a_force_push_drops_does_not_stay_in_silence() {
    let (sample, llvm) = one_clone(Layout::Full, Repo::Llvm);
    let (review, upstream) = (llvm.with_extension("r"), sample.upstream(Repo::Llvm));
    let first = propose(&sample, Repo::Llvm, 1, "main", "a");
    let second = propose(&sample, Repo::Llvm, 1, &first, "b");
    new(&sample, "r", "llvm:1").unwrap();
    sample.commit(&review, "mine", "");
    sample.git(&upstream, ["update-ref", "refs/pull/1/head", &first]);
    assert!(matches!(
        new(&sample, "r", "llvm:1"),
        Err(Error::OwnCommits { .. })
    ));

    // The branch outlives its worktree, and is moved like one.
    sample.git(&review, ["reset", "--hard", &second]);
    sample.git(&llvm, ["worktree", "remove", review.as_str()]);
    new(&sample, "r", "llvm:1").unwrap();
    assert_eq!(
        (head(&sample, &review), sample.git_status(&review)),
        (first, "".into())
    );
}

#[test]
fn a_finished_reviews_name_serves_again_but_brings_nothing_along() {
    let sample = Sample::new();
    let review = |repo| sample.checkout(repo).with_extension("r");
    propose(&sample, Repo::Llvm, 1, "main", "a");
    propose(&sample, Repo::Offload, 2, "main", "b");
    let next = propose(&sample, Repo::Offload, 3, "main", "c");
    new(&sample, "r", PAIR).unwrap();
    for repo in [Repo::Llvm, Repo::Offload] {
        sample.git(
            sample.checkout(repo),
            ["worktree", "remove", review(repo).as_str()],
        );
    }
    let mut with_llvm = options("offload:3");
    with_llvm.kinds.push(Kind::Llvm);
    let refusal = open(&sample).plan_new_with("r", &with_llvm);
    assert!(matches!(
        refusal,
        Err(Error::FollowsAnother {
            kind: Kind::Llvm,
            ..
        })
    ));
    new(&sample, "r", "offload:3").unwrap();
    let offload = at(&sample, &review(Repo::Offload));
    assert_eq!(offload.head(sample.env()).unwrap(), next);
    assert_eq!(offload.pull_request(sample.env()).unwrap(), Some(3));
}

#[test]
fn dxcs_submodule_follows_its_pull_request() {
    let sample = Sample::new();
    let review = sample.checkout(Repo::Dxc).with_extension("r");
    propose(&sample, Repo::Dxc, 3, "main~", "a");
    new(&sample, "r", "dxc:3").unwrap();
    let newer = sample.commit(nested_upstream(&sample), "NEWS", "newer");
    sample.pull_request(Repo::Dxc, 3, "main", |dir| {
        let entry = format!("160000,{newer},{NESTED}");
        sample.git(dir, ["update-index", "--cacheinfo", &entry]);
    });
    new(&sample, "r", "dxc:3").unwrap();
    assert_eq!(read(review.join(NESTED).join("NEWS")), "newer");
    assert_eq!(sample.git_status(&review), "");
}

use camino::Utf8Path;
use hd_testkit::{Layout, Repo, Sample};
use hlsl_process::CancelToken;
use hlsl_worktree::{Error, Result};

use crate::{at, depth, grow, head, is_shallow, one_clone, toggle_network};

fn base(sample: &Sample, checkout: &Utf8Path, reference: &str) -> Result<String> {
    at(sample, checkout).merge_base(reference, sample.env(), &CancelToken::default())
}

#[test]
fn a_shallow_clone_is_deepened_to_the_base_and_no_further() {
    let sample = Sample::builder().upstreams_only().build();
    let commits = grow(&sample, Repo::Offload, 30);
    sample.clone_as(Layout::Shallow, Repo::Offload);
    sample.pull_request(Repo::Offload, 1, &commits[10], |_| ());
    let offload = sample.checkout(Repo::Offload);
    let fetch = ["fetch", "--depth=1", "origin", "refs/pull/1/head:theirs"];
    sample.git(&offload, fetch);
    let theirs = offload.with_extension("theirs");
    sample.git(&offload, ["worktree", "add", theirs.as_str(), "theirs"]);

    let cancel = CancelToken::default();
    cancel.cancel();
    let stopped = at(&sample, &theirs).merge_base("origin/main", sample.env(), &cancel);
    assert!(matches!(stopped, Err(Error::Interrupted)), "{stopped:?}");
    assert_eq!(base(&sample, &theirs, "origin/main").unwrap(), commits[10]);
    assert_eq!(depth(&sample, &offload), 20);
    sample.git(&offload, ["fsck", "--connectivity-only"]);

    toggle_network(&sample);
    assert_eq!(base(&sample, &theirs, "origin/main").unwrap(), commits[10]);
}

#[test]
fn origin_stands_for_upstream_too_unless_it_is_spelt_out() {
    let (sample, llvm) = one_clone(Layout::Fork, Repo::Llvm);
    let (start, stale) = (
        head(&sample, &llvm),
        sample.git(&llvm, ["rev-parse", "@~2"]),
    );
    let own = sample.commit(&llvm, "mine", "");
    assert_eq!(base(&sample, &llvm, "origin/main").unwrap(), start);
    assert_eq!(
        base(&sample, &llvm, "refs/remotes/origin/main").unwrap(),
        stale
    );

    // A fork with commits of its own is where its branches start.
    sample.git(&llvm, ["push", "origin", "main"]);
    sample.commit(&llvm, "more", "");
    assert_eq!(base(&sample, &llvm, "origin/main").unwrap(), own);
    sample.git(&llvm, ["remote", "remove", "origin"]);
    assert_eq!(base(&sample, &llvm, "origin/main").unwrap(), start);
    assert!(!is_shallow(&sample, &llvm));
}

#[test]
fn an_unknown_ref_and_an_unrelated_history_are_told_apart() {
    for layout in [Layout::Shallow, Layout::Full] {
        let (sample, llvm) = one_clone(layout, Repo::Llvm);
        for reference in ["origin/mian", "--all", ""] {
            let refusal = base(&sample, &llvm, reference);
            assert!(
                matches!(refusal, Err(Error::NoSuchRef { .. })),
                "{reference}"
            );
        }
        let island = sample.git(&llvm, ["commit-tree", "-m", "Alone", "HEAD^{tree}"]);
        let refusal = base(&sample, &llvm, &island);
        assert!(
            matches!(refusal, Err(Error::NoMergeBase { .. })),
            "{refusal:?}"
        );
    }
}

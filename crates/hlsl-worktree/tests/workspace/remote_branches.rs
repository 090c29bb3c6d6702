use hd_testkit::{Layout, Repo, Sample};
use hlsl_worktree::{Error, Kind, Outcome, Result};

use crate::{apply, depth, grow, head, is_shallow, one_clone, open, toggle_network};

fn new(sample: &Sample, branch: &str, from: Option<&str>) -> Result<Vec<Outcome>> {
    apply(&open(sample), |it| it.plan_new(branch, &[Kind::Llvm], from))
}

fn publish(sample: &Sample, branch: &str, start: &str) -> String {
    let commit = sample.pull_request(Repo::Llvm, 1, start, |_| ());
    sample.git(
        sample.upstream(Repo::Llvm),
        ["branch", "-f", branch, &commit],
    );
    commit
}

#[test]
fn a_shallow_clone_takes_and_tracks_a_branch_that_it_never_fetched() {
    let sample = Sample::builder().upstreams_only().build();
    let main = grow(&sample, Repo::Llvm, 10);
    sample.clone_as(Layout::Shallow, Repo::Llvm);
    let (llvm, commit) = (
        sample.checkout(Repo::Llvm),
        publish(&sample, "me/é", &main[4]),
    );
    new(&sample, "me/é", None).unwrap();
    let theirs = llvm.with_extension("me-é");
    assert_eq!(
        sample.git(&theirs, ["rev-parse", "@", "@{upstream}"]),
        format!("{commit}\n{commit}")
    );
    assert_eq!(sample.git(&theirs, ["merge-base", "@", "main"]), main[4]);
    assert_eq!(depth(&sample, &llvm), 6);

    // A merged branch is deleted, which must not break fetching.
    sample.git(sample.upstream(Repo::Llvm), ["branch", "-D", "me/é"]);
    sample.git(&llvm, ["fetch"]);
}

#[test]
fn every_remote_is_asked_and_a_doubt_is_refused() {
    let (sample, llvm) = one_clone(Layout::Fork, Repo::Llvm);
    publish(&sample, "fix", "main~");
    sample.git(&llvm, ["fetch", "upstream"]);
    let newest = publish(&sample, "fix", "fix");
    new(&sample, "fix", None).unwrap();
    assert_eq!(head(&sample, &llvm.with_extension("fix")), newest);
    assert!(!is_shallow(&sample, &llvm));

    let wanted = publish(&sample, "both", "main");
    sample.git(sample.fork(Repo::Llvm), ["branch", "both"]);
    sample.git(&llvm, ["remote", "rename", "origin", "colleague"]);
    assert!(matches!(
        new(&sample, "both", None),
        Err(Error::SeveralRemotes { .. })
    ));
    new(&sample, "both", Some("upstream/both")).unwrap();
    assert_eq!(head(&sample, &llvm.with_extension("both")), wanted);
}

#[test]
fn a_remote_that_cannot_be_asked_is_named() {
    let (sample, _) = one_clone(Layout::Shallow, Repo::Llvm);
    toggle_network(&sample);
    let notes = |from| {
        open(&sample)
            .plan_new("release", &[Kind::Llvm], from)
            .unwrap()
            .notes()
            .join("\n")
    };
    assert!(notes(None).contains("origin of llvm-project cannot be reached"));
    assert_eq!(notes(Some("HEAD")), "");
}

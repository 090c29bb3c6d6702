use hd_testkit::{Repo, Sample, read, write};
use hlsl_worktree::Error;

use crate::{NESTED, at, head, nested_upstream, toggle_network};

#[test]
fn are_filled_from_the_main_checkout_with_no_network() {
    let sample = Sample::new();
    let path = sample.add_worktree(Repo::Dxc, "fix");
    let worktree = at(&sample, &path);
    assert_eq!(worktree.missing_submodules().unwrap(), [NESTED]);
    // What a killed fill leaves.
    write(path.join("external/.hd-fill/.git/index.lock"), "");
    toggle_network(&sample);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| worktree.fill_submodules(sample.env()).unwrap());
        }
    });
    assert!(worktree.missing_submodules().unwrap().is_empty());
    assert!(sample.git(&path, ["submodule", "status"]).starts_with(' '));
    assert_eq!(
        sample.git(&path, ["status", "--porcelain", "--ignored"]),
        ""
    );
    let origin = sample.git(path.join(NESTED), ["remote", "get-url", "origin"]);
    assert!(origin.ends_with("upstream/SPIRV-Headers"), "{origin}");
}

#[test]
fn a_commit_that_the_main_checkout_lacks_comes_from_the_url() {
    let sample = Sample::new();
    let path = sample.add_worktree(Repo::Dxc, "newer");
    let commit = sample.commit(nested_upstream(&sample), "newer.h", "text");
    let entry = format!("160000,{commit},{NESTED}");
    sample.git(&path, ["update-index", "--cacheinfo", &entry]);
    let worktree = at(&sample, &path);

    toggle_network(&sample);
    let error = worktree.fill_submodules(sample.env()).unwrap_err();
    assert!(matches!(&error, Error::Git { stderr, .. } if stderr.contains("SPIRV-Headers")));
    assert_eq!(worktree.missing_submodules().unwrap(), [NESTED]);

    toggle_network(&sample);
    worktree.fill_submodules(sample.env()).unwrap();
    assert_eq!(head(&sample, &path.join(NESTED)), commit);
}

#[test]
fn a_filled_one_is_left_as_it_is_and_an_emptied_one_keeps_its_branches() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let nested = dxc.join(NESTED);
    sample.git(&nested, ["switch", "-c", "mine"]);
    let commit = sample.commit(&nested, "mine", "text");
    at(&sample, &dxc).fill_submodules(sample.env()).unwrap();
    assert_eq!(read(nested.join("mine")), "text");

    sample.git(&dxc, ["submodule", "deinit", "--force", NESTED]);
    at(&sample, &dxc).fill_submodules(sample.env()).unwrap();
    assert_eq!(sample.git(&nested, ["rev-parse", "mine"]), commit);
    assert_eq!(sample.git_status(&dxc), "");
}

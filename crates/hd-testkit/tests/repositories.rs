//! The sample is what git itself would have made.

use hd_testkit::{Repo, Sample};

#[test]
fn checkouts_are_clean_shallow_submodules_of_their_own_upstreams() {
    let sample = Sample::builder().named("my wörk").build();
    assert_eq!(sample.git_status(sample.root()), "");
    for repo in Repo::ALL {
        let checkout = sample.checkout(repo);
        let git = |line: &str| sample.git(&checkout, line.split(' '));
        assert_eq!(git("rev-list --count main"), "2");
        assert_eq!(
            git("rev-parse --show-superproject-working-tree"),
            sample.root()
        );
        let commit = sample.commit_upstream(repo, "new", "text");
        git("pull -q");
        assert_eq!(git("rev-parse HEAD"), commit);
    }
}

#[test]
fn a_new_dxc_worktree_has_a_submodule_to_fill() {
    let sample = Sample::new();
    let header = "external/SPIRV-Headers/include/spirv.h";
    assert!(sample.checkout(Repo::Dxc).join(header).exists());
    let worktree = sample.add_worktree(Repo::Dxc, "topic");
    assert!(!worktree.join(header).exists());
    sample.git(&worktree, ["submodule", "update", "--init"]);
    assert!(worktree.join(header).exists());
}

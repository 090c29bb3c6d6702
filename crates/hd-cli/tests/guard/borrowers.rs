//! Clones that have no objects of their own.

use hd_testkit::{Repo, Sample};

use crate::{NESTED, new, run, sh};

#[test]
fn truncating_waits_until_no_clone_borrows() {
    let sample = Sample::new();
    let (root, url) = (sample.root(), sample.url(Repo::Llvm));
    run(&sample, root, "fetch-history llvm").ok();
    new(&sample, Repo::Llvm, "fix");
    for (clone, options) in [
        (
            "llvm-project.ref",
            format!("--reference llvm-project {url}"),
        ),
        ("any/where/at/all", "--shared llvm-project.fix".into()),
        (
            "offload-test-suite/a/b/c/bare.git",
            "--shared --bare llvm-project".into(),
        ),
        ("second-hand", "--shared ../outside".into()),
    ] {
        let outside = "rm -rf ../outside; git clone -q --shared llvm-project ../outside";
        sh(
            &sample,
            root,
            &format!("{outside}; git clone -q {options} {clone}"),
        );
        let refusal = run(&sample, root, "truncate-history llvm").exits(2);
        refusal.says(format!("{clone} repack -a -d"));
        let dissociate = "git repack -qad; rm $(git rev-parse --git-path objects/info/alternates)";
        sh(&sample, &root.join(clone), dissociate);
    }
    run(&sample, root, "truncate-history llvm")
        .ok()
        .says("truncated");
    sample.git(root.join("llvm-project.ref"), ["fsck"]);
}

#[test]
fn not_even_force_breaks_a_checkout_that_needs_a_submodule() {
    let sample = Sample::new();
    let root = sample.root();
    let nested = new(&sample, Repo::Dxc, "fix").join(NESTED);
    // Git lends nothing from a shallow repository.
    sh(&sample, &nested, "git fetch -q --unshallow");
    for make in ["clone -q --shared .", "worktree add -q --detach"] {
        sh(&sample, &nested, &format!("git {make} '{root}/headers'"));
        for command in ["rm fix", "rm fix --force"] {
            run(&sample, root, command)
                .exits(2)
                .says(format!("{root}/headers"));
        }
        sh(&sample, root, "rm -rf headers");
    }
    run(&sample, root, "rm fix").ok();
}

use hd_testkit::{Repo, Sample, Snapshot, hd, write};

use crate::{NEW, sample_with};

#[test]
fn a_missing_program_says_how_to_install_it_and_changes_nothing() {
    let sample = Sample::new();
    let before = Snapshot::of(sample.root());
    hd!(sample, sample.root(), "codegraph", "--all")
        .env("PATH", sample.bin())
        .exits(2)
        .says("npm install --global @colbymchenry/codegraph");
    before.assert_unchanged();
    hd!(
        sample,
        sample.checkout(Repo::Llvm),
        "codegraph",
        "--restore-gitignore"
    )
    .ok();
}

#[test]
fn a_bad_request_names_its_cause_and_changes_no_checkout() {
    let sample = sample_with(NEW);
    let llvm = sample.checkout(Repo::Llvm);
    sample.add_worktree(Repo::Llvm, "texture");
    let before = Snapshot::of(&llvm);
    let cases: [(&[&str], &str); 6] = [
        (&["--from", "textrue"], "did you mean"),
        (&["--from", "texture"], "its index does not exist"),
        (&["--from", "."], "cannot be the seed"),
        (&["--in", "offload-golden-images"], "no code to index"),
        (&["--fresh", "--from", "texture"], "cannot be used with"),
        (&["--fresh", "--restore-gitignore"], "cannot be used with"),
    ];
    for (flags, cause) in cases {
        hd!(sample, llvm, "codegraph")
            .args(flags)
            .exits(2)
            .says(cause);
    }
    write(
        sample.root().join("hd.toml"),
        "[codegraph.llvm]\nexlude = []\n",
    );
    hd!(sample, llvm, "codegraph").exits(2).says("`exclude`");
    before.assert_unchanged();
}

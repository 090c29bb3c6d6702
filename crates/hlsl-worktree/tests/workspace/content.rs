use hd_testkit::{Repo, Sample, write};

use crate::{NESTED, at, head};

#[test]
fn content_has_what_git_status_leaves_out() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let content = |within| at(&sample, &dxc).content(within, sample.env()).unwrap();
    assert_eq!(content(&[]).commit(), head(&sample, &dxc));
    sample.git(&dxc, ["config", "status.showUntrackedFiles", "no"]);
    sample.git(&dxc, ["update-index", "--skip-worktree", "CMakeLists.txt"]);
    sample.git(&dxc, ["update-index", "--assume-unchanged", "README.md"]);
    write(dxc.join("by-hand/CMakeCache.txt"), "");
    assert!(content(&[]).changed_files().is_empty());

    let nested = format!("{NESTED}/include/spirv.h");
    let edited = ["CMakeLists.txt", "README.md", &nested, "lib/new/new.c"];
    edited.iter().for_each(|name| write(dxc.join(name), "new"));
    assert_eq!(content(&[]).changed_files(), edited);
    assert_eq!(content(&["lib"]).changed_files(), ["lib/new/new.c"]);
}

#[test]
fn a_crowded_untracked_directory_is_named_once() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    (0..1100).for_each(|number| write(llvm.join(format!("dumps/{number}")), ""));
    let content = at(&sample, &llvm).content(&[], sample.env()).unwrap();
    assert_eq!(content.changed_files(), ["dumps"]);
}

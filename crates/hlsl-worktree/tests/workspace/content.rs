use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample, write};

use crate::{NESTED, at, head};

#[test]
fn content_has_what_git_status_leaves_out() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let tracked = sample.main_source(&dxc);
    let read = [
        "lib/new/new.c",
        "README.md",
        "never-made.h",
        tracked.as_str(),
    ];
    // With the system's own separators, as a build gives them.
    let read = read.map(|name| Utf8PathBuf::from_iter(dxc.join(name).components()));
    let (worktree, read) = (at(&sample, &dxc), read.each_ref().map(|it| it.as_path()));
    let content = |within| worktree.content(within, &read, sample.env()).unwrap();
    assert_eq!(content(&[]).commit(), head(&sample, &dxc));
    sample.git(&dxc, ["config", "status.showUntrackedFiles", "no"]);
    sample.git(&dxc, ["update-index", "--skip-worktree", "CMakeLists.txt"]);
    sample.git(&dxc, ["update-index", "--assume-unchanged", "README.md"]);
    write(dxc.join("notes-that-no-build-read"), "");
    assert!(content(&[]).changed_files().is_empty());

    let nested = format!("{NESTED}/include/spirv.h");
    let edited = ["CMakeLists.txt", "README.md", &nested, "lib/new/new.c"];
    edited.iter().for_each(|name| write(dxc.join(name), "new"));
    let found = content(&[]);
    let found = Vec::from_iter(found.changed_files().iter().map(|it| it.as_str()));
    assert_eq!(found, edited);
}

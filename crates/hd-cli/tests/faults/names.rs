//! Names that a shell, git or CMake could take for more than text.

use camino::Utf8Path;
use hd_testkit::{Repo, Run, Sample, Snapshot, hd};

use crate::ONE_TEST;

/// Each is a valid branch name. As a command, some would make a file `ran`.
const NAMES: [&str; 9] = [
    "it's",
    "say\"hi\"",
    "a;>ran",
    "$(>ran)",
    "`>ran`",
    "${HOME}",
    "$HD_SEMI",
    "a&b|c",
    "#1",
];

/// The tests ran with the Clang of `llvm`, or were refused before CMake ran.
/// Returns which.
#[track_caller]
fn works_or_is_refused_early(sample: &Sample, test: Run, llvm: &Utf8Path) -> bool {
    let before = Snapshot::of(sample.dir());
    let output = test.output();
    let made = |name| {
        before
            .changes()
            .iter()
            .any(|path| Utf8Path::new(path).file_name() == Some(name))
    };
    assert!(!made("ran"), "{output}");
    let worked = output.status.success();
    if worked {
        assert!(sample.last_compiler().program.starts_with(llvm));
    } else {
        assert!(!made("CMakeCache.txt"), "{output}");
        output.exits(2).says("CMake");
    }
    worked
}

#[test]
fn a_branch_name_stays_text() {
    let sample = Sample::new();
    let root = sample.root();
    for name in NAMES {
        hd!(sample, root, "new", name).ok();
        let [llvm, offload] = [Repo::Llvm, Repo::Offload]
            .map(|repo| root.join(format!("{}.{name}", repo.directory())));
        let info = hd!(sample, offload, "info").json();
        assert_eq!(info["worktree"]["branch"], name);
        assert_eq!(info["dependencies"]["llvm"]["path"], llvm.as_str());
        hd!(sample, offload, "link", "--llvm", name).ok();
        works_or_is_refused_early(&sample, hd!(sample, offload).args(ONE_TEST), &llvm);
        hd!(sample, root, "rm", name).ok();
        assert!(!llvm.exists());
    }
}

#[test]
fn a_workspace_name_stays_text() {
    for (name, must_work) in [
        ("-rf", true),
        ("a  b", true),
        ("a;>ran", false),
        ("$(>ran)", false),
    ] {
        let sample = Sample::builder().named(name).build();
        let test = hd!(sample, sample.checkout(Repo::Offload)).args(ONE_TEST);
        let worked = works_or_is_refused_early(&sample, test, &sample.checkout(Repo::Llvm));
        assert!(worked || !must_work, "{name}");
    }
}

#[test]
fn a_leading_dash_never_makes_an_option() {
    let sample = Sample::new();
    let [llvm, dxc, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    hd!(sample, dxc, "build", "--build-dir=--help").ok();
    assert!(dxc.join("--help/bin/dxc").exists());
    // As an option, Ninja's `-n` would build nothing and succeed.
    let target = hd!(sample, dxc, "build", "--", "-n").output();
    assert!(!target.status.success(), "{target}");
    hd!(sample, dxc, "clean").ok();
    assert!(!dxc.join("--help").exists());

    let dashed = sample.add_worktree(Repo::Llvm, "topic");
    sample.git(&llvm, ["update-ref", "refs/heads/--force", "HEAD"]);
    sample.git(&dashed, ["symbolic-ref", "HEAD", "refs/heads/--force"]);
    sample.add_test(&offload, "--version.test", hd_testkit::Outcome::Passes);
    hd!(
        sample,
        offload,
        "test",
        "--llvm=--force",
        "clang-vk",
        "--",
        "--version"
    )
    .ok();
    assert!(sample.last_compiler().program.starts_with(&dashed));

    hd_testkit::write(dashed.join("untracked"), "mine");
    hd!(sample, offload, "rm", "--", "--force")
        .exits(2)
        .says("untracked");
    let before = Snapshot::of(sample.root());
    hd!(sample, offload, "new", "--", "--detach").exits(2);
    hd!(sample, offload, "new", "other", "--from=--detach").exits(2);
    assert!(
        !before
            .changes()
            .iter()
            .any(|path| path.contains("detach") || path.contains("other"))
    );
}

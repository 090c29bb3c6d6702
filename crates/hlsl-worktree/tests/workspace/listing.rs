use hd_testkit::{Repo, Sample, Snapshot, copy_tree, read, write};
use hlsl_fs::Environment;
use hlsl_worktree::{Breakage, Error, Kind, Spec, Workspace};

use crate::{NESTED, apply, at, head, names, open};

#[test]
fn lists_every_form_of_checkout_without_a_process() {
    let sample = Sample::new();
    let (root, llvm) = (sample.root(), sample.checkout(Repo::Llvm));
    let sibling = sample.add_worktree(Repo::Llvm, "first");
    sample.git(&sibling, ["switch", "-c", "users/me/renamed"]);
    sample.git(&llvm, ["tag", "users/me/renamed"]);
    let far = sample.dir().join("far");
    sample.git(&llvm, ["worktree", "add", "--detach", far.as_str()]);
    sample.git(
        &llvm,
        ["worktree", "add", "--detach", "../.hlsl-dev/scratch"],
    );
    sample.git(
        root,
        ["clone", &sample.url(Repo::Llvm), "llvm-project.clone"],
    );
    sample.git(
        root,
        ["clone", &sample.url(Repo::Dxc), "llvm-project.not-llvm"],
    );
    write(root.join("llvm-project.notes/todo"), "");
    sample.git(root, ["submodule", "deinit", "offload-golden-images"]);

    // With no PATH, git cannot be started.
    let nothing = Environment::from_iter([("PATH", "")]);
    let workspace = Workspace::open(root, &nothing).unwrap();
    let llvms = workspace.worktrees_of(Kind::Llvm).iter();
    let listed: Vec<_> = llvms
        .map(|it| (it.name(), it.branch(), it.is_root()))
        .collect();
    let expected = [
        ("llvm-project", Some("main"), true),
        ("far", None, false),
        ("llvm-project.clone", Some("main"), false),
        ("llvm-project.first", Some("users/me/renamed"), false),
    ];
    assert_eq!(listed, expected);
    assert!(
        workspace
            .worktrees()
            .iter()
            .all(|it| it.breakage().is_none())
    );
    assert!(workspace.root_checkout(Kind::Golden).is_none());
    for checkout in [&llvm, &sibling, &far] {
        let found = workspace.at(checkout).unwrap().head(&nothing).unwrap();
        assert_eq!(found, head(&sample, checkout));
    }
}

#[test]
fn is_discovered_from_any_depth_and_from_afar() {
    let mut sample = Sample::new();
    let (root, llvm) = (sample.root().to_owned(), sample.checkout(Repo::Llvm));
    // Its neighbours would pass for a workspace.
    let far = sample.dir().join("far/llvm-project");
    sample.git(&llvm, ["worktree", "add", "--detach", far.as_str()]);
    let (home, other) = (sample.home(), sample.dir().join("other"));
    write(other.join("hd.toml"), "");
    let found = Workspace::discover(&home, sample.env());
    assert!(matches!(found, Err(Error::NoWorkspace { .. })));

    sample.env_mut().set("HLSL_DEV_ROOT", &other);
    sample.env_mut().set("GIT_DIR", other.join(".git"));
    let nested = sample.checkout(Repo::Dxc).join(NESTED);
    for start in [&root, &llvm.join("clang"), &nested, &far.join("llvm")] {
        let found = Workspace::discover(start, sample.env()).unwrap();
        assert_eq!(found.root(), root, "from {start}");
    }
    for start in [&home, &other] {
        assert_eq!(
            Workspace::discover(start, sample.env()).unwrap().root(),
            other
        );
    }
}

#[test]
fn reads_a_reftable_repository_with_no_superproject() {
    let sample = Sample::builder().upstreams_only().build();
    let clone = ["clone", "--ref-format=reftable", &sample.url(Repo::Llvm)];
    // Git before 2.45 cannot make one, and so its users have none.
    let version = sample.git(sample.root(), ["version"]);
    let minor: u32 = version.split('.').nth(1).unwrap().parse().unwrap();
    sample.git(
        sample.root(),
        clone
            .iter()
            .filter(|arg| minor >= 45 || !arg.starts_with('-')),
    );
    let linked = sample.add_worktree(Repo::Llvm, "1234");
    let workspace = Workspace::discover(&linked.join("clang"), sample.env()).unwrap();
    let branches: Vec<_> = workspace.worktrees().iter().map(|it| it.branch()).collect();
    assert_eq!(branches, [Some("main"), Some("1234")]);
    let found = workspace.at(&linked).unwrap().head(sample.env()).unwrap();
    assert_eq!(found, head(&sample, &linked));
}

#[test]
fn a_copy_is_broken_until_repaired_and_never_touches_the_original() {
    let sample = Sample::new();
    let dxc = sample.add_worktree(Repo::Dxc, "fix");
    sample.git(&dxc, ["submodule", "update", "--init"]);
    let (llvm, far) = (sample.checkout(Repo::Llvm), sample.dir().join("far"));
    sample.git(&llvm, ["worktree", "add", "--detach", far.as_str()]);
    sample.git(&llvm, ["worktree", "add", "-b", "deep", "../trees/deep"]);
    let copy = sample.dir().join("copy");
    copy_tree(sample.root(), &copy);
    let originals = [Snapshot::of(sample.root()), Snapshot::of(&far)];

    let copied = copy.join("DirectXShaderCompiler.fix");
    let workspace = Workspace::discover(&copied, sample.env()).unwrap();
    assert_eq!(names(&workspace, Kind::Llvm), ["llvm-project", "deep"]);
    let broken = workspace.at(&copied).unwrap();
    assert_eq!(broken.breakage(), Some(&Breakage::Relocated));
    assert!(broken.ensure_identity().is_err() && broken.exclude(&["x"]).is_err());
    let found = workspace.find(Kind::Dxc, &Spec::new("fix"), &copy);
    assert!(matches!(found, Err(Error::Broken { path, .. }) if path == copied));

    assert_eq!(apply(&workspace, Workspace::plan_repair).unwrap().len(), 2);
    let workspace = Workspace::open(&copy, sample.env()).unwrap();
    assert!(
        workspace
            .worktrees()
            .iter()
            .all(|it| it.breakage().is_none())
    );
    sample.commit(&copied, "mine", "text");
    sample.commit(copied.join(NESTED), "mine", "text");
    originals.iter().for_each(Snapshot::assert_unchanged);
}

#[test]
fn moved_renamed_and_deleted_worktrees_are_repaired() {
    let sample = Sample::new();
    let dxc = sample.add_worktree(Repo::Dxc, "old");
    sample.git(&dxc, ["submodule", "update", "--init"]);
    let (llvm, far) = (sample.checkout(Repo::Llvm), sample.dir().join("far"));
    sample.git(&llvm, ["worktree", "add", "--detach", far.as_str()]);
    fs_err::remove_dir_all(sample.add_worktree(Repo::Offload, "gone")).unwrap();
    fs_err::rename(&dxc, dxc.with_extension("new")).unwrap();
    let moved = sample.dir().join("moved");
    fs_err::rename(sample.root(), &moved).unwrap();

    let workspace = Workspace::open(&moved, sample.env()).unwrap();
    let broken = workspace
        .worktrees()
        .iter()
        .filter_map(|it| Some((it.name(), it.breakage()?)));
    let expected = [
        ("far", &Breakage::Relocated),
        ("DirectXShaderCompiler.new", &Breakage::Relocated),
        ("offload-test-suite.gone", &Breakage::Deleted),
    ];
    assert_eq!(broken.collect::<Vec<_>>(), expected);

    apply(&workspace, Workspace::plan_repair).unwrap();
    let workspace = Workspace::discover(&far, sample.env()).unwrap();
    assert_eq!(workspace.root(), moved);
    assert_eq!(names(&workspace, Kind::Offload), ["offload-test-suite"]);
    assert_eq!(
        sample.git_status(moved.join("DirectXShaderCompiler.new")),
        ""
    );
}

#[test]
fn a_worktree_copied_by_hand_does_not_pass_for_its_original() {
    let sample = Sample::new();
    let original = sample.add_worktree(Repo::Llvm, "a");
    let twin = original.with_extension("b");
    copy_tree(&original, &twin);
    apply(&open(&sample), Workspace::plan_repair).unwrap();
    assert_eq!(at(&sample, &original).breakage(), None);
    assert!(matches!(
        at(&sample, &twin).breakage(),
        Some(Breakage::Orphaned { .. })
    ));
}

#[test]
fn state_and_worktrees_stay_out_of_git_status() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    sample.add_worktree(Repo::Llvm, "fix");
    for place in ["../trees/[x] y", "inner"] {
        sample.git(&llvm, ["worktree", "add", "--detach", place]);
    }
    write(sample.root().join(".env"), "A=1");
    let exclude = sample.root().join(".git/info/exclude");
    write(&exclude, "no-newline");
    write(open(&sample).create_state_dir().unwrap().join("state"), "");
    assert_eq!(sample.git_status(sample.root()), "");
    assert_eq!(sample.git_status(&llvm), "");
    assert!(read(&exclude).starts_with("no-newline\n"));

    let before = Snapshot::of(sample.root());
    open(&sample).create_state_dir().unwrap();
    before.assert_unchanged();
}

#[test]
fn racing_writers_agree_on_an_identity_and_lose_no_pattern() {
    let sample = Sample::new();
    let path = sample.add_worktree(Repo::Llvm, "fix");
    let worktree = &at(&sample, &path);
    let write_both = |number| {
        worktree
            .exclude(&["/shared", &format!("/own{number}")])
            .unwrap();
        worktree.ensure_identity().unwrap()
    };
    let tokens: Vec<String> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|n| scope.spawn(move || write_both(n))).collect();
        threads.into_iter().map(|it| it.join().unwrap()).collect()
    });
    assert!(
        tokens
            .iter()
            .all(|token| Some(token) == worktree.identity().as_ref())
    );
    let patterns = read(worktree.common_dir().join("info/exclude"));
    assert_eq!(patterns.matches("/shared\n").count(), 1);
    assert_eq!(patterns.matches("/own").count(), 8);

    let llvm = sample.checkout(Repo::Llvm);
    sample.git(&llvm, ["worktree", "remove", path.as_str()]);
    sample.git(&llvm, ["worktree", "add", path.as_str(), "fix"]);
    assert_ne!(at(&sample, &path).ensure_identity().unwrap(), tokens[0]);
}

#[test]
fn tracked_files_are_seen_in_nested_submodules_too() {
    let sample = Sample::new();
    let dxc = at(&sample, &sample.checkout(Repo::Dxc));
    sample.commit(dxc.path().join(NESTED), "deep/file", "");
    let tracks = |dir: &str| dxc.has_tracked_files(dir.as_ref(), sample.env()).unwrap();
    for dir in [".", "..", "tools", NESTED, &format!("{NESTED}/deep")] {
        assert!(tracks(dir), "{dir}");
    }
    for dir in ["build", "too*", "../outside", &format!("{NESTED}/build")] {
        assert!(!tracks(dir), "{dir}");
    }
}

#[cfg(unix)]
#[test]
fn keys_are_those_of_the_mask_tasks() {
    let sample = Sample::builder().upstreams_only().build();
    let (workspace, root) = (open(&sample), sample.root());
    let lock = workspace.lock_file(&root.join("llvm-project.fix/build"));
    assert_eq!(
        lock,
        root.join(".hlsl-dev/locks/llvm-project.fix%build.lock")
    );
    assert_eq!(workspace.key("/far/away".as_ref()), "%far%away");
    let [one, two] = ["1", "2"].map(|end| workspace.key(&root.join("é/".repeat(200) + end)));
    assert!(one != two && one.len() < 200);
}

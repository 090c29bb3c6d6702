use hd_testkit::{Repo, Sample, Snapshot, read, write};
use hlsl_worktree::{CloneDepth, Effect, Error, Kind, Outcome, Result, SetupOptions, Workspace};

use crate::{NESTED, apply, depth, head, nested_upstream, open, toggle_network};

fn options(sample: &Sample, only: &[Kind]) -> SetupOptions {
    let mut options = SetupOptions::default();
    options.only = only.into();
    options.urls = Kind::ALL
        .into_iter()
        .zip(Repo::ALL.map(|repo| sample.url(repo)))
        .collect();
    options
}

fn setup(sample: &Sample, options: &SetupOptions) -> Result<Vec<Outcome>> {
    apply(&open(sample), |it| it.plan_setup(options))
}

fn empty() -> Sample {
    Sample::builder().upstreams_only().build()
}

#[test]
fn makes_a_clean_shallow_superproject_and_then_has_nothing_to_do() {
    let sample = Sample::builder().upstreams_only().named("my é").build();
    // A newcomer's git has no identity.
    sample.git(
        sample.root(),
        ["config", "--global", "--remove-section", "user"],
    );
    sample.git(
        sample.root(),
        ["config", "--global", "user.useConfigOnly", "true"],
    );
    setup(&sample, &options(&sample, &[])).unwrap();
    let status = sample.git(sample.root(), ["submodule", "status", "--recursive"]);
    assert_eq!(
        status.lines().filter(|line| line.starts_with(' ')).count(),
        5,
        "{status}"
    );
    for checkout in Repo::ALL.map(|repo| sample.checkout(repo)) {
        assert_eq!(
            (depth(&sample, &checkout), sample.git_status(&checkout)),
            (2, "".into())
        );
    }
    assert_eq!(depth(&sample, &sample.checkout(Repo::Dxc).join(NESTED)), 2);
    assert_eq!(sample.git_status(sample.root()), "");

    toggle_network(&sample);
    let before = Snapshot::of(sample.root());
    setup(&sample, &options(&sample, &[])).unwrap();
    before.assert_unchanged();
}

#[test]
fn history_chooses_the_depth_and_deepens_what_is_there() {
    let sample = empty();
    let with = |kind, history| {
        let mut options = options(&sample, &[kind]);
        options.history = history;
        // A plain path, for which git would ignore a depth.
        options
            .urls
            .insert(Kind::Golden, sample.upstream(Repo::Golden).into());
        setup(&sample, &options).unwrap();
    };
    with(Kind::Golden, None);
    assert_eq!(open(&sample).worktrees().len(), 1);
    assert_eq!(depth(&sample, &sample.checkout(Repo::Golden)), 2);
    with(Kind::Golden, Some(CloneDepth::Full));
    with(Kind::Dxc, Some(CloneDepth::Full));
    with(Kind::Llvm, Some(CloneDepth::Blobless));
    with(Kind::Dxc, Some(CloneDepth::Shallow));
    for repo in [Repo::Golden, Repo::Dxc, Repo::Llvm] {
        let checkout = sample.checkout(repo);
        assert_eq!(depth(&sample, &checkout), 4);
        let objects = sample.git(
            &checkout,
            ["rev-list", "--objects", "--missing=print", "origin/release"],
        );
        assert_eq!(objects.contains("\n?"), repo == Repo::Llvm);
    }
    assert_eq!(depth(&sample, &sample.checkout(Repo::Dxc).join(NESTED)), 4);
}

#[test]
fn a_bad_url_is_not_remembered_and_the_rest_resumes() {
    let sample = empty();
    let mut bad = options(&sample, &[Kind::Llvm, Kind::Offload]);
    for url in ["file:///no/such/place", "--upload-pack=touch pwned"] {
        bad.urls.insert(Kind::Offload, url.into());
        let error = setup(&sample, &bad).unwrap_err();
        assert!(matches!(error, Error::Git { .. }) && error.to_string().contains(url));
    }
    bad.urls.insert(Kind::Offload, sample.url(Repo::Dxc));
    assert!(matches!(
        setup(&sample, &bad),
        Err(Error::WrongRepository { .. })
    ));
    assert!(!sample.checkout(Repo::Offload).exists());
    assert_eq!(sample.git_status(sample.root()), "");

    let outcomes = setup(&sample, &options(&sample, &[Kind::Llvm, Kind::Offload])).unwrap();
    let cloned = outcomes
        .iter()
        .filter(|it| matches!(it.effect, Effect::Cloned { .. }));
    assert_eq!(
        cloned.map(|it| it.path.clone()).collect::<Vec<_>>(),
        [sample.checkout(Repo::Offload)]
    );
}

#[test]
fn adopts_a_clone_with_its_work_and_worktrees() {
    let sample = empty();
    let llvm = sample.checkout(Repo::Llvm);
    sample.git(sample.root(), ["clone", &sample.url(Repo::Llvm)]);
    let linked = sample.add_worktree(Repo::Llvm, "fix");
    let commit = sample.commit(&llvm, "mine", "");
    write(llvm.join("NEWS"), "edited");
    sample.git(sample.root(), ["init"]);
    write(sample.root().join("staged"), "");
    sample.git(sample.root(), ["add", "staged"]);
    toggle_network(&sample);
    let mut only = SetupOptions::default();
    only.only = vec![Kind::Llvm];
    assert_eq!(setup(&sample, &only).unwrap()[0].effect, Effect::Adopted);
    assert_eq!((head(&sample, &llvm), depth(&sample, &llvm)), (commit, 5));
    assert_eq!(read(llvm.join("NEWS")), "edited");
    assert_eq!(open(&sample).at(&linked).unwrap().breakage(), None);
    assert_eq!(
        open(&sample).url(Kind::Llvm, Some("other")).unwrap(),
        sample.url(Repo::Llvm)
    );
    assert_eq!(sample.git_status(sample.root()), "A  staged");
}

#[test]
fn completes_a_cloned_superproject_at_its_recorded_commits() {
    let sample = Sample::new();
    let url = format!("file://{}", nested_upstream(&sample));
    sample.git(sample.root(), ["submodule", "add", &url, "tools/other"]);
    let relative = [
        "config",
        "-f",
        ".gitmodules",
        "submodule.tools/other.url",
        "../upstream/SPIRV-Headers",
    ];
    sample.git(sample.root(), relative);
    sample.commit_all(sample.root(), "Add another submodule");
    for change in ["1", "2", "3"] {
        sample.commit_upstream(Repo::Llvm, "NEWS", change);
    }
    sample.git(sample.dir(), ["clone", sample.root().as_str(), "second"]);
    let root = sample.dir().join("second");
    let workspace = Workspace::discover(&root, sample.env()).unwrap();
    let mut overruled = SetupOptions::default();
    overruled
        .urls
        .insert(Kind::Llvm, "file:///no/such/place".into());
    apply(&workspace, |it| it.plan_setup(&overruled)).unwrap();
    assert_eq!(
        head(&sample, &root.join("llvm-project")),
        head(&sample, &sample.checkout(Repo::Llvm))
    );
    assert!(root.join("tools/other/NEWS").exists());
    assert_eq!(head(&sample, &root), head(&sample, sample.root()));
    assert_eq!(sample.git_status(&root), "");
    assert!(open(&sample).plan_setup(&overruled).is_ok());
    let again = Workspace::open(&root, sample.env())
        .unwrap()
        .plan_setup(&overruled)
        .unwrap();
    assert!(again.steps().is_empty(), "{again:?}");
}

#[test]
fn syncs_a_changed_url_and_spares_a_remote_that_the_user_changed() {
    let sample = Sample::new();
    let origin = |repo| sample.git(sample.checkout(repo), ["remote", "get-url", "origin"]);
    let change = [
        "config",
        "-f",
        ".gitmodules",
        "submodule.llvm-project.url",
        "file:///mirror",
    ];
    sample.git(sample.root(), change);
    sample.git(
        sample.checkout(Repo::Dxc),
        ["remote", "set-url", "origin", "file:///fork"],
    );
    setup(&sample, &options(&sample, &[])).unwrap();
    assert_eq!(
        [origin(Repo::Llvm), origin(Repo::Dxc)],
        ["file:///mirror", "file:///fork"]
    );
}

#[test]
fn an_emptied_submodule_comes_back_with_its_branches() {
    let sample = Sample::new();
    let linked = sample.add_worktree(Repo::Llvm, "fix");
    let commit = sample.commit(&linked, "mine", "");
    fs_err::remove_dir_all(sample.checkout(Repo::Llvm)).unwrap();
    sample.git(
        sample.root(),
        ["submodule", "deinit", "DirectXShaderCompiler"],
    );
    setup(&sample, &options(&sample, &[])).unwrap();
    assert_eq!(
        sample.git(sample.checkout(Repo::Llvm), ["rev-parse", "fix"]),
        commit
    );
    assert!(
        sample
            .checkout(Repo::Dxc)
            .join(NESTED)
            .join("NEWS")
            .exists()
    );
    assert_eq!(sample.git_status(sample.root()), "");
}

#[test]
fn finishes_clones_that_git_left_and_spares_anything_else() {
    let sample = empty();
    sample.git(sample.root(), ["init", "llvm-project"]);
    sample.git(
        sample.root(),
        ["clone", "--no-checkout", &sample.url(Repo::Dxc)],
    );
    let notes = sample.checkout(Repo::Golden).join("notes");
    write(&notes, "mine");
    assert!(matches!(
        setup(&sample, &options(&sample, &[])),
        Err(Error::Occupied { .. })
    ));
    setup(&sample, &options(&sample, &[Kind::Llvm, Kind::Dxc])).unwrap();
    assert_eq!(
        (open(&sample).worktrees().len(), read(notes)),
        (2, "mine".into())
    );
    let inside = Workspace::open_new(&sample.checkout(Repo::Llvm).join("new"), sample.env());
    assert!(matches!(inside, Err(Error::InsideCheckout { .. })));
}

use hd_testkit::{Layout, Repo, Sample, read, write};
use hlsl_worktree::{Error, Kind, Spec, Workspace};

use crate::{apply, at, head, one_clone, open, reason_left};

#[test]
fn a_bare_repository_is_found_from_any_worktree_and_has_a_root_checkout() {
    for (bare, main) in [
        ("llvm-project", "llvm-project/main"),
        ("llvm-project/.git", "llvm-project/trunk"),
        ("llvm-project.git", "llvm-project.git/main"),
        ("llvm-project.git", "llvm-project"),
    ] {
        let sample = Sample::builder().upstreams_only().build();
        let (root, far) = (sample.root(), sample.dir().join("far"));
        sample.git(
            root,
            [
                "clone",
                "--bare",
                "--template=",
                &sample.url(Repo::Llvm),
                bare,
            ],
        );
        let (bare, main) = (root.join(bare), root.join(main));
        sample.git(&bare, ["worktree", "add", far.as_str(), "release"]);
        let refusal = open(&sample).plan_new("x", &[Kind::Llvm], None);
        assert!(
            matches!(refusal, Err(Error::NoDefaultWorktree { .. })),
            "{bare}"
        );

        sample.git(&bare, ["worktree", "add", main.as_str(), "main"]);
        for start in [root, &main, &far] {
            let workspace = Workspace::discover(start, sample.env()).unwrap();
            assert_eq!(
                (workspace.root(), workspace.worktrees().len()),
                (root, 2),
                "{start}"
            );
            let found = workspace
                .find(Kind::Llvm, &Spec::new("llvm-project"), start)
                .unwrap();
            assert_eq!((found.path(), found.is_root()), (&*main, true));
        }
    }
}

#[test]
fn a_worktree_inside_a_bare_repository_is_one_half_of_a_pair() {
    let (sample, main) = one_clone(Layout::BareInside, Repo::Llvm);
    sample.clone_as(Layout::Shallow, Repo::Offload);
    sample.git(&main, ["worktree", "add", "../fix"]);
    let offload = sample.add_worktree(Repo::Offload, "fix");
    let (workspace, spec) = (open(&sample), Spec::new("fix"));
    assert_eq!(workspace.find_each(&spec, sample.root()).unwrap().len(), 2);
    let from_the_suite = workspace.find_any(&spec, &sample.checkout(Repo::Offload));
    assert_eq!(from_the_suite.unwrap().path(), offload);
}

#[test]
fn a_sparse_checkout_is_known_without_its_files_and_names_what_it_lacks() {
    for layout in [Layout::Shallow, Layout::BareInside] {
        let (sample, llvm) = one_clone(layout, Repo::Llvm);
        fs_err::remove_dir_all(llvm.join("third-party")).unwrap();
        let needs = ["llvm", "clang", "third-party", "not-in-this-commit"];
        let check = || at(&sample, &llvm).require_checked_out(&needs, sample.env());
        check().unwrap();
        sample.git(
            &llvm,
            ["sparse-checkout", "set", "llvm/utils", "third-party"],
        );
        assert!(at(&sample, &llvm).is_root());
        assert_eq!(Kind::of_checkout(&llvm), Some(Kind::Llvm));
        assert!(
            matches!(check(), Err(Error::Sparse { missing, .. }) if missing == ["llvm", "clang"])
        );
    }
}

#[test]
fn a_hidden_edit_holds_back_only_its_own_checkout() {
    let sample = Sample::new();
    let hidden = [
        (Repo::Llvm, "NEWS", "--skip-worktree"),
        (Repo::Dxc, "README.md", "--assume-unchanged"),
        (Repo::Golden, ".gitignore", "--skip-worktree"),
    ];
    sample.commit_upstream(Repo::Golden, ".gitignore", "old");
    sample.git(sample.checkout(Repo::Golden), ["pull"]);
    for (repo, file, mark) in hidden {
        sample.git(sample.checkout(repo), ["update-index", mark, file]);
        write(sample.checkout(repo).join(file), "mine");
        sample.commit_upstream(repo, file, "theirs");
    }
    let newest = sample.commit_upstream(Repo::Offload, "NEWS", "theirs");
    let outcomes = apply(&open(&sample), Workspace::plan_update).unwrap();
    for (repo, file, _) in hidden {
        let reason = reason_left(&outcomes, &sample.checkout(repo));
        assert!(
            reason.contains(&format!("its {file} has an edit behind")),
            "{reason}"
        );
        assert_eq!(read(sample.checkout(repo).join(file)), "mine");
    }
    assert_eq!(head(&sample, &sample.checkout(Repo::Offload)), newest);
}

#[test]
fn no_count_is_given_where_a_shallow_clone_hides_the_base() {
    let (sample, llvm) = one_clone(Layout::Shallow, Repo::Llvm);
    sample.pull_request(Repo::Llvm, 1, "main~2", |_| ());
    sample.git(&llvm, ["fetch", "--depth=1", "origin", "refs/pull/1/head"]);
    sample.git(&llvm, ["switch", "--detach", "FETCH_HEAD"]);
    let counts = || {
        at(&sample, &llvm)
            .standing(sample.env())
            .unwrap()
            .ahead_behind
    };
    assert_eq!(counts(), None);
    at(&sample, &llvm)
        .merge_base("main", sample.env(), &Default::default())
        .unwrap();
    assert_eq!(counts(), Some((1, 2)));
}

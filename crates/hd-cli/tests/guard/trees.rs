//! Build trees, and what only looks like one.

use camino::Utf8Path;
use hd_testkit::{Point, Repo, Sample, Snapshot, hd, write};

use crate::{new, run, sh};

/// Puts something in a build tree, and what a refusal must then name. Each
/// leaves only the directory `deep`, so that it can be undone.
const PRECIOUS: [(&str, &str); 7] = [
    (
        "git init -q deep/er/mine; cd deep/er/mine; save a",
        "deep/er/mine",
    ),
    ("git clone -q \"$URL\" deep/clone", "deep/clone"),
    ("git init -q --bare deep/backup.git", "deep/backup.git"),
    (
        "git -C \"$GOLDEN\" worktree add -qf --detach \"$PWD/deep/_deps/w-src\"",
        "w-src",
    ),
    (
        "git clone -q \"$URL\" deep/_deps/a-src; echo mine >>deep/_deps/a-src/NEWS",
        "a-src",
    ),
    (
        "git clone -q \"$URL\" deep/_deps/b-src; cd deep/_deps/b-src; save a; git tag t; git reset -q --hard @~",
        "b-src",
    ),
    (
        "git clone -q \"$URL\" deep/_deps/c-src; git clone -q --shared deep/_deps/c-src \"$ROOT/borrower\"",
        "borrower",
    ),
];

fn plant(sample: &Sample, tree: &Utf8Path, script: &str) {
    let (url, golden, root) = (
        sample.url(Repo::Offload),
        sample.checkout(Repo::Golden),
        sample.root(),
    );
    sh(
        sample,
        tree,
        &format!("URL='{url}' GOLDEN='{golden}' ROOT='{root}'\n{script}"),
    );
}

/// `tree` is made by the first of `commands`, and deleted by each of the others.
fn spares_the_precious(repo: Repo, tree: &str, commands: &[&str]) {
    let sample = Sample::new();
    write(sample.root().join("hd.toml"), "[profiles.p]\nextra = []\n");
    let worktree = new(&sample, repo, "fix");
    run(&sample, &worktree, commands[0]).ok();
    let tree = worktree.join(tree);
    for (script, cause) in PRECIOUS {
        plant(&sample, &tree, script);
        let before = Snapshot::of(&tree);
        for command in &commands[1..] {
            // A sweep goes on to the other trees.
            let status = if command.contains("--all") { 0 } else { 2 };
            run(&sample, &worktree, command).exits(status).says(cause);
            before.assert_unchanged();
        }
        sh(&sample, &tree, "rm -rf deep");
    }
    run(&sample, &worktree, commands[1]).ok();
    assert!(!tree.exists());
}

#[test]
fn no_command_deletes_a_checkout_in_a_build_tree() {
    let commands = [
        "configure",
        "rm fix",
        "clean",
        "clean --dry-run",
        "clean --all --yes",
        "configure --fresh",
        "build --fresh",
    ];
    spares_the_precious(Repo::Dxc, "build", &commands);
}

#[test]
fn nor_in_a_distribution() {
    let commands = [
        "dist",
        "clean --dist",
        "clean --all --dist --yes",
        "dist --fresh",
        "rm fix",
    ];
    spares_the_precious(Repo::Llvm, "build-dist", &commands);
}

#[test]
fn nor_in_the_tree_of_a_profile() {
    let commands = [
        "configure --profile p",
        "clean --profile p",
        "configure --fresh --profile p",
        "rm fix",
    ];
    spares_the_precious(Repo::Dxc, "build-p", &commands);
}

#[test]
fn a_tree_outside_a_removed_worktree_stays_if_it_holds_work() {
    let sample = Sample::new();
    for (name, script, stays) in [
        ("a", PRECIOUS[0].0, true),
        ("b", "git init -q ..; save notes", true),
        ("c", "true", false),
    ] {
        let worktree = new(&sample, Repo::Dxc, name);
        let tree = sample.dir().join(name).join("out");
        let outside = |command: &[&str]| {
            hd!(sample, worktree)
                .args(command)
                .env("HLSL_BUILD_DIR", &tree)
        };
        outside(&["configure"]).ok();
        sh(&sample, &tree, script);
        let output = outside(&["rm", "--force", name]).ok();
        assert_eq!(
            (tree.exists(), output.mentions("stays")),
            (stays, stays),
            "{output}"
        );
    }
}

#[test]
fn downloads_links_and_moved_trees_are_no_obstacle() {
    let sample = Sample::new();
    let kept = sample.dir().join("kept");
    sh(&sample, sample.dir(), "git init -q kept; cd kept; save a");
    let before = Snapshot::of(&kept);
    let downloads = format!(
        "git clone -q \"$URL\" _deps/a-src
         git clone -q --depth=1 \"$URL\" tools/B-prefix/src/B
         echo /external >>tools/B-prefix/src/B/.git/info/exclude
         git clone -q \"$URL\" tools/B-prefix/src/B/external/headers
         mkdir tools/C-prefix; git clone -q \"$URL\" tools/C-src
         git -C tools/C-src checkout -q origin/release
         ln -s '{kept}' link; ln -s '{kept}' tools/link"
    );
    for (name, command) in [
        ("a", "clean --build-dir moved"),
        ("b", "rm b"),
        ("c", "configure --build-dir moved"),
    ] {
        let worktree = new(&sample, Repo::Dxc, name);
        hd!(sample, worktree, "build").ok();
        plant(&sample, &worktree.join("build"), &downloads);
        sh(&sample, &worktree, "mv build moved");
        run(&sample, &worktree, command).ok();
        assert!(!worktree.join("moved/_deps").exists(), "{command}");
    }
    before.assert_unchanged();
}

#[test]
fn a_build_tree_needs_proof() {
    let sample = Sample::new();
    let dxc = new(&sample, Repo::Dxc, "fix");
    hd!(sample, dxc, "configure").ok();
    for (dir, script) in [
        ("bug", "mkdir CMakeFiles; echo mine >notes"),
        ("bug", "mkdir CMakeFiles; echo mine >CMakeFiles/notes"),
        (
            "bug",
            "cp -r ../build/CMakeCache.txt ../build/CMakeFiles ../build/build.ninja .",
        ),
        (
            "bug",
            "cp -r ../build/CMakeCache.txt ../build/CMakeFiles ../build/hd-tree.json .",
        ),
        ("bug", "touch CMakeCache.txt notes; echo '*' >.gitignore"),
        ("bug", "touch CACHEDIR.TAG notes"),
        ("bug", "echo '*.mine' >.gitignore"),
        (
            "tools/clang/test",
            "echo mine >new.hlsl; cmake -GNinja ../../.. || test -f CMakeCache.txt",
        ),
    ] {
        fs_err::create_dir_all(dxc.join(dir)).unwrap();
        sh(&sample, &dxc.join(dir), script);
        let before = Snapshot::of(dxc.join(dir));
        for command in ["clean", "configure --fresh"] {
            run(&sample, &dxc, &format!("{command} --build-dir {dir}"))
                .exits(2)
                .says(dir);
        }
        run(&sample, &dxc, "rm fix").exits(2).says(dir);
        before.assert_unchanged();
        sh(&sample, &dxc, "rm -rf bug");
    }
    sh(
        &sample,
        &dxc,
        "git clean -qfdx tools; cmake -GNinja -B by-hand || test -f by-hand/CMakeCache.txt",
    );
    run(&sample, &dxc, "rm fix").ok();
}

#[test]
fn a_checkout_that_git_status_does_not_show_stops_a_removal() {
    let sample = Sample::new();
    for (name, dir) in [
        ("a", "test/Basic"),
        ("b", "test/__pycache__/deep"),
        ("c", ".cache/clangd/mine"),
    ] {
        let worktree = new(&sample, Repo::Offload, name);
        sh(
            &sample,
            &worktree,
            &format!("git init -q {dir}; git -C {dir} commit -q --allow-empty -m mine"),
        );
        run(&sample, &worktree, &format!("rm {name}"))
            .exits(2)
            .says(format!("another checkout, {dir}"));
        run(&sample, &worktree, &format!("rm {name} --force")).ok();
    }
}

#[test]
fn a_clone_that_is_made_while_a_removal_waits_stops_it() {
    let sample = Sample::new();
    let (llvm, gate) = (sample.checkout(Repo::Llvm), sample.gate(Point::Test));
    let offload = sample.checkout(Repo::Offload);
    let mut test = hd!(sample, offload, "test", "clang-vk", "Basic/add.test").spawn();
    gate.wait_under(&mut test);
    let mut clean = hd!(sample, llvm, "clean", "--dist").spawn();
    clean.wait_for_stderr("aiting");
    plant(&sample, &llvm.join("build-dist"), PRECIOUS[0].0);
    gate.open();
    test.wait().ok();
    clean.wait().exits(2).says(PRECIOUS[0].1);
}

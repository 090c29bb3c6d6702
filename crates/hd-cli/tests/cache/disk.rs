use camino::Utf8Path;
use hd_testkit::{Repo, Sample, Snapshot, hd, write};

fn age(sample: &Sample, dir: &Utf8Path, days: u32) {
    let touch = [
        ".",
        "-exec",
        "touch",
        "-hd",
        &format!("{days} days ago"),
        "{}",
        "+",
    ];
    sample.run("find", dir).args(touch).ok();
}

#[test]
fn sizes_count_each_build_of_a_worktree_and_nothing_else() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    for (dir, size) in [("build", 3_000_000), ("out/debug", 2_000_000)] {
        write(llvm.join(dir).join("CMakeCache.txt"), "");
        write(llvm.join(dir).join("lib/big.a"), vec![0; size]);
    }
    write(llvm.join("notes/big.txt"), vec![0; 1_000_000]);
    hlsl_fs::symlink(&llvm.join("notes"), &llvm.join("build/link")).unwrap();

    let listing = hd!(sample, llvm, "ls", "--sizes").json();
    let entry = &listing["worktrees"][0];
    assert_eq!(entry["size"], 5_000_000);
    assert_eq!(entry["builds"][1]["path"], llvm.join("out/debug").as_str());
    assert_eq!(listing["size"], 5_000_000);
    hd!(sample, llvm, "ls", "--sizes")
        .ok()
        .says("5.0 MB")
        .says("out/debug 2.0 MB");
    hd!(sample, llvm, "ls").ok().never_says("MB");
}

#[test]
fn clean_all_lists_asks_and_removes_only_build_trees() {
    let sample = Sample::new();
    let (root, llvm) = (sample.root(), sample.checkout(Repo::Llvm));
    let (old, dxc) = (
        sample.add_worktree(Repo::Llvm, "old"),
        sample.checkout(Repo::Dxc),
    );
    hd!(sample, llvm, "dist").ok();
    hd!(sample, llvm, "configure").ok();
    hd!(sample, old, "configure", "--build-dir", "out/debug").ok();
    age(&sample, &old.join("out"), 40);
    write(dxc.join("build/thesis.txt"), "not a build tree");
    write(dxc.join("lib/CMakeCache.txt"), "");

    let before = Snapshot::of(root);
    let unasked = hd!(sample, root, "clean", "--all").exits(2);
    unasked
        .says("llvm-project.old/out/debug")
        .says("idle for 40 days")
        .says("--yes");
    let plan = hd!(sample, root, "clean", "--all", "--dry-run").ok();
    plan.says("would remove llvm-project/build")
        .never_says("would remove Direct");
    hd!(sample, llvm, "clean", "--older-than", "1")
        .exits(2)
        .says("--all");
    hd!(sample, root, "clean", "--all", "--older-than", "41")
        .ok()
        .says("nothing");
    before.assert_unchanged();

    let removed = |more: &[&str]| {
        let clean = hd!(sample, root, "clean", "--all", "--yes").args(more);
        serde_json::from_value::<Vec<String>>(clean.json()["removed"].take()).unwrap()
    };
    assert!(removed(&["--in", dxc.as_str()]).is_empty());
    assert_eq!(removed(&["--older-than", "30"]), [old.join("out/debug")]);
    assert_eq!(removed(&[]), [llvm.join("build")]);
    assert_eq!(removed(&["--dist"]), [llvm.join("build-dist")]);
    assert!(!llvm.join("build").exists() && !old.join("out/debug").exists());
    assert!(dxc.join("build/thesis.txt").exists() && sample.main_source(&dxc).exists());
}

#[test]
fn clean_all_takes_its_answer_from_a_terminal() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    hd!(sample, llvm, "configure").ok();
    for (answer, status) in [("\n", 2), ("y\n", 0)] {
        let terminal = sample
            .run("script", &llvm)
            .env("HD", env!("CARGO_BIN_EXE_hd"));
        let terminal = terminal.args(["-qec", "\"$HD\" clean --all", "/dev/null"]);
        terminal.stdin(answer).exits(status).says("[y/N]");
        assert_eq!(llvm.join("build").exists(), status != 0);
    }
}

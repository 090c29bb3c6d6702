//! Names, history and pins belong to a worktree, wherever it moves.

use hd_testkit::{Repo, Sample, hd};

#[test]
fn a_name_means_this_worktrees_run_and_anothers_is_called_so() {
    let sample = Sample::new();
    let [a, b, c] = ["a", "b", "c"].map(|name| sample.add_worktree(Repo::Offload, name));
    let test = |dir| hd!(sample, dir, "test", "clang-vk", "Basic");
    test(&a).args(["--save", "before"]).ok();
    sample.plant_regression(sample.checkout(Repo::Llvm));
    test(&b).args(["--save", "before"]).exits(1);

    let judged = |dir| test(dir).args(["--baseline", "before"]);
    judged(&a)
        .exits(1)
        .says("Against before, run 1: 1 regressed");
    judged(&c)
        .ok()
        .says("Against before, run 2 of offload-test-suite.b");
    let from_outside = judged(&c).args(["--in", "offload-test-suite.a"]);
    from_outside.exits(1).says("1 regressed");

    let forget = || hd!(sample, c, "runs", "--forget", "before");
    forget().exits(2).says("offload-test-suite.a").says("--in");
    forget().args(["--in", "offload-test-suite.b"]).ok();
    hd!(sample, b, "show", "before")
        .ok()
        .says("run 1 of offload-test-suite.a");
}

#[test]
fn pins_and_history_survive_both_kinds_of_move() {
    let sample = Sample::new();
    let (root, bad) = (
        sample.checkout(Repo::Offload),
        sample.add_worktree(Repo::Llvm, "bad"),
    );
    sample.plant_regression(&bad);
    let x = sample.add_worktree(Repo::Offload, "x");
    hd!(
        sample, x, "test", "clang-vk", "--llvm", "bad", "--save", "red"
    )
    .exits(1);
    let [y, z] = ["y", "z"].map(|end| x.with_extension(end));
    let is_remembered = |dir| {
        hd!(sample, dir, "test", "--failed")
            .exits(1)
            .says("Basic/multiply.test");
        assert!(sample.last_compiler().program.starts_with(&bad));
        let shown = hd!(sample, dir, "show", "red").ok();
        assert!(shown.stdout.starts_with("red, run 1\n"), "{shown}");
    };

    fs_err::rename(&x, &y).unwrap();
    hd!(sample, root, "repair").ok();
    is_remembered(&y);
    sample.git(&root, ["worktree", "move", y.as_str(), z.as_str()]);
    is_remembered(&z);
}

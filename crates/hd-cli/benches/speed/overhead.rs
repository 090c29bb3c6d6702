//! What `hd` adds to Ninja and lit when there is nothing to build.

use hd_testkit::{Repo, Sample, copy_tree, hd};

use crate::timing::{Work, medians, programs, report};

const TEST: &str = "Basic/add.test";

pub fn measure() {
    let mut sample = Sample::builder().full().build();
    sample.env_mut().set("HLSL_CACHE", "ccache");
    let own = sample.checkout(Repo::Offload);
    hd!(sample, sample.checkout(Repo::Dxc), "build").ok();
    hd!(sample, own, "build").ok();
    let prefix = sample.dir().join("prefix");
    copy_tree(
        sample.checkout(Repo::Llvm).join("build-dist/install"),
        &prefix,
    );
    let outside = sample.add_worktree(Repo::Offload, "outside");
    hd!(sample, outside, "build", "--dist-prefix", prefix).ok();

    println!("`hd build`, nothing to do (target: at most 10 ms more than ninja)");
    let ninja = Work::of([sample.run("ninja", outside.join("build"))]);
    let [ours, released] = programs().map(|it| Work::of([sample.run(it, &outside).arg("build")]));
    let [bare, ours, released] = medians(101, [ninja, ours, released]);
    let more = ours - bare;
    let figure =
        format!("{ours:.1} ms; ninja {bare:.1} ms; {more:+.1} ms; release {released:.1} ms");
    report("outside prefix", &figure, more <= 10.0);

    println!("`hd test` of one test (target: at most 10% more than ninja, then lit)");
    for (what, offload) in [("outside prefix", &outside), ("own distribution", &own)] {
        let build = offload.join("build");
        let lit = sample.run(build.join("bin/llvm-lit"), &build);
        let by_hand = Work::of([
            sample.run("ninja", &build).arg("hlsl-test-depends"),
            lit.arg("-sv").arg(build.join("test/clang-vk").join(TEST)),
        ]);
        let test = |it| Work::of([sample.run(it, offload).args(["test", "clang-vk", TEST])]);
        let [ours, released] = programs().map(test);
        let [bare, ours, released] = medians(31, [by_hand, ours, released]);
        let more = (ours / bare - 1.0) * 100.0;
        let figure = format!(
            "{ours:.0} ms; ninja and lit {bare:.0} ms; {more:+.1}%; release {released:.0} ms"
        );
        report(what, &figure, more <= 10.0);
    }
}

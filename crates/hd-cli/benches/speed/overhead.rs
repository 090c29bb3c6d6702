//! What `hd` adds to Ninja and lit when there is nothing to build.

use camino::Utf8PathBuf;
use hd_testkit::{Repo, Run, Sample, copy_tree};

use crate::timing::{Work, medians, programs, report};

const TEST: &str = "Basic/add.test";

/// A sample that one program has built. Two in one sample would each take the
/// other's files for stale.
struct Built {
    sample: Sample,
    program: String,
    /// A suite that is built against an outside prefix, and one with its own LLVM.
    suites: [Utf8PathBuf; 2],
}

impl Built {
    fn by(program: String) -> Self {
        let mut sample = Sample::builder().full().build();
        sample.env_mut().set("HLSL_CACHE", "ccache");
        let (own, prefix) = (sample.checkout(Repo::Offload), sample.dir().join("prefix"));
        for checkout in [&sample.checkout(Repo::Dxc), &own] {
            sample.run(&program, checkout).arg("build").ok();
        }
        copy_tree(
            sample.checkout(Repo::Llvm).join("build-dist/install"),
            &prefix,
        );
        let outside = sample.add_worktree(Repo::Offload, "outside");
        let build = sample.run(&program, &outside);
        build.args(["build", "--dist-prefix", prefix.as_str()]).ok();
        Self {
            sample,
            program,
            suites: [outside, own],
        }
    }

    fn hd(&self, suite: usize) -> Run {
        self.sample.run(&self.program, &self.suites[suite])
    }
}

pub fn measure() {
    let both = programs().map(Built::by);
    let Built { sample, suites, .. } = &both[0];

    println!("`hd build`, nothing to do (target: at most 10 ms more than ninja)");
    let ninja = Work::of([sample.run("ninja", suites[0].join("build"))]);
    let [ours, released] = both.each_ref().map(|it| Work::of([it.hd(0).arg("build")]));
    let [bare, ours, released] = medians(101, [ninja, ours, released]);
    let more = ours - bare;
    let figure =
        format!("{ours:.1} ms; ninja {bare:.1} ms; {more:+.1} ms; release {released:.1} ms");
    report("outside prefix", &figure, more <= 10.0);

    println!("`hd test` of one test (target: at most 10% more than ninja, then lit)");
    for (suite, what) in ["outside prefix", "own distribution"].iter().enumerate() {
        let build = suites[suite].join("build");
        let lit = sample.run(build.join("bin/llvm-lit"), &build);
        let by_hand = Work::of([
            sample.run("ninja", &build).arg("hlsl-test-depends"),
            lit.arg("-sv").arg(build.join("test/clang-vk").join(TEST)),
        ]);
        let test = |it: &Built| Work::of([it.hd(suite).args(["test", "clang-vk", TEST])]);
        let [ours, released] = both.each_ref().map(test);
        let [bare, ours, released] = medians(31, [by_hand, ours, released]);
        let more = (ours / bare - 1.0) * 100.0;
        let figure = format!(
            "{ours:.0} ms; ninja and lit {bare:.0} ms; {more:+.1}%; release {released:.0} ms"
        );
        report(what, &figure, more <= 10.0);
    }
}

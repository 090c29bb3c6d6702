//! What `--against` adds to a run once the base's results are kept.

use hd_testkit::{Repo, Sample, hd};

use crate::timing::{Work, medians, report};

pub fn measure() {
    let sample = Sample::builder().full().build();
    let [llvm, offload] = [Repo::Llvm, Repo::Offload].map(|it| sample.add_worktree(it, "work"));
    for checkout in [&llvm, &offload] {
        sample.commit(checkout, "NEWS", "work");
    }
    println!("a second `hd test --against` (target: at most 10% more than a plain run)");
    for (what, tests) in [("one test", &["Basic/add.test"][..]), ("a suite", &[])] {
        let test = || hd!(sample, offload, "test", "clang-vk").args(tests);
        let against = test().args(["--against", "origin/main"]);
        let [plain, ours] = medians(21, [Work::of([test()]), Work::of([against])]);
        let more = (ours / plain - 1.0) * 100.0;
        let figure = format!("{ours:.0} ms; plain {plain:.0} ms; {more:+.1}%");
        report(what, &figure, more <= 10.0);
    }
}

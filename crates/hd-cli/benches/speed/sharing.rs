//! The first build of a second worktree, beside the cold one.

use std::time::Instant;

use hd_testkit::Repo;

use crate::cached::{Cached, tallies};
use crate::timing::{programs, report};

pub fn measure() {
    println!("A second worktree, with Clang (target: every compile a hit)");
    for cache in ["ccache", "sccache"] {
        let [ours, released] = programs().map(|program| build_twice(&program, cache));
        let [(cold, _), (warm, (compiles, hits))] = ours;
        let [(released_cold, _), (released_warm, _)] = released;
        let figure = format!(
            "{hits} of {compiles} hits, {warm} ms; cold {cold} ms; release {released_warm} and {released_cold} ms"
        );
        report(cache, &figure, compiles > 0 && hits == compiles);
    }
}

/// For each of two worktrees: milliseconds, then compiles and hits.
fn build_twice(program: &str, cache: &str) -> [(u128, (usize, usize)); 2] {
    let Cached(sample) = &Cached::new(cache);
    ["first", "second"].map(|branch| {
        sample.add_worktree(Repo::Offload, branch);
        let llvm = sample.add_worktree(Repo::Llvm, branch);
        sample.run(program, &llvm).arg("configure").ok();
        let start = Instant::now();
        let built = sample.run(program, &llvm).arg("build").ok();
        (start.elapsed().as_millis(), tallies(&built)[0])
    })
}

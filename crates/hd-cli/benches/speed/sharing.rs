//! The first build of a second worktree, beside the cold one.

use std::time::Instant;

use hd_testkit::{Repo, hd};

use crate::cached::{Cached, tallies};
use crate::timing::report;

pub fn measure() {
    println!("A second worktree, with Clang (target: every compile a hit)");
    for cache in ["ccache", "sccache"] {
        let Cached(sample) = &Cached::new(cache);
        let [(cold, _), (warm, (compiles, hits))] = ["first", "second"].map(|branch| {
            sample.add_worktree(Repo::Offload, branch);
            let llvm = sample.add_worktree(Repo::Llvm, branch);
            hd!(sample, llvm, "configure").ok();
            let start = Instant::now();
            let built = hd!(sample, llvm, "build").ok();
            (start.elapsed().as_millis(), tallies(&built)[0])
        });
        let figure = format!("{hits} of {compiles} hits, {warm} ms; cold {cold} ms");
        report(cache, &figure, compiles > 0 && hits == compiles);
    }
}

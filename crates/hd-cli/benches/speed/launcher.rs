//! What the compiler launcher adds to a compile that the cache has.

use hd_testkit::{Repo, read};

use crate::cached::Cached;
use crate::timing::{Work, medians, programs, report};

const MOST_MILLISECONDS: f64 = 2.0;

pub fn measure() {
    println!("One cached compile (target: {MOST_MILLISECONDS} ms over the cache alone)");
    for cache in ["ccache", "sccache"] {
        let Cached(sample) = &Cached::new(cache);
        let [ours, released] = [0, 1].map(|index| {
            let llvm = sample.add_worktree(Repo::Llvm, &index.to_string());
            (sample.run(&programs()[index], &llvm).arg("configure")).ok();
            llvm.join("build")
        });
        let compile = |build: &camino::Utf8Path, launcher: &str| {
            let compiler = read(build.join("CMakeCache.txt"));
            let compiler = compiler.split_once("CMAKE_C_COMPILER:FILEPATH=").unwrap().1;
            let object = format!("{}.o", launcher.len());
            let source = build.with_file_name("llvm/utils/FileCheck/FileCheck.c");
            let run = sample
                .run(launcher, build)
                .arg(compiler.lines().next().unwrap());
            let run = run.args(["-DREAL_TOOLS=\"\"", "-MD", "-MT", &object, "-MF", "x.d"]);
            Work::of([run.args(["-o", &object, "-c", source.as_str()])])
        };
        let launched =
            |build: &camino::Utf8Path| compile(build, &format!("{build}/hd-cache/via-{cache}"));
        let works = [launched(&ours), launched(&released), compile(&ours, cache)];
        let [ours, released, alone] = medians(101, works);
        let figure = format!("{ours:.1} ms; {cache} alone {alone:.1} ms; release {released:.1} ms");
        report(cache, &figure, ours - alone <= MOST_MILLISECONDS);
    }
}

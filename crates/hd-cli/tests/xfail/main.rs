//! `hd xfail`, and logs of the real lit as runs.

mod editing;
mod logs;
mod suggesting;

use camino::Utf8Path;
use hd_testkit::Sample;

const ISSUE: &str = "https://example.invalid/suite/issues/7";

/// What lit prints for the `clang-vk` suite of a built checkout, with these options.
fn console(sample: &Sample, offload: &Utf8Path, options: &[&str]) -> String {
    let (python, lit) = match cfg!(windows) {
        true => ("python", "build/bin/llvm-lit.py"),
        false => ("python3", "build/bin/llvm-lit"),
    };
    let lit = sample.run(python, offload).arg(lit);
    lit.args(options).arg("build/test/clang-vk").output().stdout
}

/// The same as `gh run view --log` prints it.
fn as_job(job: &str, console: &str) -> String {
    let line = |line| format!("{job}\tRun tests\t2026-01-02T03:04:05.0000000Z {line}\r\n");
    console.lines().map(line).collect()
}

//! Reads and compares two lit reports of 100,000 tests, beside a baseline that
//! loads the same files as untyped JSON and joins them in a hash map. Each side
//! runs in a process of its own, so that its peak memory is its own.

#![allow(clippy::print_stdout, reason = "a benchmark prints its figures")]

use std::collections::HashMap;
use std::error::Error;
use std::io::{BufWriter, Write};
use std::process::Command;
use std::time::Instant;

use camino::Utf8Path;
use hlsl_triage::{Diff, Report};
use serde_json::{Value, json};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const TESTS: usize = 100_000;
/// The second report has a regression in each stretch of this many tests.
const REGRESSION_EVERY: usize = 1_000;

fn main() -> Result {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [side, before, after] = &args[..] {
        return measure(side, before.as_str().into(), after.as_str().into());
    }
    let dir = tempfile::tempdir()?;
    let files = ["before.json", "after.json"].map(|name| dir.path().join(name));
    write_report(&files[0], false)?;
    write_report(&files[1], true)?;
    let megabytes = files[0].metadata()?.len() / 1_000_000;
    println!("Two reports of {TESTS} tests, {megabytes} MB each (target: 2 s, 500 MB)");
    for side in ["hlsl-triage", "baseline"] {
        let mut child = Command::new(std::env::current_exe()?);
        if !child.arg(side).args(&files).status()?.success() {
            return Err(format!("{side} failed").into());
        }
    }
    Ok(())
}

fn measure(side: &str, before: &Utf8Path, after: &Utf8Path) -> Result {
    let start = Instant::now();
    let regressed = if side == "baseline" {
        untyped_regressions(before, after)?
    } else {
        let (before, after) = (Report::read(before)?, Report::read(after)?);
        Diff::between(&before, &after).regressed().count()
    };
    let seconds = start.elapsed().as_secs_f64();
    assert_eq!(regressed, TESTS / REGRESSION_EVERY);
    let peak = peak_megabytes().map_or("unknown".into(), |peak| format!("{peak} MB"));
    println!("  {side:<12} {seconds:.2} s, peak memory {peak}");
    Ok(())
}

fn untyped_regressions(before: &Utf8Path, after: &Utf8Path) -> Result<usize> {
    fn tests(report: &Value) -> impl Iterator<Item = &Value> {
        report["tests"].as_array().into_iter().flatten()
    }
    let load = |path| -> Result<Value> { Ok(serde_json::from_slice(&std::fs::read(path)?)?) };
    let (before, after) = (load(before)?, load(after)?);
    let was: HashMap<_, _> = tests(&before)
        .map(|test| (&test["name"], &test["code"]))
        .collect();
    Ok(tests(&after)
        .filter(|test| test["code"] == "FAIL" && was[&test["name"]] == "PASS")
        .count())
}

/// Linux only.
fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? * 1024 / 1_000_000)
}

/// A tenth of the tests fail, a fifth are expected to, and all have a log, as
/// passing tests do in a real report.
fn write_report(path: &std::path::Path, regress: bool) -> Result {
    let mut file = BufWriter::new(std::fs::File::create(path)?);
    write!(file, r#"{{"__version__": [22, 1, 8], "tests": ["#)?;
    for position in 0..TESTS {
        // lit lists tests by their last running time, not by name.
        let index = position * 7_919 % TESTS;
        let code = match index % 10 {
            _ if regress && index.is_multiple_of(REGRESSION_EVERY) => "FAIL",
            1 => "FAIL",
            2 | 3 => "XFAIL",
            _ => "PASS",
        };
        let test = format!("Feature/Group{}/case-{index}.test", index % 97);
        let entry = json!({
            "name": format!("OffloadTest-clang-vk :: {test}"),
            "code": code,
            "elapsed": 0.125,
            "output": log(&test, code != "PASS"),
        });
        write!(file, "{}{entry:#}", if position > 0 { "," } else { "" })?;
    }
    write!(file, "]}}")?;
    Ok(file.flush()?)
}

fn log(test: &str, fails: bool) -> String {
    let temp = format!("/home/user/hlsl/offload-test-suite/build/test/clang-vk/{test}.tmp");
    let mut log = String::from("Exit Code: 0\n\nCommand Output (stdout):\n--\n");
    for program in [
        "split-file",
        "clang-dxc -spirv -T cs_6_5",
        "offloader -debug-layer",
    ] {
        let command = format!("/home/user/hlsl/install/bin/{program} {temp}");
        log += &format!("# RUN: at line 60\n{command}\n# executed command: {command}\n");
    }
    if fails {
        log += "# .---command stderr---\n# | Test failed: Out\n# | Comparison Rule: BufferExact\n";
        log += &"# | Data: [ 1, 2, 3, 4, 5, 6, 7, 8 ]\n".repeat(20);
        log += "# `---\n# error: command failed with exit status: 1\n";
    }
    log
}

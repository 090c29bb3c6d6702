//! Reads and compares two lit reports of 100,000 tests, beside a baseline that
//! loads the same files as untyped JSON and joins them in a hash map. Each side
//! runs in a process of its own, so that its peak memory is its own.
//!
//! Then does the same with reports of 1, 10 and 100 times the real suite's
//! size, and times the refusal of those that are past a limit.

#![allow(clippy::print_stdout, reason = "a benchmark prints its figures")]

use std::collections::HashMap;
use std::error::Error;
use std::io::{BufWriter, Write};
use std::process::Command;
use std::time::Instant;

use camino::Utf8Path;
use hlsl_triage::Error::ReportPastLimit;
use hlsl_triage::{Diff, Limit, Report};
use serde_json::{Value, json};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const TESTS: usize = 100_000;
/// The second report has a regression in each stretch of this many tests.
const REGRESSION_EVERY: usize = 1_000;
/// The tests in one suite of the offload test suite.
const REAL_SUITE: usize = 612;
const ROUNDS: usize = 21;

fn main() -> Result {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match &args[..] {
        [side, before, after] if side == "scaling" => {
            return measure_for_scaling(before.as_str().into(), after.as_str().into());
        }
        [side, before, after] => {
            return measure(side, before.as_str().into(), after.as_str().into());
        }
        _ => {}
    }
    let dir = tempfile::tempdir()?;
    let dir = hlsl_fs::canonicalize(dir.path())?;
    let files = ["before.json", "after.json"].map(|name| dir.join(name));
    let run = |side: &str| -> Result<String> {
        let mut child = Command::new(std::env::current_exe()?);
        let output = child.arg(side).args(&files).output()?;
        match output.status.success() {
            true => Ok(String::from_utf8(output.stdout)?),
            false => Err(format!("{side} failed: {output:?}").into()),
        }
    };
    let write_both = |tests| {
        write_report(&files[0], tests, None)?;
        write_report(&files[1], tests, Some(REGRESSION_EVERY))
    };

    write_both(TESTS)?;
    let megabytes = files[0].metadata()?.len() / 1_000_000;
    println!("Two reports of {TESTS} tests, {megabytes} MB each (target: 2 s, 500 MB)");
    print!("{}{}", run("hlsl-triage")?, run("baseline")?);

    println!("Ten times the tests (target: about ten times the time and the added memory)");
    let mut smaller: Option<(f64, f64)> = None;
    for tests in [REAL_SUITE, 10 * REAL_SUITE, 100 * REAL_SUITE] {
        write_both(tests)?;
        let (ms, mb): (f64, f64) = serde_json::from_str(&run("scaling")?)?;
        let factors = smaller.replace((ms, mb)).map_or(String::new(), |before| {
            format!("; {:.1} and {:.1} times", ms / before.0, mb / before.1)
        });
        println!("  {tests:>6} tests {ms:>7.1} ms, {mb:>5.1} MB{factors}");
    }
    measure_refusals(&files[0])
}

/// Prints the median milliseconds, and the megabytes that the work adds.
fn measure_for_scaling(before: &Utf8Path, after: &Utf8Path) -> Result {
    let idle = peak_megabytes().unwrap_or(0.0);
    let (mut times, mut added) = (Vec::new(), None);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        assert!(regressions(before, after)? > 0);
        times.push(start.elapsed());
        added.get_or_insert_with(|| peak_megabytes().unwrap_or(0.0) - idle);
    }
    times.sort();
    println!("{}", json!([times[ROUNDS / 2].as_secs_f64() * 1e3, added]));
    Ok(())
}

fn measure_refusals(file: &Utf8Path) -> Result {
    println!("Refusing a report that is past a limit (target: 1 s)");
    let entry =
        |log: usize| json!({"name": "S :: t", "code": "FAIL", "output": "line\n".repeat(log / 5)});
    for (limit, entry, count) in [
        (Limit::File, entry(1 << 20), 515),
        (Limit::Kept, entry(1 << 20), 130),
        (Limit::OneTest, entry(17 << 20), 1),
        (Limit::Tests, entry(0), Limit::Tests.most() + 1),
    ] {
        let entries = vec![entry.to_string(); count].join(",");
        std::fs::write(file, format!(r#"{{"tests": [{entries}]}}"#))?;
        let start = Instant::now();
        let refusal = Report::read(file).err();
        let seconds = start.elapsed().as_secs_f64();
        assert!(matches!(refusal, Some(ReportPastLimit { limit: hit, .. }) if hit == limit));
        println!("  {seconds:.2} s  {limit}");
    }
    Ok(())
}

fn regressions(before: &Utf8Path, after: &Utf8Path) -> Result<usize> {
    let (before, after) = (Report::read(before)?, Report::read(after)?);
    Ok(Diff::between(&before, &after).regressed().count())
}

fn measure(side: &str, before: &Utf8Path, after: &Utf8Path) -> Result {
    let start = Instant::now();
    let regressed = if side == "baseline" {
        untyped_regressions(before, after)?
    } else {
        regressions(before, after)?
    };
    let seconds = start.elapsed().as_secs_f64();
    assert_eq!(regressed, TESTS / REGRESSION_EVERY);
    let peak = peak_megabytes().map_or("unknown".into(), |peak| format!("{peak:.0} MB"));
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
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// A tenth of the tests fail, a fifth are expected to, and all have a log, as
/// passing tests do in a real report.
fn write_report(path: &Utf8Path, tests: usize, regression_every: Option<usize>) -> Result {
    let mut file = BufWriter::new(std::fs::File::create(path)?);
    write!(file, r#"{{"__version__": [22, 1, 8], "tests": ["#)?;
    for position in 0..tests {
        // lit lists tests by their last running time, not by name.
        let index = position * 7_919 % tests;
        let code = match index % 10 {
            _ if regression_every.is_some_and(|every| index.is_multiple_of(every)) => "FAIL",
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

//! Reports and test logs in the shape that lit writes.

use hlsl_triage::{Report, TestResult};
use serde_json::json;

/// One `RUN` line's log: each program with its stderr and exit status.
pub fn run_line(programs: &[(&str, &str, i32)]) -> String {
    let commands: Vec<_> = programs.iter().map(|(command, ..)| *command).collect();
    let mut log = format!("# RUN: at line 7\n{}\n", commands.join(" | "));
    for (command, stderr, status) in programs {
        log += &format!("# executed command: {command}\n");
        if stderr.is_empty() {
            log += "# note: command had no output on stdout or stderr\n";
        } else {
            log += "# .---command stderr------------\n";
            log.extend(stderr.lines().map(|line| format!("# | {line}\n")));
            log += "# `-----------------------------\n";
        }
        if *status != 0 {
            log += &format!("# error: command failed with exit status: {status}\n");
        }
    }
    log
}

/// The log of a test whose last `RUN` line is `programs`.
pub fn log(programs: &[(&str, &str, i32)]) -> String {
    let earlier = run_line(&[("/p/bin/split-file a.test a.tmp", "", 0)]);
    let last = run_line(programs);
    format!("Exit Code: 1\n\nCommand Output (stdout):\n--\n{earlier}{last}\n--\n")
}

/// A report of `(suite, name, code, output)`.
pub fn report_of(tests: &[(&str, &str, &str, &str)]) -> Report {
    let tests = tests.iter().map(|(suite, name, code, output)| {
        let name = format!("OffloadTest-{suite} :: {name}");
        json!({"name": name, "code": code, "output": output, "elapsed": 0.25})
    });
    let report = json!({"__version__": [22, 1, 8], "tests": tests.collect::<Vec<_>>()});
    Report::parse(report.to_string().as_bytes()).unwrap()
}

/// A `clang-vk` report of `(name, code)`.
pub fn report(tests: &[(&str, &str)]) -> Report {
    let tests = tests
        .iter()
        .map(|(name, code)| ("clang-vk", *name, *code, ""));
    report_of(&tests.collect::<Vec<_>>())
}

pub fn result(code: &str, output: &str) -> TestResult {
    report_of(&[("vk", "a.test", code, output)]).tests()[0].clone()
}

//! Logs in the shapes that lit, GitHub and `gh` write.

use std::io::{Cursor, Write};

use hlsl_triage::ci::{Job, Results};
use hlsl_triage::{Error, Report};
use zip::write::SimpleFileOptions;

pub const STARS: &str = "********************";
pub const LLVM_COMMIT: &str = "1111111111222222222233333333334444444444";
pub const OFFLOAD_COMMIT: &str = "aaaaaaaaaabbbbbbbbbbccccccccccdddddddddd";

pub const FAILURE: &str = "Exit Code: 1

Command Output (stdout):
--
# RUN: at line 9
dxc.exe -T cs_6_0 source.hlsl
# executed command: dxc.exe -T cs_6_0 source.hlsl
# .---command stderr------------
# | source.hlsl:3:1: error: no type named \u{2018}flaot\u{2019}
# `-----------------------------
# error: command failed with exit status: 1

--
";

pub const DEVICES: &str = r#"Devices:
- API: DirectX
  Description: Microsoft Basic Render Driver
  Driver: DirectX
  Driver Version: "10.0"
- API: DirectX
  Description: AMD Radeon RX 9070
  Driver: DirectX
  Driver Version: "32.0"
  Features:
    WaveOps: true
- API: Vulkan
  Description: AMD Radeon RX 9070
  Driver: AMD proprietary driver
  Driver Version: "Build: \"25.1\""
  Extensions:
  - ExtensionName: VK_KHR_maintenance4
- API: Vulkan
  Description: llvmpipe (LLVM 19.1.7, 256 bits)
  Driver: llvmpipe
  Driver Version: "Mesa 25.0"
"#;

/// What `lit -v` prints for `(name, code)`, where each `FAIL` has this output.
pub fn lit_with(suite: &str, tests: &[(&str, &str)], output: &str) -> String {
    let total = tests.len();
    let mut log = format!("-- Testing: {total} tests, 2 workers --\n");
    let mut failed = Vec::new();
    for (index, (name, code)) in tests.iter().enumerate() {
        let name = format!("OffloadTest-{suite} :: {name}");
        log += &format!("{code}: {name} ({} of {total})\n", index + 1);
        if *code == "FAIL" {
            log += &format!("{STARS} TEST '{name}' FAILED {STARS}\n{output}\n{STARS}\n");
            failed.push(format!("  {name}\n"));
        }
    }
    if !failed.is_empty() {
        log += &format!(
            "{STARS}\nFailed Tests ({}):\n{}\n",
            failed.len(),
            failed.concat()
        );
    }
    log += &format!("\nTesting Time: 1.25s\n\nTotal Discovered Tests: {total}\n");
    for (label, code) in [
        ("Passed", "PASS"),
        ("Expectedly Failed", "XFAIL"),
        ("Failed", "FAIL"),
    ] {
        let count = tests.iter().filter(|test| test.1 == code).count();
        if count > 0 {
            let share = 100.0 * count as f64 / total as f64;
            log += &format!("  {label:17}: {count} ({share:.2}%)\n");
        }
    }
    log
}

pub fn lit(suite: &str) -> String {
    let tests = [
        ("a.test", "PASS"),
        ("B/b.test", "FAIL"),
        ("c.test", "XFAIL"),
    ];
    lit_with(suite, &tests, FAILURE)
}

/// What DXC's lit prints with `-v --show-all`.
pub fn old_lit() -> String {
    let script = "Script:\n--\n/b/dxc a.hlsl | /b/FileCheck a.hlsl\n--\n";
    let stdout = "\nCommand Output (stdout):\n--\nFAIL: Clang :: false.hlsl (3 of 3)\n\n--\n";
    let stderr = "Command Output (stderr):\n--\na.hlsl:1:1: error: bad cast\n\n--\n";
    let failure = format!("{script}Exit Code: 1\n{stdout}{stderr}\n");
    format!(
        "-- Testing: 3 tests, 2 threads --\n\
         PASS: Clang :: a.hlsl (1 of 3)\n{script}Exit Code: 0\n{stdout}\n\
         UNSUPPORTED: Clang :: b.hlsl (2 of 3)\nTest is unsupported\n\
         FAIL: Clang :: c.hlsl (3 of 3)\n\
         {STARS} TEST 'Clang :: c.hlsl' FAILED {STARS}\n{failure}{STARS}\n{failure}\
         Testing Time: 0.31s\n{STARS}\nFailing Tests (1):\n    Clang :: c.hlsl\n\n  \
         Expected Passes    : 1\n  Unsupported Tests  : 1\n  Unexpected Failures: 1\n"
    )
}

/// The steps of a Windows job that runs the unit tests and then `tests`.
pub fn steps(job: &str, tests: &str) -> Vec<(&'static str, String)> {
    let checkout = |repository: &str, commit: &str| {
        format!(
            "##[group]Run actions/checkout@v6\nwith:\n  repository: {repository}\n##[endgroup]\n\
             Syncing repository: {repository}\n\
             [command]\"C:\\Program Files\\Git\\bin\\git.exe\" log -1 --format=%H\n{commit}\n"
        )
    };
    let run = |script: &str, printed: &str| {
        format!("##[group]Run {script}\n\x1b[36;1m{script}\x1b[0m\n##[endgroup]\n{printed}")
    };
    let unit = lit_with("Unit", &[("u.test", "PASS")], "");
    let set_up = format!("Current runner version: '2.330.0'\nComplete job name: {job}\n");
    vec![
        ("Set up job", set_up),
        ("Checkout LLVM", checkout("llvm/llvm-project", LLVM_COMMIT)),
        (
            "Checkout",
            checkout("fork/offload-test-suite", OFFLOAD_COMMIT),
        ),
        ("Dump GPU Info", run("api-query", DEVICES)),
        (
            "Run Tests",
            run("ninja", &format!("{unit}[0/1] Running\n{tests}")),
        ),
        ("Complete job", "Cleaning up orphan processes\n".into()),
    ]
}

pub fn stamped(text: &str) -> String {
    let stamp = |line| format!("2026-03-01T09:30:00.1234567Z {line}\n");
    format!("\u{feff}{}", text.lines().map(stamp).collect::<String>())
}

/// A job's log as it is downloaded.
pub fn job_log(job: &str, tests: &str) -> String {
    (steps(job, tests).iter().map(|(_, text)| stamped(text))).collect()
}

/// The same, as `gh run view --log` prints it.
pub fn gh_log(job: &str, tests: &str) -> String {
    let mut log = String::new();
    for (step, text) in steps(job, tests) {
        let text = stamped(&text).replace('\x1b', "^[");
        log.extend(text.lines().map(|line| format!("{job}\t{step}\t{line}\n")));
    }
    log
}

pub fn xunit() -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites time="1.25">
<testsuite name="OffloadTest-vk" tests="3" failures="1" skipped="1" time="0.50">
<testcase classname="OffloadTest-vk.OffloadTest-vk" name="a.test" time="0.25"/>
<testcase classname="OffloadTest-vk.B" name="b.test" time="0.25">
  <failure><![CDATA[{FAILURE}]]></failure>
</testcase>
<testcase classname="OffloadTest-vk.SM6_9" name="c.test" time="0.00">
  <skipped message="Missing required feature(s): Half, Int16 &amp;&amp; Int64"/>
</testcase>
</testsuite>
</testsuites>
"#
    )
}

pub fn zip_of(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(name.as_ref(), options).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn read(input: impl AsRef<[u8]>) -> Result<Results, Error> {
    Results::from_reader(input.as_ref())
}

#[track_caller]
pub fn job(input: impl AsRef<[u8]>) -> Job {
    read(input).unwrap().into_one(None).unwrap()
}

/// `CODE suite name` for each test.
pub fn statuses(report: &Report) -> Vec<String> {
    let tests = report.tests().iter();
    (tests.map(|it| format!("{} {} {}", it.status(), it.suite(), it.name()))).collect()
}

pub fn labels(results: &Results) -> Vec<&str> {
    results.jobs().iter().map(Job::label).collect()
}

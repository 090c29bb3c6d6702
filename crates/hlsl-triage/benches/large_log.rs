//! Reads GitHub Actions logs of 100 MB, beside a baseline that loads the file
//! and picks out its status lines, with no output and no checks. Each side runs
//! in a process of its own, so that its peak memory is its own.
//!
//! Then times the refusal of input that is past a limit.

#![allow(clippy::print_stdout, reason = "a benchmark prints its figures")]

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::process::Command;
use std::time::Instant;

use camino::Utf8Path;
use hlsl_triage::Error::{BadZip, LogPastLimit};
use hlsl_triage::RunState;
use hlsl_triage::ci::{Limit, Results};
use zip::write::SimpleFileOptions;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const STAMP: &str = "2026-03-01T09:30:00.1234567Z ";
const STARS: &str = "********************";

fn main() -> Result {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [side, file, failures] = &args[..] {
        return measure(side, file.as_str().into(), failures.parse()?);
    }
    let dir = tempfile::tempdir()?;
    let dir = hlsl_fs::canonicalize(dir.path())?;
    let (log, zip) = (dir.join("job.txt"), dir.join("logs.zip"));
    let run = |side: &str, file: &Utf8Path, failures: usize| -> Result {
        let mut child = Command::new(std::env::current_exe()?);
        let output = (child.args([side, file.as_str(), &failures.to_string()])).output()?;
        if !output.status.success() {
            return Err(format!("{side} failed: {output:?}").into());
        }
        Ok(io::stdout().write_all(&output.stdout)?)
    };
    for (margin, tests, fail_every) in [
        (STAMP, 235_000, 10),
        (
            &*format!("windows-amd / build\tRun HLSL Tests\t{STAMP}"),
            166_000,
            10,
        ),
        ("", 51_000, 1),
    ] {
        write_log(&log, margin, tests, fail_every)?;
        let (megabytes, failures) = (log.metadata()?.len() / 1_000_000, tests / fail_every);
        println!(
            "{megabytes} MB, {tests} tests, {failures} failures, {} bytes before each line \
             (target: 2 s, 200 MB)",
            margin.len()
        );
        write_zip(&zip, File::open(&log)?)?;
        run("hlsl-triage", &log, failures)?;
        run("from a zip", &zip, failures)?;
        run("baseline", &log, failures)?;
    }
    measure_refusals(&log)
}

fn measure(side: &str, file: &Utf8Path, expected: usize) -> Result {
    let start = Instant::now();
    let failures = if side == "baseline" {
        let text = std::fs::read_to_string(file)?;
        let results = text.lines().filter_map(|line| {
            let (code, name) = line.strip_suffix(')')?.split_once(": ")?;
            Some((name.rsplit_once(" (")?.0, code.rsplit(' ').next()?))
        });
        let results: HashMap<_, _> = results.collect();
        results.values().filter(|code| **code == "FAIL").count()
    } else {
        let job = Results::read(file)?.into_one(None)?;
        assert_eq!((job.state(), job.caveats()), (RunState::Complete, &[][..]));
        job.report().failures().count()
    };
    let seconds = start.elapsed().as_secs_f64();
    assert_eq!(failures, expected);
    let peak = peak_megabytes().map_or("unknown".into(), |peak| format!("{peak:.0} MB"));
    println!("  {side:<12} {seconds:.2} s, peak memory {peak}");
    Ok(())
}

fn measure_refusals(file: &Utf8Path) -> Result {
    println!("Refusing input that is past a limit (target: 2 s)");
    let refuse = |what: &str, limit: Limit| {
        let start = Instant::now();
        let refusal = Results::read(file).err();
        let seconds = start.elapsed().as_secs_f64();
        match refusal {
            Some(LogPastLimit { limit: hit, .. }) => assert_eq!(hit, limit),
            // The zip crate may be the first to see that a size is false.
            other => assert!(matches!(other, Some(BadZip { .. })), "{other:?}"),
        }
        println!("  {seconds:.2} s  {what}");
    };
    write_zip(file, io::repeat(b'x').take(1 << 30))?;
    refuse("a zip of 1 GiB", Limit::Bytes);
    let mut zip = std::fs::read(file)?;
    let entry = zip.windows(4).rposition(|it| it == b"PK\x01\x02");
    let size = entry.ok_or("the zip has no index")? + 24;
    zip[size..size + 4].copy_from_slice(&1000_u32.to_le_bytes());
    std::fs::write(file, zip)?;
    refuse("the same, stating 1,000 bytes", Limit::Bytes);
    write_zip(file, io::repeat(b'\n').take(500 << 20))?;
    refuse("a zip of 500 MiB of empty lines", Limit::Lines);
    write_log(file, "", Limit::Tests.most() + 1, usize::MAX)?;
    refuse("one test too many", Limit::Tests);
    write_log(file, "", 80_000, 1)?;
    refuse("too much output of failures", Limit::Kept);
    Ok(())
}

/// Linux only.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn write_zip(path: &Utf8Path, mut content: impl Read) -> Result {
    let mut zip = zip::ZipWriter::new(File::create(path)?);
    zip.start_file("0_job.txt", SimpleFileOptions::default())?;
    io::copy(&mut content, &mut zip)?;
    Ok(zip.finish().map(drop)?)
}

/// What `lit -v` prints on Windows, with `margin` before each line.
fn write_log(path: &Utf8Path, margin: &str, tests: usize, fail_every: usize) -> Result {
    let mut file = BufWriter::new(File::create(path)?);
    let mut print =
        |text: &str| (text.lines()).try_for_each(|line| write!(file, "{margin}{line}\r\n"));
    print(&format!("-- Testing: {tests} tests, 16 workers --"))?;
    let mut failed = Vec::new();
    for position in 0..tests {
        // lit runs tests by their last running time, not by name.
        let index = position * 7_919 % tests;
        let test = format!("Feature/Group{}/case-{index}.test", index % 97);
        let name = format!("OffloadTest-clang-d3d12 :: {test}");
        let fails = index.is_multiple_of(fail_every);
        let code = if fails { "FAIL" } else { "PASS" };
        print(&format!("{code}: {name} ({} of {tests})", position + 1))?;
        if fails {
            print(&format!(
                "{STARS} TEST '{name}' FAILED {STARS}\n{}\n{STARS}",
                output(&test)
            ))?;
            failed.push(format!("  {name}\n"));
        }
    }
    let (failures, list) = (failed.len(), failed.concat());
    print(&format!(
        "{STARS}\nFailed Tests ({failures}):\n{list}\n\nTesting Time: 9.00s\n\n\
         Total Discovered Tests: {tests}\n  Passed: {} (0.00%)\n  Failed: {failures} (0.00%)",
        tests - failures
    ))?;
    Ok(file.flush()?)
}

fn output(test: &str) -> String {
    let temp = format!(r"C:\runner\_work\build\test\clang-d3d12\{test}.tmp");
    let mut log = String::from("Exit Code: 1\n\nCommand Output (stdout):\n--\n");
    for program in ["split-file.exe", "clang-dxc.exe -T cs_6_5", "offloader.exe"] {
        let command = format!(r"C:\runner\_work\build\bin\{program} {temp}");
        log += &format!("# RUN: at line 60\n{command}\n# executed command: {command}\n");
    }
    log += "# .---command stderr---\n# | Test failed: Out\n# | Comparison Rule: BufferExact\n";
    log += &"# | Data: [ 1, 2, 3, 4, 5, 6, 7, 8 ]\n".repeat(18);
    log + "# `---\n# error: command failed with exit status: 1\n\n--\n"
}

//! Says which tests broke and which were fixed between two `lit -o` reports.
//! It needs no workspace.
//!
//! `cargo run --example diff-reports [BEFORE.json AFTER.json]`

use std::process::ExitCode;

use hd_examples::Result;
use hlsl_triage::{Diff, Report};

const BEFORE: &[u8] = br#"{"tests": [
  {"name": "OffloadTest-clang-vk :: Basic/add.test", "code": "PASS"},
  {"name": "OffloadTest-clang-vk :: Basic/multiply.test", "code": "FAIL"},
  {"name": "OffloadTest-vk :: Basic/add.test", "code": "PASS"}
]}"#;

const AFTER: &[u8] = br#"{"tests": [
  {"name": "OffloadTest-clang-vk :: Basic/add.test", "code": "FAIL"},
  {"name": "OffloadTest-clang-vk :: Basic/multiply.test", "code": "PASS"},
  {"name": "OffloadTest-vk :: Basic/add.test", "code": "PASS"}
]}"#;

fn diff(files: &[String]) -> Result {
    let (before, after) = match files {
        [] => (Report::parse(BEFORE)?, Report::parse(AFTER)?),
        [before, after] => (
            Report::read(before.as_ref())?,
            Report::read(after.as_ref())?,
        ),
        _ => return Err("give two reports, or none".into()),
    };
    let diff = Diff::between(&before, &after);
    for change in diff.regressed() {
        println!("regressed  {} :: {}", change.suite(), change.name());
    }
    for change in diff.fixed() {
        println!("fixed      {} :: {}", change.suite(), change.name());
    }
    println!("{} tests are in both reports", diff.in_both());
    Ok(())
}

fn main() -> ExitCode {
    hd_examples::finish(diff(&Vec::from_iter(std::env::args().skip(1))))
}

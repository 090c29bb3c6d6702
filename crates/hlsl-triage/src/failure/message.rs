//! The one line that best says why a program failed.

use super::stage::{Program, WRONG_RESULT};
use crate::transcript::Process;

pub(super) fn of_process(program: &Program, process: &Process, printed: &[&str]) -> String {
    let name = &program.name;
    let status = process.exit_status.unwrap_or_default();
    if process.timed_out {
        return format!("{name} timed out");
    }
    if program.negated && crash(printed).is_none() {
        return format!("{name} was expected to fail, and did not");
    }
    let stated = wrong_result(printed).or_else(|| first_error(printed));
    let explained = stated.or_else(|| crash(printed).map(|how| format!("{name} {how}")));
    explained.unwrap_or_else(
        || match (status.strip_prefix('-'), process.stderr.first()) {
            (Some(signal), _) => format!("{name} was killed by signal {signal}"),
            (None, Some(line)) => format!("{name}: {}", line.trim()),
            (None, None) => format!("{name} exited with status {status}"),
        },
    )
}

/// `offloader` names the result, which is particular to one test; the rule is
/// what failures have in common.
fn wrong_result(printed: &[&str]) -> Option<String> {
    let start = printed
        .iter()
        .position(|line| line.starts_with(WRONG_RESULT))?;
    let rule = printed.get(start + 1)?.strip_prefix("Comparison Rule: ")?;
    Some(format!("wrong result buffer ({rule})"))
}

pub(super) fn first_error(printed: &[&str]) -> Option<String> {
    let lines = printed.iter().filter(|line| !quotes_source(line));
    let mut errors = lines.filter_map(|line| error_in(line));
    errors
        .find(|error| !points_elsewhere(error))
        .map(Into::into)
}

fn error_in(line: &str) -> Option<&str> {
    let error = match line.split_once("error: ") {
        Some((_, error)) => error,
        None => &line[line.find("LLVM ERROR: ").or(line.find("Assertion "))?..],
    };
    // spirv-val gives the position after the word "error".
    let positioned = error
        .strip_prefix("line ")
        .and_then(|rest| rest.split_once(": "));
    Some(positioned.map_or(error, |(_, error)| error).trim())
}

/// Clang quotes source as `   12 | text`.
fn quotes_source(line: &str) -> bool {
    let margin = line.split_once(" | ").map(|(margin, _)| margin.trim());
    margin.is_some_and(|margin| margin.parse::<u32>().is_ok())
}

/// Clang's driver relays how its child ended, and DXC announces its
/// validator's errors. The cause is on another line.
fn points_elsewhere(error: &str) -> bool {
    error.contains(" command failed ")
        || error.starts_with("unable to execute command")
        || error == "validation errors"
}

/// How LLVM's stack dump places a crash.
pub(super) fn crash(printed: &[&str]) -> Option<String> {
    let is_dump =
        |line: &&str| line.starts_with("Stack dump") || line.starts_with("PLEASE submit a bug");
    let dump = &printed[printed.iter().position(is_dump)?..];
    let innermost_pass = dump.iter().rev().find_map(|line| {
        let (_, rest) = line.split_once("Running pass ")?;
        rest.split(['\'', '"']).nth(1)
    });
    let driver = dump.iter().find_map(|line| {
        let (_, rest) = line.split_once("/libvulkan_")?;
        rest.split(['+', ')']).next()
    });
    Some(match (driver, innermost_pass) {
        (Some(driver), _) => format!("crashed in libvulkan_{driver}"),
        (None, Some(pass)) => format!("crashed in pass '{pass}'"),
        (None, None) => "crashed".into(),
    })
}

pub(super) fn is_from_file_check(message: &str) -> bool {
    let phrases = [
        "string not found in input",
        "string found in input",
        "line after the previous match",
        "line as the previous match",
    ];
    phrases.iter().any(|phrase| message.contains(phrase))
}

//! The one line that best says why a program failed.

use super::stage::Program;
use super::{Mismatch, crash, layer};
use crate::transcript::Process;

pub(super) fn of_process(
    program: &Program,
    process: &Process,
    printed: &[&str],
    mismatch: Option<&Mismatch>,
) -> String {
    let name = &program.name;
    let status = process.exit_status.unwrap_or_default();
    if process.timed_out {
        return format!("{name} timed out");
    }
    if program.negated && !crash::has_crashed(printed) {
        return format!("{name} was expected to fail, and did not");
    }
    // The layer refuses a call, and what fails next only follows from that.
    let cause = (layer::complaint(&process.stderr))
        .or_else(|| layer::complaint(&process.stdout))
        .or_else(|| mismatch.map(Mismatch::to_string))
        .or_else(|| cause_in(printed, name))
        .map(|it| with_images(it, process.command_line));
    cause.unwrap_or_else(
        || match (status.strip_prefix('-'), process.stderr.first()) {
            (Some(signal), _) => format!("{name} was killed by signal {signal}"),
            (None, Some(line)) => format!("{name}: {}", line.trim()),
            (None, None) => format!("{name} exited with status {status}"),
        },
    )
}

/// `imgdiff` does not say which image it cannot read.
fn with_images(message: String, command_line: &str) -> String {
    let words = command_line.split(['/', '\\', ' ', '"', '\'']);
    let images = Vec::from_iter(words.filter(|it| it.ends_with(".png")));
    match message.starts_with("Failed reading PNG") && !images.is_empty() {
        true => format!("{message}: {} is missing or damaged", images.join(" or ")),
        false => message,
    }
}

/// The cause of a crash, or else the first error.
pub(super) fn cause_in(printed: &[&str], program: &str) -> Option<String> {
    (crash::last_words(printed))
        .or_else(|| Some(format!("{program} {}", crash::place(printed)?)))
        .or_else(|| first_error(printed))
}

pub(super) fn first_error(printed: &[&str]) -> Option<String> {
    let (index, error) = printed.iter().enumerate().find_map(|(index, line)| {
        let error = error_in(line).filter(|it| !quotes_source(line) && !points_elsewhere(it));
        Some((index, error?))
    })?;
    let next = printed.get(index + 1).copied().unwrap_or_default();
    let detail = match error {
        _ if is_from_file_check(error) => checked_pattern(printed[index], next),
        _ if error.ends_with(':') => without_verify_position(next),
        // LLVM's YAML reader only quotes the line.
        "unknown enumerated scalar" => next,
        _ => "",
    };
    Some(match detail.trim() {
        "" => error.into(),
        detail => format!("{}: {detail}", error.trim_end_matches(':')),
    })
}

fn error_in(line: &str) -> Option<&str> {
    let error = match line.split_once("error: ") {
        Some((_, error)) => error,
        // `imgdiff` ends its statistics so.
        None => line.strip_prefix("Error: ")?,
    };
    // spirv-val gives the position after the word "error".
    let positioned = error
        .strip_prefix("line ")
        .and_then(|rest| rest.split_once(": "));
    Some(positioned.map_or(error, |(_, error)| error).trim())
}

/// FileCheck quotes the directive's line, and gives the column of its pattern.
fn checked_pattern<'a>(error_line: &str, quoted: &'a str) -> &'a str {
    let position = error_line.split(": error: ").next().unwrap_or_default();
    let column = position.rsplit(':').next().and_then(|it| it.parse().ok());
    let start = column.and_then(|column: usize| column.checked_sub(1));
    start.and_then(|it| quoted.get(it..)).unwrap_or_default()
}

/// `-verify` lists what it did not expect as `  File a.hlsl Line 3: text`.
fn without_verify_position(line: &str) -> &str {
    let is_positioned = ["File ", "Line "].map(|it| line.trim_start().starts_with(it));
    let split = line
        .split_once(": ")
        .filter(|_| is_positioned.contains(&true));
    split.map_or(line, |(_, text)| text)
}

/// Clang quotes source as `   12 | text`.
pub(super) fn quotes_source(line: &str) -> bool {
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

pub(super) fn is_from_file_check(message: &str) -> bool {
    let phrases = [
        "string not found in input",
        "string found in input",
        "line after the previous match",
        "line as the previous match",
    ];
    phrases.iter().any(|phrase| message.contains(phrase))
}

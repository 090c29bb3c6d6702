//! How tests and runs are put, in text and in JSON, wherever they appear.

use std::collections::BTreeMap;

use hlsl_engine::RunReport;
use hlsl_triage::{Failure, Run, Status, TestResult, WrongElement};
use serde_json::{Value, json};

use crate::output::{BAD, BOLD, DIM, GOOD, columns, counted, width};

/// As `hd test` and `hd show` take it.
pub fn test_name(test: &TestResult) -> String {
    format!("{} {}", test.suite(), test.name())
}

pub fn tests(count: usize) -> String {
    counted(count, "test")
}

/// `215 passed, 3 failed`, the red ones first.
pub fn counts(counts: &BTreeMap<Status, usize>) -> String {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|(status, _)| (!status.is_failure(), **status == Status::XPass));
    let phrases = counts.iter().map(|(status, count)| {
        let (style, words) = match status {
            Status::Pass => (GOOD, "passed"),
            Status::FlakyPass => (GOOD, "passed on retry"),
            Status::XFail => (Default::default(), "failed as expected"),
            Status::XPass => (BAD, "passed unexpectedly"),
            Status::Fail => (BAD, "failed"),
            Status::Timeout => (BAD, "timed out"),
            Status::Unsupported => (Default::default(), "unsupported"),
            other if other.is_failure() => (BAD, other.as_str()),
            other => (Default::default(), other.as_str()),
        };
        format!("{style}{count} {words}{style:#}")
    });
    match phrases.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => "no tests".into(),
        phrases => phrases,
    }
}

/// lit's log of a test, then what shows its cause best. Each part ends with a blank line.
pub fn evidence(test: &TestResult, most_lines: usize) -> String {
    let lines = Vec::from_iter(test.output().trim_end().lines());
    let left_out = lines.len().saturating_sub(most_lines);
    let mut text = match (left_out, lines.split_at(lines.len().min(most_lines / 2))) {
        _ if lines.is_empty() => String::new(),
        (0, _) => lines.join("\n") + "\n\n",
        (_, (head, rest)) => {
            let (head, tail) = (head.join("\n"), rest[left_out..].join("\n"));
            format!("{head}\n{DIM}[{left_out} more lines, which `hd show` has]{DIM:#}\n{tail}\n\n")
        }
    };
    if let Some(it) = test.invalid_module() {
        let (validator, module) = (&it.validator, &it.module);
        text += &format!(
            "{BOLD}{validator} rejects {module}:{BOLD:#}\n{}\n\n",
            it.output
        );
    }
    let failure = test.failure();
    if let Some(it) = failure
        .as_ref()
        .and_then(Failure::mismatch)
        .filter(|it| it.differing > 0)
    {
        let header = [format!("  {}", it.format), "expected".into(), "got".into()];
        let row = |element: &WrongElement| {
            let name = format!("  {}[{}]", it.buffer, element.index);
            vec![name, element.expected.clone(), element.got.clone()]
        };
        let rows = [header.into()]
            .into_iter()
            .chain(it.elements.iter().map(row));
        text += &columns(&Vec::from_iter(rows));
        text += &match it.differing - it.elements.len() {
            0 => "\n".into(),
            more => format!("  {DIM}and {more} more{DIM:#}\n\n"),
        };
    }
    text
}

pub fn lacks_golden_images(test: &TestResult) -> bool {
    test.missing_features().contains(&"goldenimage")
}

/// Cuts a message to the rest of a terminal's line. Off a terminal it is whole.
pub fn fit(message: &str, indent: usize) -> String {
    let room = width().map_or(usize::MAX, |width| width.saturating_sub(indent).max(20));
    match message.chars().count() > room {
        true => message.chars().take(room - 1).chain(['…']).collect(),
        false => message.into(),
    }
}

pub fn started(run: &Run, format: &str) -> String {
    let time = jiff::Zoned::try_from(run.started());
    time.map_or_else(|_| "?".into(), |time| time.strftime(format).to_string())
}

pub fn test_json(test: &TestResult) -> Value {
    let mut json = json!({
        "suite": test.suite(),
        "name": test.name(),
        "status": test.status(),
        "elapsed": test.elapsed().map(|time| time.as_secs_f64()),
    });
    if let Some(failure) = test.failure() {
        json["stage"] = json!(failure.stage());
        json["message"] = json!(failure.message());
        if let Some(mismatch) = failure.mismatch() {
            json["mismatch"] = json!(mismatch);
        }
        if let Some(module) = test.invalid_module() {
            json["invalid_module"] = json!(module);
        }
    } else if lacks_golden_images(test) {
        json["reason"] = json!("there are no golden images");
    } else if !test.status().was_executed() {
        json["reason"] = json!(test.output().trim());
    }
    json
}

pub fn run_json(run: &Run) -> Value {
    json!({
        "id": run.id(),
        "state": run.state(),
        "started": jiff::Timestamp::try_from(run.started()).ok(),
        "elapsed": run.elapsed().map(|time| time.as_secs_f64()),
        "worktree": run.worktree(),
        "suites": run.suites().collect::<Vec<_>>(),
        "counts": run.counts(),
        "command": run.setup().command,
    })
}

pub fn label_json(shown: &RunReport) -> Value {
    let run = shown.run.as_ref();
    let is_known = run.is_some() || !shown.caveats().is_empty();
    json!({
        "label": shown.label,
        "run": run.map(Run::id),
        "state": is_known.then(|| shown.state()),
        "caveats": caveats_json(shown),
    })
}

pub fn caveats_json(shown: &RunReport) -> Value {
    shown.caveats().iter().map(ToString::to_string).collect()
}

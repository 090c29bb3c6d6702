//! A comparison, in text and in JSON.

use hlsl_triage::{Comparison, Row, TestResult};
use serde_json::{Value, json};

use super::wording::{self, test_json};
use crate::output::{BAD, BOLD, DIM, columns};

pub fn json(comparison: &Comparison, rows: &[&Row]) -> Value {
    let columns = comparison.columns().iter().map(|column| {
        json!({
            "label": column.label(),
            "suite": column.suite(),
            "compiler": column.compiler_version(),
            "device": column.device(),
        })
    });
    let rows = rows.iter().map(|row| {
        json!({
            "name": row.name(),
            "cells": row.cells().iter().map(|cell| cell.map(test_json)).collect::<Vec<_>>(),
            "disagrees": row.disagrees(),
            "suspect": row.suspect(),
        })
    });
    json!({ "columns": columns.collect::<Value>(), "rows": rows.collect::<Value>() })
}

pub fn text(comparison: &Comparison, rows: &[&Row]) -> String {
    let suites = comparison.columns().iter().map(|column| column.suite());
    let headings = ["TEST"].into_iter().chain(suites).chain(["LIKELY OWNER"]);
    let mut table = vec![headings.map(|it| format!("{BOLD}{it}{BOLD:#}")).collect()];
    // A label such as `lavapipe, run 3` takes a line for each part, to stay narrow.
    for part in 0..2 {
        let labels = comparison.columns().iter().map(|column| column.label());
        let parts = labels.map(|label| label.splitn(2, ", ").nth(part).unwrap_or_default());
        let line = Vec::from_iter([""].into_iter().chain(parts).map(String::from));
        table.extend(line.iter().any(|cell| !cell.is_empty()).then_some(line));
    }
    for row in rows {
        let mut line = vec![row.name().into()];
        for (cell, text) in row.cells().iter().zip(row.cell_texts()) {
            let style = match cell.map(TestResult::status) {
                Some(status) if status.is_failure() => BAD,
                Some(status) if status.was_executed() => Default::default(),
                _ => DIM,
            };
            line.push(format!("{style}{text}{style:#}"));
        }
        line.extend(row.suspect().map(ToString::to_string));
        table.push(line);
    }
    match rows {
        [] => tally(comparison),
        _ => columns(&table) + "\n" + &tally(comparison),
    }
}

fn tally(comparison: &Comparison) -> String {
    let (mut differing, mut failing, mut alone) = (0, 0, 0);
    for row in comparison.rows() {
        let statuses = || row.cells().iter().flatten().map(|test| test.status());
        if row.disagrees() {
            differing += 1;
        } else if statuses().filter(|status| status.was_executed()).count() < 2 {
            alone += 1;
        } else if statuses().any(|status| status.is_failure()) {
            failing += 1;
        }
    }
    let all = comparison.rows().len();
    let agreeing = all - differing - failing - alone;
    let all = wording::tests(all);
    let mut text = format!("{all}: {differing} disagree, {agreeing} agree");
    for (count, what) in [
        (failing, "red everywhere"),
        (alone, "executed once or not at all"),
    ] {
        if count > 0 {
            text += &format!(", {count} {what}");
        }
    }
    text
}

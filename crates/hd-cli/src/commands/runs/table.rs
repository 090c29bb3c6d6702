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
    let heading = |text: &str| format!("{BOLD}{text}{BOLD:#}");
    let suites = comparison
        .columns()
        .iter()
        .map(|column| heading(column.suite()));
    let mut table = vec![
        [heading("TEST")]
            .into_iter()
            .chain(suites)
            .chain([heading("LIKELY OWNER")])
            .collect(),
    ];
    // A label such as `lavapipe, run 3` takes a line for each part, to stay narrow.
    for part in 0..2 {
        let labels = comparison.columns().iter().map(|column| {
            column
                .label()
                .splitn(2, ", ")
                .nth(part)
                .unwrap_or_default()
                .to_string()
        });
        let line: Vec<_> = [String::new()].into_iter().chain(labels).collect();
        table.extend(line.iter().any(|cell| !cell.is_empty()).then_some(line));
    }
    for row in rows {
        let cells = row
            .cells()
            .iter()
            .zip(row.cell_texts())
            .map(|(cell, text)| {
                let style = match cell.map(TestResult::status) {
                    Some(status) if status.is_failure() => BAD,
                    Some(status) if status.was_executed() => Default::default(),
                    _ => DIM,
                };
                format!("{style}{text}{style:#}")
            });
        let suspect = row.suspect().map(ToString::to_string);
        table.push(
            [row.name().into()]
                .into_iter()
                .chain(cells)
                .chain(suspect)
                .collect(),
        );
    }
    let table = if rows.is_empty() {
        String::new()
    } else {
        columns(&table) + "\n"
    };
    table + &tally(comparison)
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
    let mut text = format!(
        "{}: {differing} disagree, {agreeing} agree",
        wording::tests(all)
    );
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

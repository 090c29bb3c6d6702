//! Recorded runs on the sample: the summary, `--failed`, `--baseline`, `hd runs`,
//! `hd show`, `hd diff` and `hd compare`.

mod against;
mod baseline;
mod compare;
mod ownership;
mod recording;
mod reports;

use serde_json::Value;

/// `suite name` of each entry in a JSON list.
fn names(list: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let entries = list.as_array().unwrap().iter();
    entries
        .map(|test| text(&test["suite"]) + " " + &text(&test["name"]))
        .collect()
}

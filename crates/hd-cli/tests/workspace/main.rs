//! The commands that change repositories. `hlsl-worktree` tests their git work
//! case by case; here are their flags, output and joins with other crates.

mod commands;
#[cfg(unix)]
mod kills;
mod layouts;
mod review;

use hd_testkit::{Sample, hd};
use serde_json::Value;

const NESTED: &str = "external/SPIRV-Headers";

fn unborn() -> Sample {
    let sample = Sample::builder().upstreams_only().build();
    sample.configure_urls();
    sample
}

fn field<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[key].as_str().unwrap()).collect()
}

/// What `hd ls --status` says of one worktree.
fn status(sample: &Sample, worktree: &camino::Utf8Path) -> Value {
    let ls = hd!(sample, worktree, "ls", "--status").json();
    let mut all = ls["worktrees"].as_array().unwrap().iter();
    all.find(|it| it["current"] == true).unwrap()["status"].clone()
}

fn listed(sample: &Sample) -> Vec<String> {
    let ls = hd!(sample, sample.root(), "ls").json();
    field(&ls["worktrees"], "name")
        .into_iter()
        .map(Into::into)
        .collect()
}

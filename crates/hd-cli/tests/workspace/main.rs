//! The commands that change repositories. `hlsl-worktree` tests their git work
//! case by case; here are their flags, output and joins with other crates.

mod commands;
#[cfg(unix)]
mod kills;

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

fn listed(sample: &Sample) -> Vec<String> {
    let ls = hd!(sample, sample.root(), "ls").json();
    field(&ls["worktrees"], "name")
        .into_iter()
        .map(Into::into)
        .collect()
}

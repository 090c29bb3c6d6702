//! From a red test to its cause: what a run prints, who is blamed, and `hd shader`,
//! `debug`, `exec` and `repro`.
#![cfg(unix)]

mod blame;
mod debug;
mod exec;
mod finding;
mod quiet;
mod repro;
mod shader;
mod summaries;

use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample};

/// A light sample that has SPIRV-Tools, and its offload checkout.
fn with_spirv_tools() -> (Sample, Utf8PathBuf) {
    let sample = Sample::new();
    sample.add_spirv_tools();
    let offload = sample.checkout(Repo::Offload);
    (sample, offload)
}

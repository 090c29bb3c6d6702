//! A bisection that the release left unfinished goes on where it stopped.
//!
//! Its `question` must be matched to the letter. So each kind of check is here,
//! and both ways to hold the other repositories still: copied and borrowed.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample, write};

use crate::recording::{self, DXC, GOLDEN, LLVM, OFFLOAD, ROOT, hd};
use crate::stored::{Stored, digest, use_fixed_templates};

/// A sample in which the last but one commit of `repo` is `fault`.
fn broken(repo: Repo, fault: impl Fn(&Sample, &Utf8PathBuf)) -> Sample {
    let sample = Sample::new();
    use_fixed_templates(&sample);
    let checkout = sample.checkout(repo);
    fault(&sample, &checkout);
    sample.commit_all(&checkout, "Break it");
    sample.commit(&checkout, "NEWS", "later");
    sample
}

fn regressed(repo: Repo) -> Sample {
    broken(repo, |sample, checkout| sample.plant_regression(checkout))
}

/// Resumes the fixture `name`, which has tried both ends, in `dir`.
fn resumes(sample: &Sample, name: &str, dir: &str, line: &str) {
    let stored = progress_for(sample, name);
    if recording::is_on() {
        let mut running = hd(sample, dir, line).spawn();
        running.wait_for_stderr("step 3,");
        running.signal("TERM");
        running.wait().exits(143);
        let scratches = sample.root().join(".hlsl-dev/bisect").read_dir_utf8();
        let scratch = scratches.unwrap().next().unwrap().unwrap();
        stored.record(&[scratch.path().join("progress.json").as_str()]);
        hd(sample, ROOT, "bisect --reset").ok();
    }
    stored.restore();

    let output = hd(sample, dir, &format!("--json {line}")).ok();
    let output = output.says("resuming after step 2").never_says("step 2,");
    let culprit = sample.git(sample.root().join(dir), ["rev-parse", "HEAD~1"]);
    assert_eq!(output.json()["first_bad"], culprit);
    assert_eq!(output.json()["trials"].as_array().unwrap().len(), 3);
}

/// Works out the ids in a question the way that the release did.
fn progress_for<'a>(sample: &'a Sample, name: &str) -> Stored<'a> {
    let root = sample.root();
    let mut stored = Stored::new(sample, name);
    for dir in [LLVM, DXC, OFFLOAD, GOLDEN] {
        let commits = sample.git(root.join(dir), ["rev-list", "-3", "HEAD"]);
        for (back, commit) in commits.lines().enumerate() {
            stored = stored.with(&format!("{dir}~{back}"), commit);
        }
        let mut snapshot = commits.lines().next().unwrap().to_owned();
        if let Ok(text) = std::fs::read_to_string(root.join(dir).join("notes")) {
            snapshot += &format!("notes\0Some({})\0{text}", text.len());
        }
        stored = stored.with(&format!("{dir} snapshot"), &digest(&snapshot));
    }
    let products = [
        ("distribution", "llvm-project/build-dist/install", ""),
        ("dxc", "DirectXShaderCompiler/build", "dx"),
    ];
    for (name, prefix, in_name) in products {
        let dirs = ["bin", "lib"].map(|dir| root.join(prefix).join(dir));
        let entries = dirs.iter().flat_map(|dir| dir.read_dir_utf8()).flatten();
        let look: BTreeMap<_, _> = entries
            .map(Result::unwrap)
            .filter(|entry| entry.file_name().contains(in_name) && entry.path().is_file())
            .map(|entry| {
                let file = entry.path().metadata().unwrap();
                (entry.into_path(), (file.len(), file.modified().ok()))
            })
            .collect();
        if !look.is_empty() {
            stored = stored.with(&format!("{name} files"), &format!("{look:?}"));
        }
    }
    stored
}

#[test]
fn a_suite_on_copies_of_the_other_repositories() {
    let sample = regressed(Repo::Offload);
    write(sample.checkout(Repo::Llvm).join("notes"), "not committed");
    let line = "bisect offload --good HEAD~2 -- test clang-vk multiply --lit-args -v";
    resumes(&sample, "bisect-suite", OFFLOAD, line);
}

#[test]
fn offload_paths_on_a_borrowed_distribution_and_dxc() {
    let sample = regressed(Repo::Offload);
    hd(&sample, LLVM, "dist").ok();
    hd(&sample, DXC, "build dxc dxv").ok();
    let line = "bisect offload --good HEAD~2 -- lit test/Basic/multiply.test";
    resumes(&sample, "bisect-offload-paths", OFFLOAD, line);
}

#[test]
fn the_tests_of_llvm() {
    let line = "bisect llvm --good HEAD~2 -- lit clang/test/CodeGenHLSL";
    resumes(&regressed(Repo::Llvm), "bisect-own-paths", LLVM, line);
}

#[test]
fn a_build() {
    let sample = broken(Repo::Dxc, |sample, dxc| sample.set_buildable(dxc, false));
    let line = "bisect dxc --good HEAD~2 -- build dxc";
    resumes(&sample, "bisect-build", DXC, line);
}

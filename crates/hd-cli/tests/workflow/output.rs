//! What scripts rely on: the JSON documents, the streams and `--dry-run`.

use hd_testkit::{Repo, Sample, Snapshot, hd, read};
use serde_json::{Value, json};

use crate::reading::{ONE_TEST, listed};

#[test]
fn ls_follows_a_tree_through_its_states() {
    let sample = Sample::new();
    let llvm = sample.add_worktree(Repo::Llvm, "users/me/fix");
    let entry = |path: &_| listed(&hd!(sample, llvm, "ls").json(), path);
    let keys = ["kind", "name", "branch", "state"];
    let expected = json!([
        "llvm",
        "llvm-project.users-me-fix",
        "users/me/fix",
        "unconfigured"
    ]);
    assert_eq!(json!(keys.map(|key| entry(&llvm)[key].clone())), expected);
    assert_eq!(
        entry(&sample.checkout(Repo::Golden)).get("state"),
        Some(&Value::Null)
    );

    hd!(sample, llvm, "configure").ok();
    assert_eq!(entry(&llvm)["state"], "configured");
    hd!(sample, llvm, "build").ok();
    assert_eq!(entry(&llvm)["state"], "built");
    sample.set_buildable(&llvm, false);
    hd!(sample, llvm, "build").exits(1);
    assert_eq!(entry(&llvm)["state"], "configured");
    sample.git(&llvm, ["switch", "--detach"]);
    assert_eq!(entry(&llvm).get("branch"), Some(&Value::Null));
    assert_eq!(
        hd!(sample, llvm, "info").json()["worktree"]["state"],
        "configured"
    );
}

/// Each of these changes something when run in LLVM's checkout, in this order.
const CHANGES: [&[&str]; 11] = [
    &["link", "--build-type", "Debug"],
    &["unlink"],
    &["configure", "--golden", "main"],
    &["build", "--dxc", "b"],
    &["dist"],
    &[
        "test",
        "clang-vk",
        "Basic/add.test",
        "--in",
        "offload-test-suite",
    ],
    &["test"],
    &["lit", "clang/test"],
    &["build", "--fresh", "FileCheck"],
    &["clean"],
    &["clean", "--dist"],
];

#[test]
fn every_command_has_a_dry_run_that_writes_nothing_and_a_json_document() {
    let sample = Sample::new();
    sample.add_worktree(Repo::Dxc, "b");
    for arguments in CHANGES {
        let command = || hd!(sample, sample.checkout(Repo::Llvm)).args(arguments);
        let before = Snapshot::of(sample.dir());
        assert!(!command().arg("--dry-run").ok().stdout.is_empty());
        let plan = command().arg("--dry-run").json();
        assert_eq!(before.changes(), [""; 0], "{arguments:?}");
        let steps = plan["steps"].as_array().unwrap();
        assert!(!steps.is_empty(), "{arguments:?}");
        for step in steps {
            assert!(
                step["reason"].as_str().is_some_and(|text| !text.is_empty()),
                "{plan:#}"
            );
            let cwd = step["cwd"].as_str().map(camino::Utf8Path::new);
            let is_absolute = cwd.is_some_and(|it| it.is_absolute());
            assert_eq!(step["argv"].is_array(), is_absolute, "{plan:#}");
        }
        assert_eq!(plan["version"], 1);
        assert_eq!(command().json()["version"], 1);
    }
}

#[test]
fn a_refusal_or_a_failed_build_is_one_json_document_too() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    sample.set_buildable(&llvm, false);
    for (argument, status) in [("--in=absent", 2), ("--absent", 2), ("clang", 1)] {
        let document = hd!(sample, llvm, "build", "--json", argument)
            .exits(status)
            .json();
        assert_eq!(document["version"], 1);
        for key in ["kind", "message"] {
            assert!(document["error"][key].is_string(), "{document:#}");
        }
    }
    assert_eq!(
        hd!(sample, llvm, "build", "--in=absent").exits(2).stdout,
        ""
    );
}

#[test]
fn text_for_a_pipe_has_no_colour_and_listings_fit_80_columns() {
    let sample = Sample::new();
    let offload = sample.add_worktree(Repo::Offload, "texture-store");
    sample.add_worktree(Repo::Llvm, "users/me/fix");
    let test = hd!(sample, offload)
        .args(ONE_TEST)
        .args(["--llvm", "users/me/fix"])
        .ok();
    assert!(!test.to_string().contains('\x1b'), "{test}");
    for command in ["ls", "info", "--help"] {
        let output = hd!(sample, offload, command).ok();
        let fits = |line: &str| line.chars().count() <= 80 && !line.contains('\x1b');
        // Prose is wrapped only on a terminal.
        let mut rows = output
            .stdout
            .lines()
            .filter(|line| !line.starts_with("note:"));
        assert!(rows.all(fits), "{output}");
    }
}

#[test]
fn ls_and_info_start_no_process_and_write_nothing() {
    let sample = Sample::new();
    let [_, _, offload, _] = Repo::ALL.map(|repo| sample.add_worktree(repo, "topic"));
    let trace = sample.dir().join("trace");
    let check = || {
        let before = Snapshot::of(sample.root());
        for command in ["ls", "info"] {
            let strace = sample
                .run("strace", &offload)
                .args(["-f", "-e", "trace=execve", "-o"]);
            strace
                .args([trace.as_str(), env!("CARGO_BIN_EXE_hd"), command])
                .ok();
            let trace = read(&trace);
            assert_eq!(trace.matches("execve(").count(), 1, "{trace}");
        }
        before.assert_unchanged();
    };
    check();
    hd!(sample, offload, "build", "--dxc", "topic").ok();
    check();
}

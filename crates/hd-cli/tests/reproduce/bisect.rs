//! What `hd bisect` finds, and what it refuses.

use hd_testkit::{Outcome, Repo, Sample, Snapshot, hd, read, write};
use serde_json::{Value, json};

use crate::history::{Untouched, grow};

const TEST: &str = "Basic/multiply.test";

fn verdict_of<'a>(result: &'a Value, commit: &str) -> &'a Value {
    let mut trials = result["trials"].as_array().unwrap().iter();
    &trials
        .find(|trial| trial["commit"] == commit)
        .expect("it was tried")["verdict"]
}

/// The regression is commit 29 of 60. The search lands on 30, which does not build.
fn finds_the_regression_in(repo: Repo, suite: &str) {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let ids = grow(&sample, repo, 60, |n, upstream| match n {
        29 => sample.plant_regression(upstream),
        30 | 31 => sample.set_buildable(upstream, n == 31),
        _ => {}
    });
    hd!(
        sample,
        offload,
        "test",
        suite,
        TEST,
        "--dxc",
        "DirectXShaderCompiler"
    )
    .exits(1);
    write(sample.checkout(repo).join("notes.txt"), "mine");
    let untouched = Untouched::of(&sample);

    let run = hd!(
        sample,
        offload,
        "bisect",
        repo.name(),
        "--json",
        "--good",
        ids[0],
        "--",
        "test",
        suite,
        TEST
    );
    let output = run
        .ok()
        .says("step 3, about 5 left")
        .says("deepen")
        .says("as it is");
    let result = output.json();
    assert_eq!(result["first_bad"], ids[29]);
    assert_eq!(verdict_of(&result, &ids[30]), "skipped");
    assert_eq!(result["tests"], json!([{ "suite": suite, "name": TEST }]));
    untouched.check();
}

#[test]
fn finds_a_regression_in_llvm() {
    finds_the_regression_in(Repo::Llvm, "clang-vk");
}

#[test]
fn finds_a_regression_in_dxc() {
    finds_the_regression_in(Repo::Dxc, "vk");
}

#[test]
fn finds_a_regression_in_the_offload_suite() {
    finds_the_regression_in(Repo::Offload, "clang-vk");
}

#[test]
fn a_build_is_judged_under_a_profile_and_by_each_commits_own_defaults() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let plain = read(dxc.join("CMakeLists.txt"));
    let ids = grow(&sample, Repo::Dxc, 4, |n, upstream| {
        let default = if n < 3 { "ON" } else { "OFF" };
        let rule = "if(BUILD_SHARED_LIBS AND NOT EXPORTS)\nmessage(FATAL_ERROR nothing)\nendif()";
        write(
            upstream.join("CMakeLists.txt"),
            format!("{plain}\noption(EXPORTS \"\" {default})\n{rule}\n"),
        );
    });
    let untouched = Untouched::of(&sample);
    let bisect = || {
        hd!(
            sample,
            sample.checkout(Repo::Offload),
            "bisect",
            "dxc",
            "--good",
            "HEAD~3"
        )
    };
    let found = bisect()
        .args(["--profile", "shared-libs", "--", "build", "dxc"])
        .ok();
    assert!(
        found
            .stdout
            .contains(&format!("  {}\n    Make change 3", ids[3])),
        "{}",
        found.stdout
    );
    bisect()
        .args(["--", "build", "dxc"])
        .exits(2)
        .says("the bad end")
        .says("passes the check");
    bisect()
        .args(["--", "build", "dcx"])
        .exits(2)
        .says("no such target");
    untouched.check();
}

#[test]
fn skips_that_leave_several_candidates_are_no_success() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let test = "clang/test/CodeGenHLSL/multiply.hlsl";
    let text = read(llvm.join(test));
    let ids = grow(&sample, Repo::Llvm, 3, |n, upstream| match n {
        1 => std::fs::remove_file(upstream.join(test)).unwrap(),
        2 => write(upstream.join(test), format!("// UNSUPPORTED: true\n{text}")),
        _ => {
            write(upstream.join(test), &text);
            sample.plant_regression(upstream);
        }
    });
    let inside = llvm.join("clang/test");
    let run = hd!(
        sample,
        inside,
        "bisect",
        "llvm",
        "--json",
        "--good",
        ids[0][..10],
        "--",
        "lit",
        "CodeGenHLSL/multiply.hlsl"
    );
    let result = run
        .exits(1)
        .says("does not exist")
        .says("no test was executed")
        .json();
    assert_eq!(
        (&result["first_bad"], &result["candidates"]),
        (&Value::Null, &json!(ids[1..]))
    );
}

#[test]
fn an_uncommitted_test_decides_and_an_older_failure_does_not() {
    let sample = Sample::new();
    let (llvm, offload) = (sample.checkout(Repo::Llvm), sample.checkout(Repo::Offload));
    let ids = grow(&sample, Repo::Llvm, 3, |n, upstream| {
        if n == 2 {
            sample.plant_regression(upstream);
        }
    });
    write(
        offload.join("test/Bugs/new.test"),
        read(offload.join("test").join(TEST)),
    );
    sample.add_test(&offload, "Bugs/old.test", Outcome::FailsToCompare);
    let untouched = Untouched::of(&sample);
    let bisect = || {
        hd!(
            sample, llvm, "bisect", "llvm", "--json", "--good", ids[0], "--", "test", "clang-vk"
        )
    };

    let result = bisect()
        .arg(offload.join("test/Bugs"))
        .ok()
        .says("uncommitted")
        .json();
    assert_eq!(result["first_bad"], ids[2]);
    assert_eq!(
        result["tests"],
        json!([{ "suite": "clang-vk", "name": "Bugs/new.test" }])
    );
    bisect()
        .arg("Bugs/old.test")
        .exits(2)
        .says("the good end")
        .says("Bugs/old.test fails");
    bisect()
        .arg("Bugs/nwe.test")
        .exits(2)
        .says("did you mean `Bugs/new.test`");
    untouched.check();
}

#[test]
fn a_dry_run_or_a_refusal_writes_nothing() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let before = Snapshot::of(sample.root());
    let bisect = |words: &str| hd!(sample, offload, "bisect").args(words.split(' '));
    let steps = bisect("llvm --good HEAD~3 --dry-run --json -- test clang-vk")
        .ok()
        .json();
    assert!(
        steps["steps"][0]["reason"]
            .as_str()
            .unwrap()
            .starts_with("deepen llvm-project")
    );
    bisect("llvm --good HEAD~1 --dry-run -- test")
        .ok()
        .says("try the bad end");
    for (words, message) in [
        ("lvm --good HEAD~1 -- test", "did you mean `llvm`"),
        (
            "llvm --good HEAD --bad HEAD~1 -- test",
            "does not come after",
        ),
        ("llvm --good HEAD~1 -- ninja", "`build [TARGET"),
        ("llvm --good HEAD~1 -- test vk --dxc b", "goes before `--`"),
        (
            "llvm --good HEAD~1 --profile asna -- build",
            "did you mean `asan`",
        ),
        ("llvm --good HEAD~1 --llvm system -- test", "no history"),
        ("llvm --good HEAD~1", "CHECK"),
    ] {
        bisect(words).exits(2).says(message);
    }
    before.assert_unchanged();
    bisect("llvm --good mian -- test")
        .exits(2)
        .says("`mian` names no commit");
    bisect("llvm --good HEAD~1 --dist-prefix /opt/llvm -- test")
        .exits(2)
        .says("the same LLVM");
    bisect("offload --good HEAD~1 --no-auto -- test")
        .exits(2)
        .says("--no-auto forbids");
}

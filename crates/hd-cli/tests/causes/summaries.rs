//! What people read after a run, and how long that is.

use hd_testkit::{Outcome, Output, Repo, Sample, hd, read, write};

const FAILURES: [Outcome; 5] = [
    Outcome::FailsToCompile,
    Outcome::FailsToValidate,
    Outcome::FailsToRun,
    Outcome::FailsToCompare,
    Outcome::PassesUnexpectedly,
];

/// Both streams, less what differs from one run or machine to the next.
fn screen(sample: &Sample, output: &Output) -> String {
    let text =
        format!("{}{}", output.stderr, output.stdout).replace(sample.root().as_str(), "<root>");
    let is_timed = |line: &str| {
        line.starts_with("==> build ") || line.starts_with("    ") && line.contains(" after ")
    };
    let lines = text.lines().filter(|line| !is_timed(line));
    let line = |line: &str| match line.starts_with("log: ") {
        true => "log: <log>\n".to_owned(),
        false => format!("{line}\n"),
    };
    lines.map(line).collect()
}

#[test]
fn a_hundred_failures_fit_two_screens_and_a_clean_verdict_one() {
    let (sample, offload) = crate::with_spirv_tools();
    let test = || hd!(sample, offload, "test", "clang-vk");
    test().args(["--save", "green"]).ok();
    for number in 0..100 {
        let name = format!("Bugs/{number}.test");
        sample.add_test(&offload, &name, FAILURES[number % FAILURES.len()]);
        let (file, cause) = (
            offload.join("test").join(name),
            format!("Missing{}", number % 7),
        );
        write(&file, read(&file).replace("Missing", &cause));
    }
    let red = screen(
        &sample,
        &test()
            .args(["--baseline", "green", "--save", "red"])
            .exits(1),
    );
    assert!(red.lines().count() <= 60, "{red}");
    insta::assert_snapshot!("hundred_new_failures", red);

    for number in 0..50 {
        sample.add_test(&offload, &format!("Bugs/{number}.test"), Outcome::Passes);
    }
    let clean = screen(&sample, &test().args(["--baseline", "red"]).ok());
    assert!(clean.lines().count() <= 25, "{clean}");
    insta::assert_snapshot!("clean_verdict", clean);
}

#[test]
fn one_regression_is_shown_whole() {
    let (sample, offload) = crate::with_spirv_tools();
    let test = || hd!(sample, offload, "test", "clang-vk", "Basic");
    test().args(["--save", "before"]).ok();
    let file = offload.join("test/Basic/add.test");
    write(
        &file,
        read(&file).replace("[ 4, 5, 6, 7 ]", "[ 4, 0, 6, -7 ]"),
    );
    let shown = test().args(["--baseline", "before"]).exits(1);
    insta::assert_snapshot!("one_regression", screen(&sample, &shown));
}

#[test]
fn a_test_that_was_not_selected_is_not_removed() {
    let sample = Sample::new();
    let (offload, llvm) = (sample.checkout(Repo::Offload), sample.checkout(Repo::Llvm));
    let removed = |dir, words: &[&str]| {
        let document = hd!(sample, dir)
            .args(words)
            .args(["--baseline", "all"])
            .json();
        let tests = document["changes"]["removed"].as_array().unwrap().iter();
        Vec::from_iter(tests.map(|it| it["name"].as_str().unwrap().to_owned()))
    };
    hd!(sample, offload, "test", "--save", "all").ok();
    fs_err::remove_file(offload.join("test/Basic/multiply.test")).unwrap();
    assert_eq!(
        removed(&offload, &["test", "clang-vk", "Basic"]),
        ["Basic/multiply.test"]
    );
    assert_eq!(
        removed(&offload, &["test", "clang-vk", "subtract"]),
        [""; 0]
    );
    assert_eq!(
        removed(
            &offload,
            &["test", "clang-vk", "--lit-args", "--filter=add"]
        ),
        [""; 0]
    );

    hd!(
        sample,
        llvm,
        "lit",
        "clang/test",
        "llvm/test/FileCheck",
        "--save",
        "all"
    )
    .ok();
    assert_eq!(
        removed(&llvm, &["lit", "clang/test/CodeGenHLSL/add.hlsl"]),
        [""; 0]
    );
    fs_err::remove_file(llvm.join("clang/test/CodeGenHLSL/add.hlsl")).unwrap();
    assert_eq!(
        removed(&llvm, &["lit", "clang/test"]),
        ["CodeGenHLSL/add.hlsl"]
    );
}

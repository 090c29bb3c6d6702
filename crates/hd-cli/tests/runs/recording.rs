use hd_testkit::{Outcome, Point, Repo, Sample, Snapshot, hd, write};
use serde_json::json;

use crate::names;

#[test]
fn a_run_records_how_it_was_made_and_where_each_test_failed() {
    let sample = Sample::builder().named("my é").build();
    let (offload, llvm) = (sample.checkout(Repo::Offload), sample.checkout(Repo::Llvm));
    sample.set_label(&llvm, "edited");
    for (name, outcome) in [
        ("Bugs/compare.test", Outcome::FailsToCompare),
        ("Bugs/compile.test", Outcome::FailsToCompile),
        ("Bugs/run.test", Outcome::FailsToRun),
        ("Bugs/validate.test", Outcome::FailsToValidate),
        ("Bugs/xpass.test", Outcome::PassesUnexpectedly),
    ] {
        sample.add_test(&offload, name, outcome);
    }
    hd!(
        sample,
        offload,
        "test",
        "clang-vk",
        "--lit-args=--time-tests"
    )
    .env("OFFLOADTEST_GPU_NAME", ".")
    .env("GITHUB_TOKEN", "hush-hush")
    .exits(1)
    .says("Failed at compile (1)")
    .says("Passed unexpectedly (1) clang-vk Bugs/xpass.test")
    .says("Run 1: 4 failed, 1 passed unexpectedly, 4 passed");

    let shown = hd!(sample, offload, "show").json();
    for test in shown["tests"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|test| test["status"] == "FAIL")
    {
        assert_eq!(
            test["name"],
            format!("Bugs/{}.test", test["stage"].as_str().unwrap())
        );
    }
    let setup = &shown["setup"];
    let changed = sample.main_source(&llvm);
    assert_eq!(setup["checkouts"]["llvm"]["path"], llvm.as_str());
    assert_eq!(
        setup["checkouts"]["llvm"]["commit"],
        sample.git(&llvm, ["rev-parse", "HEAD"])
    );
    assert!(
        setup["checkouts"]["llvm"]["changes"][changed.strip_prefix(&llvm).unwrap().as_str()]
            .is_string()
    );
    assert_eq!(setup["checkouts"]["offload"]["changes"], json!({}));
    assert!(
        setup["compilers"]["clang"]["version"]
            .as_str()
            .unwrap()
            .contains("edited")
    );
    assert!(
        setup["cmake_args"]
            .as_array()
            .unwrap()
            .contains(&json!("-DCMAKE_BUILD_TYPE=RelWithDebInfo"))
    );
    assert_eq!(setup["lit_args"], json!(["--time-tests"]));
    assert_eq!(setup["driver"], "lavapipe");
    assert!(setup["device"].as_str().unwrap().contains("llvmpipe"));
    assert_eq!(setup["environment"]["OFFLOADTEST_GPU_NAME"], ".");
    sample
        .run("grep", sample.root())
        .args(["-r", "hush-hush", ".hlsl-dev"])
        .exits(1);

    let page = hd!(sample, offload, "show", "compare.test").ok().stdout;
    let (_, script) = page.split_once("# To run it again:").unwrap();
    sample
        .run("sh", sample.home())
        .stdin(script)
        .exits(1)
        .says("Test failed");
    hd!(sample, offload, "show", "1", "Bugs/comp")
        .exits(2)
        .says("fits 2 tests");
    hd!(sample, offload, "show", "1", "compiel.test")
        .exits(2)
        .says("`compile.test`");
}

#[test]
fn failed_runs_what_is_still_red_and_is_never_green_on_nothing() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    hd!(sample, offload, "test", "--failed")
        .exits(2)
        .says("no run of offload-test-suite");
    for name in ["Bugs/a.test", "Bugs/b+.test", "Bugs/gone.test"] {
        sample.add_test(&offload, name, Outcome::FailsToCompare);
    }
    hd!(sample, offload, "test", "clang-vk").exits(1);
    hd!(sample, offload, "test", "Basic", "--failed")
        .exits(2)
        .says("no selector");

    sample.add_test(&offload, "Bugs/a.test", Outcome::Passes);
    std::fs::remove_file(offload.join("test/Bugs/gone.test")).unwrap();
    hd!(sample, offload, "test", "clang-vk", "Bugs/a.test")
        .ok()
        .says("Since run 1: 0 regressed, 1 fixed");
    let again = hd!(sample, offload, "test", "--failed", "--json")
        .exits(1)
        .says("whose file is gone");
    assert_eq!(names(&again.json()["tests"]), ["clang-vk Bugs/b+.test"]);
    assert_eq!(again.json()["run"], 3);

    sample.add_test(&offload, "Bugs/b+.test", Outcome::Passes);
    hd!(sample, offload, "test", "clang-vk", "--failed").ok();
    hd!(sample, offload, "test", "--failed")
        .exits(1)
        .says("no recorded failure");

    sample.hook(Point::Test, "exit 1");
    write(offload.join("unittests/Image.test"), "# RUN: false\n");
    hd!(sample, offload, "test", "unit").exits(1);
    let unit = hd!(sample, offload, "test", "--failed", "--json")
        .exits(1)
        .json();
    assert_eq!(names(&unit["tests"]), ["unit Image.test"]);
}

#[test]
fn a_stopped_run_is_marked_and_never_judged_clean() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    hd!(sample, offload, "test", "clang-vk", "--save", "base").ok();
    for (id, signal) in [("2", "INT"), ("3", "KILL")] {
        let gate = sample.gate(Point::Test);
        let mut test = hd!(
            sample,
            offload,
            "test",
            "clang-vk",
            "--baseline",
            "base",
            "--save",
            "base"
        )
        .spawn();
        gate.wait_under(&mut test);
        hd_testkit::wait_until("the run is listed", || {
            hd!(sample, offload, "runs").json()["runs"][0]["state"] == "running"
        });
        test.signal(signal);
        assert!(!test.wait().status.success());
        gate.open();
        assert_eq!(
            hd!(sample, offload, "show", id).json()["state"],
            "interrupted"
        );
        hd!(sample, offload, "diff", "base", id)
            .exits(1)
            .says("was interrupted");
    }
    assert_eq!(hd!(sample, offload, "show", "base").json()["run"], 1);
    hd!(sample, offload, "test", "clang-vk", "Feature/wave.test").exits(1);
    hd!(sample, offload, "test", "clang-vk", "--baseline", "4")
        .exits(2)
        .says("no baseline");
    hd!(sample, offload, "test", "clang-vk", "--baseline", "base").ok();
}

#[test]
fn old_runs_go_and_a_damaged_one_hides_no_other() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let add = || hd!(sample, offload, "test", "clang-vk", "Basic/add.test");
    let runs = sample.root().join(".hlsl-dev/runs");
    add().ok();
    let before = Snapshot::of(sample.root());
    hd!(sample, offload, "runs", "--save", "kept", "--dry-run").ok();
    add().args(["--save", "kept", "--dry-run"]).ok();
    add()
        .args(["--save", "12"])
        .exits(2)
        .says("cannot name a run");
    before.assert_unchanged();

    hd!(sample, offload, "runs", "--save", "kept").ok();
    (2..=60).for_each(|id| hd_testkit::copy_tree(runs.join("1"), runs.join(id.to_string())));
    write(runs.join("60/run.json"), "{\"version\": 1, \"star");
    add().ok().says("Run 61");
    let listed = hd!(sample, sample.root(), "runs", "--json")
        .ok()
        .says("60/run.json is damaged")
        .json();
    let ids: Vec<_> = listed["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| run["id"].as_u64().unwrap())
        .collect();
    assert_eq!(
        ids,
        [61].into_iter()
            .chain((12..60).rev())
            .chain([1])
            .collect::<Vec<_>>()
    );
    hd!(sample, offload, "show", "60")
        .exits(2)
        .says("is damaged");
    hd!(sample, offload, "show", "2")
        .exits(2)
        .says("there is no run 2");

    hd!(sample, offload, "runs", "--forget", "kep")
        .exits(2)
        .says("`kept`");
    hd!(sample, offload, "runs", "--forget", "kept").ok();
    add().ok();
    assert!(!runs.join("1").exists());
}

#[test]
fn lit_is_recorded_too_and_missing_golden_images_are_named() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    std::fs::remove_dir_all(sample.checkout(Repo::Golden)).unwrap();
    let lit = hd!(sample, llvm, "lit", "clang/test/CodeGenHLSL/add.hlsl").json();
    assert_eq!(
        (&lit["run"], names(&lit["tests"])),
        (&json!(1), vec!["Clang CodeGenHLSL/add.hlsl".into()])
    );
    hd!(sample, llvm, "test", "--failed").exits(1);
    hd!(sample, llvm, "test", "clang-vk")
        .ok()
        .says("Skipped, because there are no golden images (1) clang-vk Graphics/golden.test");
}

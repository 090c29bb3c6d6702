//! The real `spirv-val` and validation layer decide whose fault a failure is.

use hd_testkit::{Outcome, Point, Repo, Sample, Snapshot, hd, read, write, write_program};
use serde_json::Value;

use crate::with_spirv_tools;

fn result<'a>(document: &'a Value, name: &str) -> &'a Value {
    let tests = document["tests"].as_array().unwrap();
    tests.iter().find(|it| it["name"] == name).unwrap()
}

#[test]
fn an_invalid_module_is_the_validate_stage_and_a_valid_one_is_not() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    sample.add_test(&offload, "Bugs/invalid.test", Outcome::MakesInvalidModule);
    sample.add_test(&offload, "Bugs/run.test", Outcome::FailsToRun);
    sample.add_test(&offload, "Bugs/compare.test", Outcome::FailsToCompare);
    let test = || hd!(sample, offload, "test", "clang-vk", "Bugs", "--json").exits(1);

    // A validator that cannot judge blames nobody.
    let validator = sample.bin().join("spirv-val");
    write_program(
        &validator,
        "echo 'error: Unrecognized target env' >&2; exit 1",
    );
    let unjudged = test().says("could not judge").json();
    assert_eq!(result(&unjudged, "Bugs/invalid.test")["stage"], "run");

    fs_err::remove_file(validator).unwrap();
    sample.add_spirv_tools();
    for document in [test().json(), hd!(sample, offload, "show").json()] {
        let stages = ["invalid", "run", "compare"]
            .map(|it| result(&document, &format!("Bugs/{it}.test"))["stage"].clone());
        assert_eq!(stages, ["validate", "run", "compare"]);
        let message = result(&document, "Bugs/invalid.test")["message"]
            .as_str()
            .unwrap();
        assert!(
            message.contains("FAdd") && message.contains("(SPIRV-Tools "),
            "{message}"
        );
    }
    hd!(sample, offload, "diff", "1", "2")
        .ok()
        .never_says("Otherwise changed");
    hd!(sample, offload, "show", "invalid")
        .ok()
        .says("rejects invalid.test.tmp.o")
        .says("Failed to create shader module");
}

#[test]
fn validate_fails_a_passing_test_whose_module_is_invalid_or_that_the_layer_objects_to() {
    let (sample, offload) = with_spirv_tools();
    let test = || hd!(sample, offload, "test", "clang-vk", "Bugs", "--json");
    sample.add_test(&offload, "Bugs/a.test", Outcome::MakesInvalidModule);
    let file = offload.join("test/Bugs/a.test");
    write(&file, read(&file).replace("# RUN: %offloader", "#"));
    test().ok();
    let document = test().arg("--validate").exits(1).json();
    assert_eq!(document["tests"][0]["stage"], "validate");

    // Neither a pass without validation nor a worse failure settles that.
    hd!(sample, offload, "runs", "--save", "invalid").ok();
    assert_eq!(
        test().ok().json()["changes"]["fixed"],
        serde_json::json!([])
    );
    hd!(sample, offload, "test", "--failed")
        .exits(1)
        .says("--validate");
    sample.add_test(&offload, "Bugs/a.test", Outcome::FailsToCompile);
    test().args(["--baseline", "invalid"]).exits(1);

    // The module that this leaves behind is no longer the test's.
    sample.add_test(&offload, "Bugs/a.test", Outcome::Passes);
    write(&file, read(&file).replace("%t.o", "%t.spv"));
    test().arg("--validate").ok();

    let objection = "echo 'Validation Error: [ VUID-1 ]\nvkCmdDispatch(): no pipeline.' >&2";
    sample.hook(
        Point::Test,
        &format!("[ -z \"$VK_INSTANCE_LAYERS\" ] || {objection}"),
    );
    test().ok();
    let document = test().arg("--validate").exits(1).json();
    assert_eq!(
        document["tests"][0]["message"],
        "vkCmdDispatch(): no pipeline. [VUID-1]"
    );
    let archive = sample.dir().join("layer.zip");
    hd!(sample, offload, "repro", "a.test", "-o", archive)
        .ok()
        .says("no pipeline")
        .says("Khronos's validation layer");

    // An old layer makes the call fail, though the module is valid.
    let refusal = "echo 'Validation Error: [ X ] SPIR-V module not valid: 6023' >&2; exit 1";
    sample.hook(
        Point::Test,
        &format!("[ -z \"$VK_INSTANCE_LAYERS\" ] || {{ {refusal}; }}"),
    );
    test().arg("--validate").exits(1).says("try a newer layer");
    hd!(sample, offload, "xfail", "suggest", ".")
        .ok()
        .says("a run without it")
        .says("No test to change");
}

#[test]
fn an_interrupted_run_has_its_finished_failures_judged() {
    let (sample, offload) = with_spirv_tools();
    sample.add_test(&offload, "Bugs/a.test", Outcome::MakesInvalidModule);
    let started = sample.dir().join("started");
    write(
        offload.join("test/Bugs/b.test"),
        format!("# RUN: touch {started}\n# RUN: sleep 600\n"),
    );
    let test = hd!(sample, offload, "test", "clang-vk", "Bugs", "-j1");
    let mut running = test.arg("--lit-args=--order=lexical").spawn();
    running.wait_until("the second test", |_| started.exists());
    running.signal("INT");
    assert_eq!(running.wait().shell_status(), 130);
    let shown = hd!(sample, offload, "show").json();
    assert_eq!(result(&shown, "Bugs/a.test")["stage"], "validate");
}

#[test]
fn the_real_layer_sees_what_the_driver_lets_pass() {
    let sample = Sample::builder().full().build();
    sample.add_spirv_tools();
    let offload = sample.checkout(Repo::Offload);
    let test = || {
        hd!(
            sample,
            offload,
            "test",
            "clang-vk",
            "Basic/add.test",
            "--json"
        )
    };
    test().ok();
    // Clang 22 declares a capability that the sample's `offloader` does not enable.
    let result = &test().arg("--validate").exits(1).json()["tests"][0];
    let message = result["message"].as_str().unwrap();
    assert!(
        message.contains("Int8") && message.contains("[VUID-"),
        "{message}"
    );
    assert_eq!(result["stage"], "run");
}

#[test]
fn validate_refuses_before_any_work_when_it_would_check_nothing() {
    let sample = Sample::new();
    let (offload, layers) = (sample.checkout(Repo::Offload), sample.dir().join("layers"));
    let before = Snapshot::of(sample.root());
    let test = |suite| hd!(sample, offload, "test", suite, "--validate");
    if sample.env().which("spirv-val").is_none() {
        test("clang-vk")
            .exits(2)
            .says("spirv-val is not installed")
            .says("install spirv-tools");
    }
    sample.add_spirv_tools();
    test("unit").exits(2).says("for the Vulkan suites");
    let without_layer = || test("clang-vk").env("VK_LAYER_PATH", &layers).exits(2);
    without_layer().says("validation layer is not installed");
    let manifest = read("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json");
    write(
        layers.join("layer.json"),
        manifest.replace("libVkLayer", "libAbsent"),
    );
    without_layer().says("validation layer is not installed");
    before.assert_unchanged();
}

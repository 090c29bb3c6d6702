//! The driver in `hd test`, on the sample that really runs shaders.

use hd_testkit::{Repo, Sample, Snapshot, hd};

use crate::faulty::{install_crashing_layer, install_driver};

const ONE_TEST: [&str; 3] = ["test", "clang-vk", "Basic/add.test"];

#[test]
fn broken_drivers_and_layers_never_take_the_suite_down_unexplained() {
    let sample = Sample::builder().full().build();
    let offload = sample.checkout(Repo::Offload);
    let one_test = || hd!(sample, offload).args(ONE_TEST);
    let [crash, hang, _] = ["crash", "hang", "refuse"].map(|fault| install_driver(&sample, fault));

    hd!(sample, offload, "test", "clang-vk")
        .ok()
        .never_says("software driver");
    let run = hd!(sample, offload, "show", "1").json();
    assert!(
        run.to_string().contains("llvmpipe"),
        "the device is recorded: {run}"
    );

    (one_test().args(["--vk-driver", "system"]).exits(1))
        .says("driver `crash` crashes")
        .says("driver `hang` hangs")
        .says(&crash)
        .says("hd vk-use lavapipe")
        .never_says("Traceback");
    std::fs::remove_file(hang).unwrap();

    // A choice holds from the next command, whatever a dev shell exported.
    hd!(sample, offload, "vk-use", "refuse").ok();
    let in_dev_shell = one_test()
        .env("HLSL_VK_ICD_DIR", sample.home())
        .env("VK_DRIVER_FILES", &crash)
        .env("VK_ICD_FILENAMES", &crash);
    in_dev_shell
        .exits(1)
        .says("driver `refuse`")
        .says("fails to load");
    hd!(sample, offload, "vk-use", "lavapipe").ok();
    one_test()
        .env("VK_DRIVER_FILES", &crash)
        .exits(1)
        .says("unset VK_DRIVER_FILES");

    let layer = install_crashing_layer(&sample);
    one_test()
        .exits(1)
        .says("layer VK_LAYER_SAMPLE_crash crashes");
    // lit's start-up sees this variable, and its tests do not.
    one_test()
        .env("NO_SAMPLE_LAYER", "1")
        .exits(1)
        .says("layer VK_LAYER_SAMPLE_crash crashes");
    std::fs::remove_file(layer).unwrap();
    one_test().ok();
}

#[test]
fn a_missing_driver_stops_only_what_needs_one_and_lavapipe_is_doubted_once() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let before = Snapshot::of(sample.root());
    hd!(sample, offload)
        .args(ONE_TEST)
        .env("HLSL_VK_DRIVER", "absent")
        .exits(2)
        .says("`absent`");
    before.assert_unchanged();
    hd!(sample, offload, "test", "unit")
        .env("HLSL_VK_DRIVER", "absent")
        .ok();

    sample.plant_regression(sample.checkout(Repo::Llvm));
    let failed = hd!(sample, offload, "test", "clang-vk").exits(1);
    assert_eq!(
        failed.stderr.matches("software driver").count(),
        1,
        "{failed}"
    );
}

#[test]
fn a_bisection_blames_a_crashing_driver_and_no_commit() {
    let sample = Sample::builder().full().build();
    install_driver(&sample, "crash");
    let bisect = [
        "bisect",
        "offload",
        "--good",
        "HEAD~",
        "--vk-driver",
        "crash",
        "--",
    ];
    hd!(sample, sample.checkout(Repo::Offload))
        .args(bisect)
        .args(ONE_TEST)
        .exits(1)
        .says("driver `crash` crashes");
}

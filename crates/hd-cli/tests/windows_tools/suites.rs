//! The D3D12, WARP and lavapipe suites.

use hd_testkit::{Outcome, Repo, Sample, hd, write};

const GPU_NAME: &str = "OFFLOADTEST_GPU_NAME";
const TEST: &str = "Basic/add.test";

fn with_windows_suites() -> Sample {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    hd!(
        sample,
        offload,
        "configure",
        "--",
        "-DSAMPLE_WINDOWS_SUITES=ON"
    )
    .ok();
    sample
}

#[test]
fn each_suite_gets_its_own_device_and_the_run_records_it() {
    let sample = with_windows_suites();
    let offload = sample.checkout(Repo::Offload);
    let test = |words: &[&str]| hd!(sample, offload, "test").args(words);
    let shown = |run: &str| hd!(sample, offload, "show", run).ok();

    let without_vulkan = |words: &[&str]| test(words).env("HLSL_VK_DRIVER", "absent");
    without_vulkan(&["clang-d3d12", TEST]).ok();
    shown("1")
        .says("Sample GPU, 1.2")
        .never_says("Basic Render");
    let pasted = format!("OffloadTest-clang-warp-d3d12 :: {TEST}");
    without_vulkan(&[&pasted]).env(GPU_NAME, "Sample").ok();
    (shown("2").says("Microsoft Basic Render Driver")).never_says(GPU_NAME);
    test(&["clang-vk-lavapipe", TEST])
        .env(GPU_NAME, "absent")
        .ok();
    shown("3").says(format!("{GPU_NAME}=llvmpipe"));

    test(&["clang-vk", "clang-vk-lavapipe", TEST])
        .exits(2)
        .says("clang-vk-lavapipe chooses its device")
        .says("would reach clang-vk too");
    (test(&["all", TEST]).env(GPU_NAME, "Sample").exits(2)).says("would reach clang-warp-d3d12");
    test(&["all", TEST]).ok();
    shown("4").says("Microsoft Basic Render Driver; Sample GPU");
}

#[test]
fn an_archive_has_the_suites_direct3d_beside_offloader() {
    let sample = with_windows_suites();
    let offload = sample.checkout(Repo::Offload);
    let beside = ["d3d10warp.dll", "D3D12/D3D12Core.dll"];
    (beside.iter()).for_each(|it| write(offload.join("build/bin").join(it), "library"));
    sample.add_test(&offload, "bug.test", Outcome::FailsToCompare);
    let archive = sample.dir().join("bug.zip");
    let made = hd!(sample, offload, "repro", "clang-warp-d3d12", "bug.test")
        .args(["-o", archive.as_str(), "--with-tools"])
        .json();
    let own = sample.dir().file_name().unwrap();
    let report = made["markdown"].as_str().unwrap();
    assert!(!report.contains(own), "{report}");
    for file in beside {
        let files = made["files"].to_string();
        assert!(files.contains(&format!("tools/bin/{file}")), "{files}");
    }
}

#[test]
fn a_dxc_that_would_borrow_its_library_is_pointed_out() {
    let sample = Sample::new();
    let (prebuilt, library) = (
        sample.dir().join("prebuilt"),
        sample.bin().join("dxcompiler.dll"),
    );
    ["dxc", "dxc.exe"]
        .iter()
        .for_each(|it| write(prebuilt.join(it), ""));
    write(&library, "");
    let offload = sample.checkout(Repo::Offload);
    let preview = || {
        hd!(
            sample,
            offload,
            "test",
            "vk",
            "--dry-run",
            "--dxc",
            prebuilt
        )
        .ok()
    };
    preview().says("may run another compiler");
    write(prebuilt.join("dxcompiler.dll"), "");
    preview().never_says("may run another compiler");
}

#[cfg(not(windows))]
#[test]
fn a_suite_of_windows_is_refused_before_llvm_is_built() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let file = offload.join("test/CMakeLists.txt");
    let upstreams = "if (OFFLOADTEST_ENABLE_D3D12 AND WIN32)\nendif()\n";
    write(&file, hd_testkit::read(&file) + upstreams);
    let before = hd_testkit::Snapshot::of(sample.root());
    hd!(sample, offload, "test", "clang-warp-d3d12")
        .exits(2)
        .says("only on Windows");
    before.assert_unchanged();
}

/// Its `whoami.exe` is a script, which Windows could not start.
#[cfg(target_os = "linux")]
#[test]
fn an_administrator_is_not_told_that_the_chosen_driver_ran() {
    let mut sample = with_windows_suites();
    let root = sample.dir().join("Windows");
    sample.env_mut().set("SystemRoot", &root);
    let at_level = |level| {
        let script = format!("echo 'Verbindliche Beschriftung  Bezeichnung  S-1-16-{level}'");
        hd_testkit::write_program(root.join("System32/whoami.exe"), &script);
    };
    let offload = sample.checkout(Repo::Offload);
    let test = |suite| hd!(sample, offload, "test", suite, TEST);
    at_level(8192);
    test("clang-vk").ok().never_says("administrator");
    at_level(12288);
    test("clang-vk")
        .ok()
        .says("`system` is used, and not `lavapipe`");
    hd!(sample, offload, "show", "2")
        .ok()
        .never_says("VK_DRIVER_FILES");
    let chosen = |suite| test(suite).env("HLSL_VK_DRIVER", "lavapipe");
    chosen("clang-vk").exits(2).says("--vk-driver system");
    chosen("clang-d3d12").ok().never_says("administrator");
    chosen("clang-vk-lavapipe").ok();
    for words in [["build", "check-hlsl-clang-vk"], ["exec", "api-query"]] {
        hd!(sample, offload).args(words).ok().says("administrator");
    }
    hd!(sample, offload, "doctor")
        .output()
        .says("administrator");
}

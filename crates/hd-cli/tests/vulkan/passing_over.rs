//! A manifest whose library is not installed hides no working driver.

use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample, hd, read, write};
use serde_json::{Value, json};

use crate::faulty::install_driver;

/// Installs a manifest where the search comes before the system's.
fn install(sample: &Sample, file: &str, library: &str) -> Utf8PathBuf {
    let manifest = sample.home().join(".config/vulkan/icd.d").join(file);
    let icd = json!({ "library_path": library, "api_version": "1.3.0" });
    write(
        &manifest,
        json!({ "file_format_version": "1.0.1", "ICD": icd }).to_string(),
    );
    manifest
}

/// The manifest of the system's lavapipe, and its library.
fn lavapipe(sample: &Sample) -> (String, String) {
    let info = hd!(sample, sample.home(), "vk-info").json();
    let manifest = info["manifest"].as_str().unwrap();
    let contents: Value = serde_json::from_str(&read(manifest)).unwrap();
    let library = contents["ICD"]["library_path"].as_str().unwrap();
    // Debian 13 gives only its name.
    let ask = sample
        .run("cc", sample.dir())
        .arg(format!("-print-file-name={library}"));
    (manifest.into(), ask.ok().stdout.trim().into())
}

#[test]
fn every_way_to_lack_a_library_is_passed_over_with_its_reason() {
    let sample = Sample::new();
    let (working, _) = lavapipe(&sample);
    let (home, lib) = (sample.home(), sample.dir().join("lib"));
    write(lib.join("empty.c"), "int unused;");
    let link = |arguments: &str| {
        let all = ["-shared", "empty.c"]
            .into_iter()
            .chain(arguments.split(' '));
        sample.run("cc", &lib).args(all).ok();
    };
    link("-o libgone.so");
    link("-o needy.so -L. -Wl,--no-as-needed -lgone");
    let mut foreign = std::fs::read(lib.join("libgone.so")).unwrap();
    // The header's machine becomes s390x.
    foreign[18] = 22;
    std::fs::write(lib.join("libforeign.so"), foreign).unwrap();
    std::fs::remove_file(lib.join("libgone.so")).unwrap();

    for (library, reason) in [
        ("libvulkan_absent.so.0", "libvulkan_absent.so.0"),
        ("../absent.so", "absent.so is missing"),
        ("/absent/lvp.so", "/absent/lvp.so is missing"),
        ("/absent/$LIB/lvp.so", "cannot load"),
        (lib.join("needy.so").as_str(), "libgone.so"),
        (lib.join("libforeign.so").as_str(), "another architecture"),
        ("libforeign.so", "cannot load"),
    ] {
        let manifest = install(&sample, "lvp_icd.json", library);
        for choice in [&[][..], &["--vk-driver", "lvp"]] {
            let info = hd!(sample, home, "vk-info").args(choice);
            let info = info.env("LD_LIBRARY_PATH", &lib).json();
            assert_eq!(info["manifest"], working, "{library}");
            let passed_over = &info["passed_over"][0];
            assert_eq!(passed_over["manifest"], manifest.as_str());
            let problem = passed_over["problem"].as_str().unwrap();
            assert!(problem.contains(reason), "{library}: {problem}");
        }
    }
}

#[test]
fn a_bare_name_means_what_the_loader_finds() {
    let sample = Sample::new();
    let (working, library) = lavapipe(&sample);
    let (home, lib) = (sample.home(), sample.bin());
    let own = install(&sample, "lvp_icd.json", "libown.so");
    hlsl_fs::symlink(library.as_str().into(), &lib.join("libown.so")).unwrap();
    let found = hd!(sample, home, "vk-info").env("LD_LIBRARY_PATH", &lib);
    assert_eq!(found.json()["manifest"], own.as_str());

    let list = hd!(sample, home, "vk-list").json();
    assert_eq!(list["selected"]["manifest"], working);
    let mut drivers = list["drivers"].as_array().unwrap().iter();
    let problem = &drivers.next().unwrap()["problem"];
    assert!(problem.as_str().unwrap().contains("libown.so"), "{problem}");
    assert_eq!(
        drivers.find(|it| it["selected"] == true).unwrap()["shadowed"],
        false
    );
    hd!(
        sample,
        sample.checkout(Repo::Offload),
        "test",
        "clang-vk",
        "Basic/add.test"
    )
    .ok()
    .says(format!("passed over {own}"));
    let offload = sample.checkout(Repo::Offload);
    for command in [["exec", "api-query"], ["build", "check-hlsl-clang-vk"]] {
        (hd!(sample, offload).args(command).ok()).says(format!("passed over {own}"));
    }
    hd!(sample, offload, "build").ok().never_says("passed over");
    hd!(sample, home, "vk-info", "--export").ok().says(&working);
}

#[test]
fn a_lavapipe_that_is_only_a_manifest_gives_way_to_the_other_drivers() {
    let mut sample = Sample::new();
    let (_, library) = lavapipe(&sample);
    let nowhere = sample.dir().join("nowhere");
    sample.env_mut().set("XDG_DATA_DIRS", nowhere);
    install(&sample, "lvp_icd.json", "libvulkan_absent.so.0");
    install(&sample, "vendor_icd.json", &library);
    let info = || hd!(sample, sample.home(), "vk-info");
    assert_eq!(info().json()["source"], "fallback");
    info().ok().says("libvulkan_absent.so.0").says("llvmpipe");
    // What was asked for by name is never replaced by another driver.
    (info().args(["--vk-driver", "lavapipe"]).exits(1)).says("fails to load");
}

#[test]
fn one_that_crashes_is_named_and_not_passed_over() {
    let sample = Sample::new();
    let crashing = install_driver(&sample, "crash");
    std::fs::rename(&crashing, crashing.with_file_name("lvp_icd.json")).unwrap();
    (hd!(sample, sample.home(), "vk-info").exits(1)).says("driver `lavapipe` crashes");
}

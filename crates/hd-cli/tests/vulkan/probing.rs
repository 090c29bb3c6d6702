//! `hd vk-list`, and naming a culprit.

use hd_testkit::{Sample, hd, wait_until, write};
use serde_json::Value;

use crate::faulty::{install_crashing_layer, install_driver, type_in};

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let mut drivers = list["drivers"].as_array().unwrap().iter();
    drivers.find(|driver| driver["name"] == name).unwrap()
}

#[test]
fn a_probe_tells_every_ending_apart_whatever_the_layers_do() {
    let sample = Sample::new();
    let manifest = ["crash", "hang", "refuse"].map(|fault| install_driver(&sample, fault));
    write(manifest[0].with_file_name("garbled_icd.json"), "{");
    install_crashing_layer(&sample);
    let home = sample.home();

    let list = hd!(sample, home, "vk-list").json();
    assert_eq!(named(&list, "hang")["manifest"], manifest[1].as_str());
    assert_eq!(named(&list, "hang").get("probe"), None);
    assert_eq!(named(&list, "lavapipe")["selected"], true);
    hd!(sample, home, "vk-list").ok().says("it is malformed");

    let list = hd!(sample, home, "vk-list", "--probe").json();
    for (name, probe, detail) in [
        ("lavapipe", "ok", ""),
        ("crash", "crashed", "SIGSEGV"),
        ("hang", "hung", "no answer in 10s"),
        ("refuse", "failed", "VK_ERROR_INCOMPATIBLE_DRIVER"),
        ("garbled", "failed", "malformed"),
    ] {
        let driver = named(&list, name);
        assert_eq!(driver["probe"], probe, "{driver}");
        assert!(
            driver["detail"].as_str().unwrap_or("").contains(detail),
            "{driver}"
        );
    }
    // No machine has both generations of Intel's hardware.
    assert!(
        ["intel", "intel_hasvk"]
            .iter()
            .any(|name| named(&list, name)["probe"] == "no-device")
    );
}

#[test]
fn a_crashing_driver_is_named_with_a_command_that_avoids_it() {
    let mut sample = Sample::new();
    let manifest = install_driver(&sample, "crash");
    sample.env_mut().set("HLSL_VK_DRIVER", "system");
    let fix = "unset HLSL_VK_DRIVER; hd vk-use lavapipe";
    (type_in(&sample, "hd vk-info").exits(1))
        .says("driver `crash` crashes")
        .says(&manifest)
        .says(fix)
        .never_says("radeon");
    type_in(&sample, &format!("{fix}; hd vk-info")).ok();
}

#[test]
fn a_crashing_layer_is_named_and_lavapipe_is_not_blamed() {
    let sample = Sample::new();
    let manifest = install_crashing_layer(&sample);
    let fix = format!("mv {manifest} {manifest}.off");
    (type_in(&sample, "hd vk-info").exits(1))
        .says("implicit layer VK_LAYER_SAMPLE_crash crashes")
        .says(&fix)
        .never_says("driver `lavapipe`")
        .never_says("device_select");
    type_in(&sample, &format!("{fix}; hd vk-info")).ok();
}

#[test]
fn a_hung_probe_does_not_outlive_a_killed_hd() {
    let sample = Sample::new();
    install_driver(&sample, "hang");
    let library = sample.dir().join("hang.so");
    let is_loaded = || {
        let mut processes = std::fs::read_dir("/proc").unwrap().flatten();
        processes.any(|process| {
            std::fs::read_to_string(process.path().join("maps"))
                .is_ok_and(|maps| maps.contains(library.as_str()))
        })
    };
    let mut info = hd!(sample, sample.home(), "vk-info", "--vk-driver", "hang")
        .env("HLSL_VK_PROBE_SECONDS", "600")
        .spawn();
    info.wait_until("the driver is loaded", |_| is_loaded());
    info.signal("KILL");
    wait_until("the probe has gone", || !is_loaded());
}

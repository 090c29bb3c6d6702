//! Broken drivers and layers, installed in a sample's home. The loader looks
//! there under lit too, which passes `HOME` on.

use camino::Utf8PathBuf;
use hd_testkit::{Sample, write};
use serde_json::json;

/// `fault` is a function of `faulty.c`: `crash`, `hang` or `refuse`.
fn library(sample: &Sample, fault: &str) -> Utf8PathBuf {
    let dir = sample.dir();
    write(dir.join("faulty.c"), include_str!("faulty.c"));
    let library = dir.join(format!("{fault}.so"));
    (sample.run("cc", dir))
        .args(["-shared", "-fPIC", &format!("-DFAULT={fault}"), "faulty.c"])
        .args(["-o", library.as_str()])
        .ok();
    library
}

/// Installs a driver whose short name is its fault, and gives its manifest.
pub fn install_driver(sample: &Sample, fault: &str) -> Utf8PathBuf {
    let manifest = (sample.home()).join(format!(".local/share/vulkan/icd.d/{fault}_icd.json"));
    let icd = json!({ "library_path": library(sample, fault), "api_version": "1.0.0" });
    write(
        &manifest,
        json!({ "file_format_version": "1.0.0", "ICD": icd }).to_string(),
    );
    manifest
}

/// Installs `VK_LAYER_SAMPLE_crash`, which `NO_SAMPLE_LAYER` turns off.
pub fn install_crashing_layer(sample: &Sample) -> Utf8PathBuf {
    let manifest = (sample.home()).join(".local/share/vulkan/implicit_layer.d/crash.json");
    let layer = json!({
        "name": "VK_LAYER_SAMPLE_crash",
        "type": "GLOBAL",
        "library_path": library(sample, "crash"),
        "api_version": "1.3.0",
        "implementation_version": "1",
        "description": "Crashes",
        "disable_environment": { "NO_SAMPLE_LAYER": "1" },
    });
    write(
        &manifest,
        json!({ "file_format_version": "1.1.0", "layer": layer }).to_string(),
    );
    manifest
}

/// Runs a suggested command as a user would, in a shell with `hd` on its `PATH`.
pub fn type_in(sample: &Sample, command: &str) -> hd_testkit::Output {
    let link = sample.bin().join("hd");
    if !link.exists() {
        hlsl_fs::symlink(env!("CARGO_BIN_EXE_hd").into(), &link).unwrap();
    }
    sample
        .run("sh", sample.root())
        .args(["-ec", command])
        .output()
}

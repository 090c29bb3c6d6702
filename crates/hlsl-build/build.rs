//! Compiles `launcher/`, which the library writes into each build tree. It is
//! built here so that every program that links the library carries it.

use std::env::{var, var_os};
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=launcher");
    let program = Path::new(&var_os("OUT_DIR").unwrap()).join("launcher.bin");
    // A check of types for a system whose linker is not here.
    println!("cargo::rerun-if-env-changed=HLSL_BUILD_WITHOUT_LAUNCHER");
    if var_os("HLSL_BUILD_WITHOUT_LAUNCHER").is_some() {
        return std::fs::write(program, "").unwrap();
    }
    let mut rustc = Command::new(var_os("RUSTC").unwrap());
    rustc.args([
        "launcher/main.rs",
        "--edition=2024",
        "--crate-name=launcher",
    ]);
    rustc.args(["-Copt-level=s", "-Cpanic=abort", "-Cstrip=symbols", "-Clto"]);
    rustc.arg(format!("--target={}", var("TARGET").unwrap()));
    rustc.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    let status = rustc.arg("-o").arg(program).status().unwrap();
    assert!(status.success(), "the compiler launcher did not build");
}

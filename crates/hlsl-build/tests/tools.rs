//! The checks of a machine's tools, against the real CMake and compilers.
#![cfg(unix)]

use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample, write, write_program};
use hlsl_build::tools::{Fault, Program, Trial, required_cmake};

fn trial(sample: &Sample, options: &[String]) -> Trial {
    let cmake = Program::find("cmake", sample.env()).unwrap();
    Trial::run(&cmake, options, sample.env()).unwrap()
}

fn script(sample: &Sample, name: &str, body: &str) -> Utf8PathBuf {
    let path = sample.bin().join(name);
    write_program(&path, &format!("#!/bin/sh\n{body}\n"));
    path
}

#[test]
fn versions_are_read_from_banners_and_compared_as_numbers() {
    let sample = Sample::new();
    for (banner, version, enough, too_much) in [
        ("cmake version 3.9.6", "3.9.6", "3.9.6", "3.20"),
        ("cmake3 version 3.31.0-rc2", "3.31.0", "3.31", "3.31.1"),
        ("git version 2.47.1.windows.1", "2.47.1", "2.5", "3"),
        ("1.11", "1.11", "1.11.0", "1.11.1"),
    ] {
        script(&sample, "tool", &format!("echo '{banner}'"));
        let tool = Program::find("tool", sample.env()).unwrap();
        assert_eq!(tool.version, version);
        assert!(
            tool.is_at_least(enough) && !tool.is_at_least(too_much),
            "{banner}"
        );
    }
    script(&sample, "tool", "echo 'libfoo.so: not found' >&2; exit 127");
    let fault = Program::find("tool", sample.env()).unwrap_err();
    assert!(
        fault.to_string().ends_with("libfoo.so: not found"),
        "{fault}"
    );
    assert!(matches!(
        Program::find("absent", sample.env()),
        Err(Fault::Missing)
    ));
}

#[test]
fn the_required_cmake_is_read_however_it_is_written() {
    let sample = Sample::new();
    let dir = sample.checkout(Repo::Offload);
    for (text, required) in [
        (
            "# cmake_minimum_required(VERSION 9)\ncmake_minimum_required(VERSION 3.31.0)",
            Some("3.31.0"),
        ),
        (
            "\u{feff}CMAKE_MINIMUM_REQUIRED ( # why\r\n  VERSION 3.20...3.31 FATAL_ERROR)\r\n",
            Some("3.20"),
        ),
        ("project(x)\n", None),
    ] {
        write(dir.join("CMakeLists.txt"), text);
        assert_eq!(required_cmake(&dir).as_deref(), required);
    }
}

#[test]
fn the_trial_takes_the_options_that_choose_tools_and_no_others() {
    let sample = Sample::new();
    // Without its site directories it has neither package.
    let python = script(&sample, "bare-python", r#"exec /usr/bin/python3 -S "$@""#);
    let found = trial(
        &sample,
        &[
            format!("-DPython3_EXECUTABLE:FILEPATH={python}"),
            "-DLLVM_USE_LINKER=absent".into(),
            "-DCMAKE_CXX_FLAGS=--no-such-flag".into(),
        ],
    );
    assert!(found.compiler.unwrap().is_at_least("7"));
    assert_eq!(found.linker, Some(("absent".into(), false)));
    assert!(
        found
            .vulkan_headers
            .unwrap()
            .join("vulkan/vulkan.h")
            .is_file()
    );
    let found = found.python.unwrap();
    assert_eq!(found.program.path, python);
    assert_eq!(found.missing_packages, ["PyYAML", "psutil"]);
}

#[test]
fn a_compiler_that_cannot_link_is_quoted_and_does_not_hide_python() {
    let mut sample = Sample::new();
    let compiler = script(
        &sample,
        "bad-cc",
        "echo 'ld: cannot find crt1.o' >&2; exit 1",
    );
    sample.env_mut().set("CC", compiler);
    let found = trial(&sample, &[]);
    let fault = found.compiler.unwrap_err();
    assert!(
        fault.to_string().ends_with("ld: cannot find crt1.o"),
        "{fault}"
    );
    assert!(found.python.unwrap().missing_packages.is_empty());
}

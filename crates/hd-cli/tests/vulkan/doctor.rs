//! `hd doctor`.

use hd_testkit::{Repo, Run, Sample, Snapshot, hd, read, write, write_program};
use serde_json::Value;

use crate::faulty::{install_driver, type_in};

struct Checks(Vec<Value>);

impl Checks {
    fn of(doctor: Run, exit_status: i32) -> Self {
        let document = doctor.arg("--json").exits(exit_status).json();
        Self(document["checks"].as_array().unwrap().clone())
    }

    /// Asserts that there is such a finding, and gives its fix.
    #[track_caller]
    fn has(&self, name: &str, status: &str, words: &str) -> &str {
        let found = self.0.iter().find(|check| {
            check["name"] == name
                && check["status"] == status
                && check["message"].as_str().unwrap().contains(words)
        });
        let found =
            found.unwrap_or_else(|| panic!("no {status} of {name} says {words}: {:#?}", self.0));
        assert_eq!(found["fix"].is_null(), status == "ok", "{found}");
        found["fix"].as_str().unwrap_or_default()
    }
}

#[test]
fn a_sound_machine_passes_and_nothing_changes() {
    let sample = Sample::new();
    let before = [Snapshot::of(sample.root()), Snapshot::of(sample.home())];
    let inside = Checks::of(hd!(sample, sample.checkout(Repo::Offload), "doctor"), 0);
    for name in [
        "git",
        "cmake",
        "ninja",
        "compiler",
        "python",
        "vk-loader",
        "worktrees",
        "pins",
        "trees",
    ] {
        inside.has(name, "ok", "");
    }
    inside.has("vk-driver", "ok", "llvmpipe");
    inside.has("dxc", "warning", "only the Clang suites");
    hd!(sample, sample.home(), "doctor")
        .ok()
        .says("no workspace")
        .says("0 errors");
    before.iter().for_each(Snapshot::assert_unchanged);
}

#[test]
fn faults_of_the_machine_are_errors_only_when_they_stop_a_build_or_a_test() {
    let mut sample = Sample::new();
    let (root, bin) = (sample.root().to_owned(), sample.bin());
    install_driver(&sample, "crash");
    write_program(
        bin.join("dxc"),
        "#!/bin/sh\necho 'dxc failed : SPIR-V CodeGen not available.' >&2\nexit 1\n",
    );
    write_program(bin.join("hexdump"), "#!/bin/sh\n");
    hlsl_fs::symlink("hexdump".into(), &bin.join("hd")).unwrap();
    let warned = Checks::of(hd!(sample, root, "doctor"), 0);
    warned.has("vk-others", "warning", "`crash` crashes");
    warned.has("dxc", "warning", "SPIR-V CodeGen not available");
    warned.has("hd", "warning", "hexdump");

    let lists = sample.checkout(Repo::Offload).join("CMakeLists.txt");
    write(
        &lists,
        format!("cmake_minimum_required(VERSION 99.1)\n{}", read(&lists)),
    );
    write_program(
        bin.join("python3"),
        "#!/bin/sh\nexec /usr/bin/python3 -S \"$@\"\n",
    );
    write(root.join(".env"), "HLSL_VK_DRIVER=system\n");
    sample
        .env_mut()
        .set("HLSL_CMAKE_FLAGS_LLVM", "-DLLVM_USE_LINKER=absent");
    let stopped = Checks::of(hd!(sample, root, "doctor"), 1);
    stopped.has("cmake", "error", "offload-test-suite needs 99.1");
    stopped.has("linker", "error", "absent");
    let fix = stopped.has("python", "error", "lacks PyYAML and psutil");
    assert_eq!(fix, "hd bootstrap");
    let pip = format!("{bin}/python3 -m pip install PyYAML psutil");
    assert!(stopped.0.iter().any(|check| check["other_fix"] == pip));
    assert_eq!(
        stopped.has("vk-driver", "error", "`crash` crashes"),
        "hd vk-use lavapipe"
    );
}

#[test]
fn it_reports_on_a_machine_with_no_tools_no_loader_and_bad_settings() {
    let sample = Sample::new();
    write(sample.root().join("hd.toml"), "jbos = 1\n");
    write(sample.home().join("lib/libvulkan.so.1"), "not a library");
    let doctor = hd!(sample, sample.root(), "doctor")
        .env("PATH", sample.bin())
        .env("LD_LIBRARY_PATH", sample.home().join("lib"));
    let checks = Checks::of(doctor, 1);
    for name in ["git", "cmake", "ninja"] {
        checks.has(name, "error", "not on PATH");
    }
    checks.has("vk-loader", "error", "libvulkan.so.1");
    assert!(
        checks.0.iter().any(|check| check["name"] == "settings"
            && check["message"].as_str().unwrap().contains("jbos"))
    );
}

#[test]
fn the_fixes_for_a_workspace_work_when_typed() {
    let sample = Sample::new();
    let (root, offload, dxc) = (
        sample.root(),
        sample.checkout(Repo::Offload),
        sample.checkout(Repo::Dxc),
    );
    hd!(sample, dxc, "build").ok();
    write(
        root.join("hd.toml"),
        "[cmake.dxc]\nextra = [\"-DSOMETHING=1\"]\n",
    );
    let gone = sample.add_worktree(Repo::Llvm, "gone");
    hd!(sample, offload, "link", "--llvm", "gone").ok();
    std::fs::remove_dir_all(gone).unwrap();
    sample.add_worktree(Repo::Dxc, "empty");

    let before = Checks::of(hd!(sample, root, "doctor"), 1);
    before.has("dxc", "ok", "emits SPIR-V");
    let findings = [
        ("pins", "error", "the llvm pin of offload-test-suite"),
        ("worktrees", "warning", "llvm-project.gone"),
        ("submodules", "warning", "external/SPIRV-Headers"),
        ("trees", "warning", "SOMETHING"),
    ];
    for (name, status, words) in findings {
        type_in(&sample, before.has(name, status, words)).ok();
    }
    let after = Checks::of(hd!(sample, root, "doctor"), 0);
    for (name, ..) in findings {
        after.has(name, "ok", "");
    }
    after.has("hd", "ok", "this program");
}

#[test]
fn a_cache_that_cannot_share_between_worktrees_is_a_warning() {
    let sample = Sample::new();
    let sccache = hd_testkit::tool("conda/bin/sccache");
    hlsl_fs::symlink(&sccache, &sample.bin().join("sccache")).unwrap();
    let doctor = hd!(sample, sample.root(), "doctor").env("HLSL_CACHE", "sccache");
    let checks = Checks::of(doctor.env("CC", "gcc").env("CXX", "g++"), 0);
    let fix = checks.has("cache", "warning", "GCC");
    assert_eq!(fix, "export HLSL_CACHE=ccache");
}

#[test]
fn wsl_has_checks_of_its_own_that_fail_nothing() {
    let sample = Sample::new();
    let doctor = hd!(sample, sample.root(), "doctor").env("WSL_DISTRO_NAME", "Debian");
    let names = Vec::from_iter(Checks::of(doctor, 0).0.iter().map(|it| it["name"].clone()));
    assert!(
        names.contains(&"wsl-drive".into()) && names.contains(&"d3d12".into()),
        "{names:?}"
    );
}

//! The layers of settings, and mistakes in them.

use hd_testkit::{Repo, Run, Sample, hd, write};

use crate::reading::assert_refused;

#[test]
fn each_layer_beats_those_below() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let info = || hd!(sample, dxc, "info");
    let expect = |info: Run, name| assert_eq!(info.json()["build_dir"], dxc.join(name).as_str());
    expect(info(), "build");
    write(
        sample.home().join(".config/hd/config.toml"),
        "build_dir = 'user'",
    );
    expect(info(), "user");
    write(sample.root().join("hd.toml"), "build_dir = 'workspace'");
    expect(info(), "workspace");
    hd!(sample, dxc, "link", "--build-dir", "pin").ok();
    expect(info(), "pin");
    let info = || info().env("HLSL_BUILD_DIR", "007");
    expect(info(), "007");
    expect(info().args(["--build-dir", "flag"]), "flag");
}

#[test]
fn a_settings_file_above_the_workspace_is_not_read() {
    let sample = Sample::new();
    write(sample.dir().join("hd.toml"), "build_type = 'Debug'");
    let info = hd!(sample, sample.checkout(Repo::Dxc), "info").json();
    assert_eq!(info["build_type"], "RelWithDebInfo");
}

#[test]
fn a_mistyped_setting_names_its_file_and_gets_a_suggestion() {
    let sample = Sample::new();
    let build = || hd!(sample, sample.checkout(Repo::Offload), "build");
    for file in [
        sample.root().join("hd.toml"),
        sample.home().join(".config/hd/config.toml"),
    ] {
        for (text, hint) in [
            ("biuld_type = 'Debug'", "build-type"),
            ("build_type = 'Debgu'", "Debug"),
            ("mode = 'integratde'", "integrated"),
            ("[cmake.ofload]\nextra = []", "offload"),
            ("[cmake.offload]\nextras = []", "extra"),
            (
                "[cmake.offload]\nextra = ['-DX=$HD_LLVM_SCR']",
                "HD_LLVM_SRC",
            ),
            ("jobs = 'many'", "jobs"),
            ("\nmode = ", "line 2"),
        ] {
            write(&file, text);
            assert_refused(&sample, build(), &[file.file_name().unwrap(), hint]);
        }
        write(&file, "");
    }
}

#[test]
fn a_mistyped_variable_or_flag_is_named() {
    let sample = Sample::new();
    let build = || hd!(sample, sample.checkout(Repo::Offload), "build");
    for (name, value, hint) in [
        ("HLSL_MODE", "integratde", "integrated"),
        ("HLSL_BUILD_TYPE", "Debgu", "Debug"),
        ("HLSL_JOBS", "many", "many"),
        (
            "HLSL_CMAKE_FLAGS_OFFLOAD",
            "-DX=${HD_GOLDN_DIR}",
            "HD_GOLDEN_DIR",
        ),
    ] {
        assert_refused(&sample, build().env(name, value), &[name, hint]);
    }
    assert_refused(&sample, build().arg("--build-type=Debgu"), &["Debug"]);
    assert_refused(&sample, build().arg("--lvm=main"), &["--llvm"]);
}

#[test]
fn a_flag_that_cannot_apply_is_refused_rather_than_ignored() {
    let sample = Sample::new();
    sample.add_worktree(Repo::Offload, "b");
    sample.add_worktree(Repo::Llvm, "b");
    for (repo, flag) in [
        (Repo::Llvm, "--llvm"),
        (Repo::Offload, "--offload"),
        (Repo::Dxc, "--dxc"),
    ] {
        assert_refused(
            &sample,
            hd!(sample, sample.checkout(repo), "build", flag, "b"),
            &[flag],
        );
    }
    assert_refused(
        &sample,
        hd!(sample, sample.checkout(Repo::Golden), "build"),
        &["golden"],
    );
}

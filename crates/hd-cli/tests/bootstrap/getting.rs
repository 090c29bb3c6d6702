//! What is fetched, and what is refused.

use hd_testkit::{Repo, Sample, hd, read, write, write_program};
use hlsl_bootstrap::Tool;

use crate::channel::{has_run, lacking_ninja, prefixes, serve, spoil, store};

#[test]
fn only_what_the_doctor_finds_wanting_is_shown_fetched_and_named_as_ours() {
    let sample = Sample::new();
    serve(&sample, &[Tool::Cmake, Tool::Ninja, Tool::Python]);
    spoil(&sample, &["ninja"]);
    // Only CMake can tell that this is the Python which counts, so it takes a second round.
    write_program(
        sample.bin().join("python3"),
        "#!/bin/sh\nexec /usr/bin/python3 -S \"$@\"\n",
    );
    let root = sample.root();
    let bootstrap = || hd!(sample, root, "bootstrap", "--only", "cmake,ninja,python");
    hd!(sample, root, "doctor")
        .exits(1)
        .says("fix:  hd bootstrap");

    let shown = bootstrap().arg("--dry-run").ok().says("in 1 package,");
    let shown = shown
        .says("would get ninja (ninja=1.13; ")
        .never_says("get cmake");
    shown.says("--override-channels --channel conda-forge");
    assert!(!store(&sample).exists());

    let outcome = bootstrap().json();
    let tools = outcome["tools"].as_array().unwrap().iter();
    let tools = Vec::from_iter(tools.map(|it| format!("{} {}", it["tool"], it["effect"])));
    assert_eq!(tools, [r#""ninja" "installed""#, r#""python" "installed""#]);
    let doctor = hd!(sample, root, "doctor").json();
    let checks = doctor["checks"].as_array().unwrap().iter();
    let ours = Vec::from_iter(
        checks
            .filter(|it| it["bootstrapped"] == true)
            .map(|it| &it["name"]),
    );
    assert_eq!(ours, ["ninja", "python"]);

    let before = prefixes(&sample);
    bootstrap().ok().says("up to date").never_says("download");
    assert_eq!(prefixes(&sample), before);
}

#[test]
fn a_compiler_comes_with_its_libraries_unless_the_user_has_named_one() {
    let sample = Sample::new();
    serve(&sample, &[Tool::Compiler, Tool::Zlib, Tool::Vulkan]);
    spoil(&sample, &["cc", "c++"]);
    let dxc = sample.checkout(Repo::Dxc);
    let bootstrap = || hd!(sample, dxc, "bootstrap", "--only", "compiler");
    let named = bootstrap().env("CXX", "c++").ok();
    named.says("does not mend").says("nothing to get");

    bootstrap().ok().says("get zlib").says("get vulkan");
    hd!(sample, dxc, "build").ok();
    assert!(has_run(&sample, "clang"));
    hd!(sample, dxc, "bootstrap", "--remove", "--only", "compiler").ok();
    std::fs::remove_file(sample.bin().join("cc")).unwrap();
    hd!(sample, dxc, "build").ok().says("clang is gone");
    assert!(!has_run(&sample, "clang"));
}

#[test]
fn setup_does_both_jobs_as_one_background_job_and_records_the_llvm() {
    let sample = Sample::builder().upstreams_only().build();
    sample.configure_urls();
    sample.add_spirv_tools();
    serve(
        &sample,
        &[Tool::Cmake, Tool::Ninja, Tool::Lld, Tool::Lavapipe],
    );
    spoil(&sample, &["ninja"]);
    write_program(sample.bin().join("ld.lld"), "#!/bin/sh\nexec ld \"$@\"\n");
    let (root, own) = (
        sample.root(),
        "\u{feff}# mine\r\n[cmake.dxc]\r\nextra = []\r\n",
    );
    write(root.join("hd.toml"), own);
    let setup = |llvm| hd!(sample, root, "setup", "--only", "offload", "--llvm", llvm);
    setup("my-branch").exits(2).says("system:VERSION");
    setup("system:new").exits(2).says("neither an LLVM version");

    setup("system").args(["--bootstrap", "--detach"]).ok();
    let done = hd!(sample, root, "wait", "1").ok();
    done.says("cloned").says("get ninja").says("installed");
    let recorded = |spec| own.replace("# mine", &format!("llvm = \"{spec}\"\r\n# mine"));
    assert_eq!(read(root.join("hd.toml")), recorded("system"));
    setup("system:22").ok();
    assert_eq!(read(root.join("hd.toml")), recorded("system:22"));
}

#[test]
fn an_llvm_is_fetched_only_on_request_and_if_it_would_do() {
    let sample = Sample::new();
    serve(&sample, &[Tool::Llvm]);
    let micromamba = sample.env().which("micromamba").unwrap();
    let preview = || {
        let run = hd!(sample, sample.root(), "bootstrap", "--dry-run", "--only");
        run.env("PATH", sample.bin()).env("MAMBA_EXE", &micromamba)
    };
    preview().arg("llvm").ok().says("would get llvm");
    let doctor = || hd!(sample, sample.root(), "doctor").env("PATH", sample.bin());
    let fix = "hd bootstrap --llvm system";
    doctor().exits(1).never_says(fix);
    doctor().env("HLSL_LLVM", "system:22").exits(1).says(fix);
    let other = doctor().env("HLSL_LLVM", "system:21").exits(1);
    other.says("no usable LLVM 21").never_says(fix);
}

#[test]
fn with_no_conda_it_gives_the_command_for_one_before_any_clone() {
    let sample = Sample::builder().upstreams_only().build();
    sample.configure_urls();
    let git = sample.env().which("git").unwrap();
    hlsl_fs::symlink(&git, &sample.bin().join("git")).unwrap();
    let setup = hd!(sample, sample.root(), "setup", "--bootstrap").env("PATH", sample.bin());
    setup
        .exits(2)
        .says("no micromamba, mamba or conda")
        .says("install.sh");
    assert_eq!(sample.root().read_dir().unwrap().count(), 0);
}

#[test]
fn a_package_that_cannot_be_had_or_does_not_help_is_a_failure() {
    let sample = lacking_ninja();
    let bootstrap = |tool| hd!(sample, sample.root(), "bootstrap", "--only", tool);
    let spaced = bootstrap("ninja").env("XDG_DATA_HOME", sample.dir().join("my data"));
    spaced.exits(2).says("has a space").says("XDG_DATA_HOME");

    let lists = sample.checkout(Repo::Offload).join("CMakeLists.txt");
    write(&lists, read(&lists).replace("VERSION 3.21", "VERSION 99.1"));
    bootstrap("cmake")
        .exits(1)
        .says("could not get cmake")
        .says("does not exist");
    assert_eq!(prefixes(&sample), [""; 0]);

    let sample = Sample::new();
    serve(&sample, &[Tool::Cmake]);
    write(
        sample.checkout(Repo::Offload).join("CMakeLists.txt"),
        read(lists),
    );
    let too_old = hd!(sample, sample.root(), "bootstrap", "--only", "cmake").exits(1);
    too_old.says("not enough").says("needs 99.1");
    hd!(sample, sample.root(), "doctor")
        .exits(1)
        .says("fix:  pipx install cmake");
}

//! The templates fit what this machine has, and nothing is fetched.

use hd_testkit::{Repo, Sample, hd, read, write, write_program};

use crate::reading::{ONE_TEST, append, assert_refused, cached};

/// A sample whose `PATH` has no helper of LLVM's tests, whatever the machine has.
fn bare_sample() -> Sample {
    let mut sample = Sample::new();
    let programs = "cmake ninja git python3 cc as ld ar sh ln cp touch env";
    for program in programs.split(' ') {
        let real = sample.env().which(program).unwrap();
        hlsl_fs::symlink(&real, &sample.bin().join(program)).unwrap();
    }
    let bin = sample.bin();
    sample.env_mut().set("PATH", bin);
    sample
}

#[test]
fn the_tests_helpers_come_from_this_machine_or_are_turned_off() {
    let sample = bare_sample();
    let [llvm, dxc, ..] = Repo::ALL.map(|repo| sample.checkout(repo));
    let build = || hd!(sample, llvm, "build", "llvm-test-depends").ok();
    build()
        .says("there is no spirv-val")
        .says("there is no dxil-dis");
    assert!(!llvm.join("build/fetched").exists());

    for program in ["spirv-val", "spirv-dis", "spirv-as", "spirv-link"] {
        write_program(sample.bin().join(program), "");
    }
    append(
        dxc.join("tools/clang/CMakeLists.txt"),
        "add_sample_program(llvm-dis tools/dxv/dxv.c)",
    );
    hd!(sample, dxc, "build").ok();
    build().never_says("there is no");
    let linked = |name| llvm.join("build/bin").join(name).read_link_utf8().unwrap();
    assert_eq!(linked("spirv-val"), sample.bin().join("spirv-val"));
    assert_eq!(linked("dxil-dis"), dxc.join("build/bin/llvm-dis"));
    assert!(!llvm.join("build/fetched").exists());

    write(llvm.join("llvm/test/dis.txt"), "RUN: dxil-dis\n");
    append(dxc.join("tools/clang/tools/dxv/dxv.c"), "int more;");
    hd!(sample, llvm, "lit", "llvm/test/dis.txt", "--no-auto")
        .exits(2)
        .says("the DXC of");
    let check = hd!(sample, llvm, "build", "check-llvm", "--no-auto");
    check.exits(2).says("the DXC of");
}

#[test]
fn a_user_may_still_ask_one_tree_to_fetch() {
    let sample = bare_sample();
    let llvm = sample.checkout(Repo::Llvm);
    hd!(
        sample,
        llvm,
        "configure",
        "--",
        "-DLLVM_INCLUDE_DXIL_TESTS=ON"
    )
    .ok();
    hd!(sample, llvm, "build", "llvm-test-depends").ok();
    assert!(llvm.join("build/fetched").exists());
}

#[test]
fn a_run_records_the_validator_or_that_there_was_none() {
    let sample = bare_sample();
    let offload = sample.checkout(Repo::Offload);
    let validator = || {
        hd!(sample, offload).args(ONE_TEST).ok();
        hd!(sample, offload, "show").json()["setup"]["validator"].clone()
    };
    assert_eq!(validator(), "none");
    write_program(sample.bin().join("spirv-val"), "echo SPIRV-Tools v2026.4");
    assert_eq!(validator(), "SPIRV-Tools v2026.4");
}

#[test]
fn llvm_is_built_and_tested_with_no_suite_beside_it() {
    let sample = Sample::new();
    fs_err::remove_dir_all(sample.checkout(Repo::Offload)).unwrap();
    hd!(sample, sample.checkout(Repo::Llvm), "lit", "clang/test").ok();
}

#[test]
fn a_clang_tidy_that_rejects_the_suites_configuration_is_left_out() {
    let sample = Sample::new();
    let (llvm, tidy) = (sample.checkout(Repo::Llvm), sample.bin().join("clang-tidy"));
    write_program(
        &tidy,
        "echo \"error: unknown key 'ExcludeHeaderFilterRegex'\"; exit 1",
    );
    let test = || hd!(sample, llvm).args(ONE_TEST);
    test().ok().says("no lint").says("unknown key");
    test().ok().never_says("configure");

    write_program(&tidy, &format!("echo \"$*\" >>'{}/linted'", sample.dir()));
    hd!(sample, llvm, "configure").ok();
    test().ok();
    assert!(read(sample.dir().join("linted")).contains("offloader.c"));
}

#[test]
fn a_chosen_linker_wins_over_lld_however_it_is_named() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    write_program(sample.bin().join("ld.lld"), "exec ld \"$@\"");
    let asks_for_lld = |extra: &[&str]| {
        hd!(sample, llvm, "configure", "--").args(extra).ok();
        cached(llvm.join("build"), "LLVM_ENABLE_LLD").unwrap() == "ON"
    };
    assert!(!asks_for_lld(&["-DLLVM_USE_LINKER=gold"]));
    assert!(asks_for_lld(&["-ULLVM_USE_LINKER"]));
    let by_hand = ["build", "-DLLVM_USE_LINKER=gold", "-DLLVM_ENABLE_LLD=OFF"];
    sample.run("cmake", &llvm).args(by_hand).ok();
    assert!(!asks_for_lld(&[]) && !asks_for_lld(&[]));
    hd!(sample, llvm, "clean").ok();
    append(
        llvm.join("clang/cmake/caches/HLSL.cmake"),
        "set(LLVM_USE_LINKER gold CACHE STRING \"\")",
    );
    assert!(!asks_for_lld(&[]));

    let linker = |extra: &[&str]| {
        hd!(sample, offload, "configure", "--").args(extra).ok();
        cached(offload.join("build"), "CMAKE_LINKER_TYPE")
    };
    assert_eq!(linker(&[]).unwrap(), "LLD");
    assert_eq!(linker(&["-DLLVM_USE_LINKER=gold"]), None);
}

#[test]
fn what_the_suite_needs_is_checked_before_llvm_is_built() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let (lists, config) = (
        offload.join("CMakeLists.txt"),
        offload.join("test/lit.cfg.py"),
    );
    let refuses = |cause: &[&str]| {
        for here in [&offload, &llvm] {
            let test = hd!(sample, here).args(ONE_TEST);
            assert_refused(
                &sample,
                test.env("PYTHONPATH", sample.dir().join("python")),
                cause,
            );
        }
    };
    write(sample.dir().join("python/yaml.py"), "raise ImportError\n");
    append(&config, "import yaml");
    refuses(&["PyYAML", "hd bootstrap"]);

    append(
        &lists,
        "if(NOT Vulkan_FOUND)\nmessage(FATAL_ERROR \"No supported runtime API\")\nendif()",
    );
    let toolchain = sample.dir().join("nowhere.cmake");
    write(
        &toolchain,
        "set(CMAKE_FIND_ROOT_PATH /nowhere)\nset(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)",
    );
    let extra = format!("extra = ['-DCMAKE_TOOLCHAIN_FILE={toolchain}']");
    write(
        sample.root().join("hd.toml"),
        format!("[cmake.llvm]\n{extra}\n[cmake.offload]\n{extra}"),
    );
    refuses(&["a GPU API", "hd bootstrap"]);

    write(&lists, read(&lists).replace("VERSION 3.21", "VERSION 99.1"));
    refuses(&["CMake 99.1", "hd bootstrap"]);

    // What is not for the suite goes on without it.
    let lit = || hd!(sample, llvm, "lit", "clang/test").ok();
    lit().says("left out of");
    lit().never_says("==> configure");
    hd!(sample, llvm, "dist").ok();
    refuses(&["CMake 99.1"]);
}

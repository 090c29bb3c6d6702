//! An LLVM worktree's own tree gives the distribution too.

#![cfg(unix)]

use std::os::unix::fs::MetadataExt;

use camino::Utf8Path;
use hd_testkit::{Point, Repo, Run, Sample, Snapshot, copy_tree, hd, read, write};

use crate::reading::{ONE_TEST, append, cached, compiled_since, compiler_of, installed_clang};

const SCRIPT: &str = "cmake/caches/StandaloneDistribution.cmake";

fn test(sample: &Sample) -> Run {
    hd!(sample, sample.checkout(Repo::Offload)).args(ONE_TEST)
}

fn is_separate(llvm: &Utf8Path) -> bool {
    llvm.join("build-dist/CMakeCache.txt").exists()
}

#[test]
fn clang_is_compiled_once_for_every_kind_of_test() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    test(&sample).ok();
    let inode = |file: &Utf8Path| file.metadata().unwrap().ino();
    assert_eq!(
        inode(&installed_clang(&llvm)),
        inode(&llvm.join("build/bin/clang"))
    );
    let option = |name| cached(llvm.join("build"), name).unwrap();
    assert_eq!(
        ["CMAKE_BUILD_TYPE", "LLVM_ENABLE_ASSERTIONS"].map(option),
        ["Release", "ON"]
    );

    let before = Snapshot::of(&llvm);
    let lit = hd!(sample, llvm, "lit", "clang/test/CodeGenHLSL");
    lit.ok().never_says("==> configure");
    assert_eq!(compiled_since(&before), [""; 0]);
    hd!(sample, llvm, "build", "clang")
        .ok()
        .never_says("==> configure");
    hd!(sample, llvm, "info")
        .ok()
        .says("does not hold the offload suite yet");
    hd!(sample, llvm)
        .args(ONE_TEST)
        .arg("--dry-run")
        .ok()
        .says("would test clang-vk");
    hd!(sample, llvm, "test", "clang-kv")
        .exits(2)
        .says("clang-vk");
    hd!(sample, llvm).args(ONE_TEST).ok();
    assert!(
        compiled_since(&before)
            .iter()
            .all(|it| it.contains("OffloadTest"))
    );
    test(&sample).arg("--no-auto").ok();
    assert!(!is_separate(&llvm) && !llvm.join("build/bin/clang-tidy").exists());
    assert_eq!(sample.git_status(&llvm), "");
}

#[test]
fn what_hd_lit_built_reaches_the_prefix_but_not_a_test_that_is_running() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    test(&sample).ok();
    let gate = sample.gate(Point::Test);
    let mut running = test(&sample).spawn();
    gate.wait_under(&mut running);
    sample.set_label(&llvm, "edited");
    hd!(sample, llvm, "build", "clang").ok();
    let version = sample.run(installed_clang(&llvm), &llvm).arg("--version");
    version.ok().says("original");
    gate.open();
    running.wait().ok();
    test(&sample).arg("--no-auto").exits(2);
    assert_eq!(compiler_of(&sample, test(&sample)).label, "edited");
}

#[test]
fn tests_neither_wait_for_the_tree_nor_run_ninja_when_nothing_has_changed() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    hd!(sample, llvm, "configure").ok();
    // The second learns that Ninja has nothing to do.
    for _ in 0..2 {
        test(&sample).ok();
    }
    let ninja = sample.bin().join("ninja");
    hd_testkit::write_program(&ninja, "exit 1");
    test(&sample).ok();
    fs_err::remove_file(ninja).unwrap();

    hd!(sample, llvm, "build", "clang-check").ok();
    let gate = sample.gate(Point::Build);
    let mut building = hd!(sample, llvm, "build", "gate").spawn();
    gate.wait_under(&mut building);
    test(&sample).ok().never_says("waiting");
    gate.open();
    building.wait().ok();
}

#[test]
fn a_tree_that_is_known_to_be_built_still_sees_what_only_ninja_would() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let settled = || (0..2).for_each(|_| _ = test(&sample).ok());
    settled();
    fs_err::remove_file(llvm.join("build/bin/FileCheck")).unwrap();
    test(&sample)
        .arg("-v")
        .ok()
        .says("Linking C executable bin/FileCheck");
    settled();
    let cache = llvm.join("build/CMakeCache.txt");
    write(
        &cache,
        read(&cache).replace("CMAKE_C_FLAGS:STRING=", "CMAKE_C_FLAGS:STRING=-DBY_HAND"),
    );
    test(&sample).arg("-v").ok().says("Building C object");

    // A command that always runs may read anything.
    let always = "add_custom_target(always COMMAND sh -c \"echo >>${CMAKE_BINARY_DIR}/ran\" VERBATIM)\n\
        add_dependencies(clang always)";
    append(llvm.join("clang/CMakeLists.txt"), always);
    settled();
    let runs = read(llvm.join("build/ran")).len();
    test(&sample).ok();
    assert!(read(llvm.join("build/ran")).len() > runs);
}

#[test]
fn an_edit_to_another_program_of_the_tree_is_no_reason_to_refuse() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    test(&sample).ok();
    hd!(sample, llvm, "build", "clang-check").ok();
    append(llvm.join("clang/tools/tooling/tooling.c"), "int more;");
    test(&sample).arg("--no-auto").ok();
}

#[test]
fn the_tree_keeps_the_suite_and_the_dxc_that_it_has() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let guest = sample.add_worktree(Repo::Offload, "guest");
    test(&sample).ok();
    hd!(sample, guest)
        .args(ONE_TEST)
        .args(["--mode", "integrated"])
        .ok();
    hd!(sample, sample.checkout(Repo::Dxc), "build").ok();
    test(&sample).ok().never_says("configure llvm-project");
    let held = cached(llvm.join("build"), "LLVM_EXTERNAL_OFFLOADTEST_SOURCE_DIR");
    assert_eq!(held.unwrap(), guest);
    let (lists, text) = (
        guest.join("CMakeLists.txt"),
        read(guest.join("CMakeLists.txt")),
    );
    append(&lists, "broken()");
    test(&sample).exits(1).says("hd dist --separate");
    write(lists, text);
    hd!(sample, sample.root(), "rm", "guest").ok();
    test(&sample).ok();
}

#[test]
fn a_new_or_removed_header_of_an_installed_directory_reaches_the_prefix() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let installs = "install(DIRECTORY lib/Headers/hlsl DESTINATION include)";
    append(llvm.join("clang/CMakeLists.txt"), installs);
    let dist = || hd!(sample, llvm, "dist").ok();
    let (source, installed) = (
        llvm.join("clang/lib/Headers/hlsl/new.h"),
        llvm.join("build-dist/install/include/hlsl/new.h"),
    );
    dist();
    for text in ["one", "two"] {
        write(&source, text);
        dist();
        assert_eq!(read(&installed), text);
    }
    assert_eq!(installed.symlink_metadata().unwrap().nlink(), 1);
    fs_err::remove_file(source).unwrap();
    dist();
    assert!(!installed.exists());
}

#[test]
fn the_prefix_exports_its_libraries_and_works_from_anywhere() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    // As in LLVM, the installed package lacks what the tree's own list does not name.
    write(
        llvm.join("llvm/support.c"),
        "int support(void) { return 0; }\n",
    );
    append(
        llvm.join("llvm/CMakeLists.txt"),
        "add_library(LLVMSupport STATIC support.c)
        set_target_properties(LLVMSupport PROPERTIES ARCHIVE_OUTPUT_DIRECTORY lib)
        install(TARGETS LLVMSupport DESTINATION lib COMPONENT LLVMSupport)
        export(TARGETS LLVMSupport FILE lib/cmake/llvm/LLVMExports.cmake)
        install(TARGETS FileCheck EXPORT LLVMExports DESTINATION bin COMPONENT FileCheck)
        install(EXPORT LLVMExports DESTINATION lib/cmake/llvm)",
    );
    let include = "include(${CMAKE_CURRENT_LIST_DIR}/LLVMExports.cmake)";
    append(llvm.join("llvm/cmake/modules/LLVMConfig.cmake"), include);
    let script = offload.join(SCRIPT);
    write(
        &script,
        read(&script).replace("FileCheck", "FileCheck LLVMSupport"),
    );
    append(
        offload.join("CMakeLists.txt"),
        "target_link_libraries(offloader PRIVATE LLVMSupport)",
    );
    append(
        offload.join("lib/API/Device.c"),
        "int support(void), (*used)(void) = support;",
    );
    hd!(sample, llvm, "dist").ok();
    assert!(!is_separate(&llvm));
    hd!(sample, llvm, "clean").ok();
    hd!(sample, llvm, "dist").ok();

    let copy = sample.dir().join("copy");
    copy_tree(llvm.join("build-dist/install"), &copy);
    hd!(sample, llvm, "clean", "--all", "--dist", "--yes").ok();
    test(&sample).arg("--dist-prefix").arg(copy).ok();
}

#[test]
fn removing_the_distribution_leaves_the_worktrees_own_tree() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    hd!(sample, llvm, "dist").ok();
    write(llvm.join("build-dist/install/mine"), "");
    let before = Snapshot::of(&llvm);
    hd!(sample, llvm, "dist", "--fresh").ok();
    assert!(installed_clang(&llvm).exists() && !llvm.join("build-dist/install/mine").exists());
    hd!(sample, llvm, "clean", "--dist")
        .ok()
        .says("build stays");
    assert!(!llvm.join("build-dist").exists() && llvm.join("build/bin/clang").exists());
    test(&sample).ok();
    assert_eq!(compiled_since(&before), [""; 0]);
}

#[test]
fn a_separate_tree_is_made_for_a_reason_and_then_stays() {
    type Command = fn(&Sample) -> Run;
    let cases: [(&str, Command); 9] = [
        ("no SPIR-V back end", |it| {
            with_settings(it, "[cmake.llvm]\nextra = ['-DLLVM_TARGETS_TO_BUILD=X86']")
        }),
        ("another tool configured", |it| {
            let cmake = it.run("cmake", it.checkout(Repo::Llvm));
            cmake.args(["-GNinja", "-Sllvm", "-Bbuild"]).ok();
            dist(it)
        }),
        ("--separate asks", |it| dist(it).arg("--separate")),
        ("HLSL_DIST_TREE asks", |it| {
            dist(it).env("HLSL_DIST_TREE", "separate")
        }),
        ("is not Debug", |it| {
            dist(it).ok();
            dist(it).args(["--build-type", "Debug"])
        }),
        ("llvm-dist template", |it| {
            with_settings(it, "[cmake.llvm-dist]\nextra = ['-DA=1']")
        }),
        ("has LLVM_USE_SANITIZER", |it| {
            with_settings(it, "[cmake.llvm]\nextra = ['-DLLVM_USE_SANITIZER=Address']")
        }),
        ("does not install FileCheck", |it| {
            with_settings(it, "[cmake.llvm]\nextra = ['-DLLVM_INSTALL_UTILS=OFF']")
        }),
        ("does more than list components", |it| {
            append(
                it.checkout(Repo::Offload).join(SCRIPT),
                "set(A 1 CACHE STRING \"\")",
            );
            dist(it)
        }),
    ];
    fn dist(sample: &Sample) -> Run {
        hd!(sample, sample.checkout(Repo::Llvm), "dist")
    }
    fn with_settings(sample: &Sample, text: &str) -> Run {
        write(sample.root().join("hd.toml"), text);
        dist(sample)
    }
    for (reason, command) in cases {
        let sample = Sample::new();
        let llvm = sample.checkout(Repo::Llvm);
        command(&sample)
            .ok()
            .says("a build tree of its own")
            .says(reason);
        write(sample.root().join("hd.toml"), "");
        sample.set_label(&llvm, "edited");
        assert_eq!(compiler_of(&sample, test(&sample)).label, "edited");
        let version = sample.run(llvm.join("build-dist/bin/clang"), &llvm);
        version.arg("--version").ok().says("edited");
    }
}

#[test]
fn a_shells_copy_of_the_default_template_is_no_change() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let name = hlsl_build::TemplateName::LlvmDist;
    hd_testkit::write_program(sample.bin().join("ld.lld"), "");
    let list = hlsl_build::Template::built_in(name, sample.env())
        .arguments()
        .words();
    assert!(list.contains(&"-DLLVM_ENABLE_LLD=ON".into()));
    fs_err::remove_file(sample.bin().join("ld.lld")).unwrap();
    hd!(sample, llvm, "dist")
        .env(&name.variable(), list.join(" "))
        .ok();
    assert!(!is_separate(&llvm));
}

#[test]
fn clang_tidy_is_built_once_a_suite_lints_with_it_and_is_then_kept_current() {
    for tree in ["auto", "separate"] {
        let mut sample = Sample::new();
        sample.env_mut().set("HLSL_DIST_TREE", tree);
        let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
        let tidy = llvm.join("build-dist/install/bin/clang-tidy");
        test(&sample).ok();
        assert!(!tidy.exists());
        let lint = [
            "-DOFFLOADTEST_USE_CLANG_TIDY=ON".into(),
            format!("-DCLANG_TIDY={tidy}"),
        ];
        hd!(sample, offload, "configure", "--").args(lint).ok();
        test(&sample).ok();
        sample.set_label(&llvm, "edited");
        hd!(sample, llvm, "dist").ok();
        sample.run(&tidy, &llvm).ok().says("edited");
    }
}

#[test]
fn an_edit_to_the_suites_build_files_does_not_concern_llvm() {
    let sample = Sample::new();
    test(&sample).ok();
    append(
        sample.checkout(Repo::Offload).join("CMakeLists.txt"),
        "# more",
    );
    test(&sample).arg("--no-auto").ok();
}

#[test]
fn a_linker_that_writes_in_place_does_not_reach_a_running_test() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    test(&sample).ok();
    // One that hd has not been told of is at least noticed.
    let overwrite = format!("touch '{llvm}/build/bin/clang'");
    sample.hook(Point::Test, &overwrite);
    test(&sample)
        .exits(1)
        .says("changed under the running tests");

    hd!(sample, llvm, "configure", "--", "-DLLVM_USE_LINKER=mold").ok();
    test(&sample).ok();
    assert_eq!(installed_clang(&llvm).metadata().unwrap().nlink(), 1);
}

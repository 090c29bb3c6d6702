use std::process::Command;
use std::sync::mpsc::channel;
use std::time::SystemTime;

use camino::Utf8Path;
use hlsl_build::installed::Error;

use crate::machine::*;

const PROJECT: &str = r#"
cmake_minimum_required(VERSION 3.20)
project(Tool C CXX)
find_package(LLVM REQUIRED)
list(APPEND CMAKE_MODULE_PATH "${LLVM_DIR}")
include(AddLLVM)
include_directories(${LLVM_INCLUDE_DIRS})
set(LLVM_LINK_COMPONENTS Support)
add_llvm_executable(tool tool.cpp)
message(STATUS "tools in ${LLVM_TOOLS_BINARY_DIR}")
"#;

const TOOL: &str = r#"
#include "llvm/Support/raw_ostream.h"
int main() { llvm::outs() << "linked"; }
"#;

fn snapshot(dir: &Utf8Path) -> Vec<(std::path::PathBuf, SystemTime)> {
    let entries = walkdir::WalkDir::new(dir).sort_by_file_name().into_iter();
    let described = entries.map(Result::unwrap).map(|entry| {
        let modified = entry.metadata().unwrap().modified().unwrap();
        (entry.into_path(), modified)
    });
    described.collect()
}

#[test]
fn debians_compiles_shaders_and_links_statically_even_when_moved() {
    let machine = Machine::new();
    let before = snapshot(DEBIAN.into());
    let toolchain = machine.toolchain(DEBIAN);
    assert!(!toolchain.has_sources() && !toolchain.has_prefix());
    machine.complete(&toolchain).unwrap();
    assert!(toolchain.has_sources() && toolchain.has_prefix());
    let prefix = machine.root.join("moved");
    relocate(toolchain.prefix(), &prefix);
    assert_compiles_shaders(&prefix);

    let (source, build) = (machine.root.join("tool"), machine.root.join("build"));
    write(&source.join("CMakeLists.txt"), PROJECT);
    write(&source.join("tool.cpp"), TOOL);
    let mut cmake = Command::new("cmake");
    cmake.args(["-GNinja", "-DCMAKE_CXX_STANDARD=17", source.as_str()]);
    cmake.arg(format!("-DLLVM_DIR={prefix}/lib/cmake/llvm"));
    let log = succeed(cmake.arg("-B").arg(&build));
    assert!(log.contains(&format!("tools in {prefix}/bin\n")), "{log}");
    succeed(Command::new("ninja").current_dir(&build));
    assert_eq!(succeed(&mut Command::new(build.join("tool"))), "linked");
    let libraries = succeed(Command::new("ldd").arg(build.join("tool")));
    assert!(!libraries.contains("libLLVM"), "{libraries}");
    assert!(
        before == snapshot(DEBIAN.into()),
        "the installation changed"
    );
}

#[test]
fn an_upgrade_replaces_the_prefix_and_keeps_the_rest() {
    let machine = Machine::new();
    let root = machine.install("llvm");
    let gone = machine.install("gone");
    let [old, other, orphan] = [root.as_str(), DEBIAN, gone.as_str()].map(|r| machine.toolchain(r));
    for toolchain in [&old, &other, &orphan] {
        machine.complete(toolchain).unwrap();
    }
    assert_eq!(machine.toolchain(&root).prefix(), old.prefix());

    fs_err::remove_dir_all(gone).unwrap();
    let clang = fs_err::File::open(root.join("bin/clang")).unwrap();
    clang.file().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let new = machine.toolchain(&root);
    assert!(new.has_sources() && !new.has_prefix());
    let fetch = |_: &Utf8Path| -> Result<(), Error> { panic!("the sources are there") };
    new.complete(&machine.env, "test", |_| {}, fetch).unwrap();
    assert_compiles_shaders(new.prefix());
    assert!(!old.prefix().exists() && !orphan.prefix().exists());
    assert!(other.has_prefix());
    assert!(root.join("bin/FileCheck").exists());
}

#[test]
fn headers_that_llvm_generates_come_from_the_package() {
    let machine = Machine::new();
    let root = machine.install("llvm");
    write(&root.join("lib/clang/22/include/hlsl_gen.inc"), "");
    let toolchain = machine.toolchain(&root);
    let fetch = |dir: &Utf8Path| -> Result<(), Error> {
        write_sources(dir, "#include \"hlsl_gen.inc\"");
        Ok(())
    };
    toolchain
        .complete(&machine.env, "test", |_| {}, fetch)
        .unwrap();
    assert_compiles_shaders(toolchain.prefix());
}

#[test]
fn a_failure_leaves_nothing_that_looks_finished() {
    let machine = Machine::new();
    let toolchain = machine.toolchain(DEBIAN);
    let fail = |fill: fn(&Utf8Path)| {
        let fetch = |dir: &Utf8Path| -> Result<(), Error> {
            fill(dir);
            Ok(())
        };
        let failed = toolchain.complete(&machine.env, "test", |_| {}, fetch);
        failed.unwrap_err().to_string()
    };
    let tag = toolchain.installation().tag();
    let error = fail(|dir| write(&dir.join("README"), ""));
    assert_eq!(
        error,
        format!("the sources of {tag} have no clang/lib/Headers/hlsl")
    );
    assert!(machine.stored().is_empty());

    let error = fail(|dir| write_sources(dir, "int x = __builtin_of_a_later_clang();"));
    assert!(error.contains("__builtin_of_a_later_clang"), "{error}");
    assert_eq!(machine.stored(), [tag]);
}

#[test]
fn a_clang_of_another_release_is_refused() {
    let machine = Machine::new();
    let toolchain = machine.toolchain(machine.install_as("llvm", "21.1.0"));
    let error = machine.complete(&toolchain).unwrap_err();
    assert!(matches!(error, Error::OtherClang { .. }), "{error}");
    assert!(!toolchain.prefix().exists());
}

#[test]
fn damage_and_a_killed_commands_leavings_are_cleared() {
    let machine = Machine::new();
    let toolchain = machine.toolchain(DEBIAN);
    machine.complete(&toolchain).unwrap();
    let whole = machine.stored();
    write(&machine.root.join("store/.partial-x/new/bin/clang"), "");
    fs_err::remove_file(toolchain.prefix().join("bin/clang")).unwrap();
    fs_err::remove_dir_all(toolchain.sources().join("third-party")).unwrap();
    assert!(!toolchain.has_sources() && !toolchain.has_prefix());
    machine.complete(&toolchain).unwrap();
    assert_eq!(machine.stored(), whole);
    assert_compiles_shaders(toolchain.prefix());
}

#[test]
fn a_second_caller_waits_and_then_has_nothing_to_do() {
    let machine = Machine::new();
    let toolchain = machine.toolchain(DEBIAN);
    let (waiting, is_waiting) = channel();
    let second = || {
        let on_wait = |holders: &[String]| waiting.send(holders.to_vec()).unwrap();
        let fetch = |_: &Utf8Path| -> Result<(), Error> { panic!("fetched twice") };
        toolchain
            .complete(&machine.env, "second", on_wait, fetch)
            .unwrap();
    };
    std::thread::scope(|scope| {
        let fetch = |dir: &Utf8Path| -> Result<(), Error> {
            scope.spawn(second);
            assert_eq!(is_waiting.recv().unwrap(), ["first"]);
            write_sources(dir, "");
            Ok(())
        };
        toolchain
            .complete(&machine.env, "first", |_| {}, fetch)
            .unwrap();
    });
    assert!(toolchain.has_prefix());
}

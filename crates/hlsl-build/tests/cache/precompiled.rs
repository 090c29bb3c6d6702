//! Precompiled headers are used, and worktrees share all the same.

use hd_testkit::{read, write, write_program};
use hlsl_build::cache::{Choice, Launcher, Tally};

use crate::project::{CLANG, COMPILES, Machine, Tree};

/// As LLVM sets them up. Without the time stamps Clang checks only sizes.
const PRECOMPILES: &str = r#"
set(CMAKE_PCH_PROLOGUE "")
target_precompile_headers(program PRIVATE
  [[$<$<COMPILE_LANGUAGE:CXX>:"value.h">]] [[$<$<COMPILE_LANGUAGE:CXX>:"other.h">]])
target_compile_options(program PRIVATE "SHELL:-Xclang -fno-pch-timestamp" -Werror=date-time)
"#;

const HEADER: &str = r#"#pragma once // Like one of Clang's, this mentions __TIME__.
#define VALUE 1
template <class T> [[deprecated]] const char *where() { return __builtin_FILE(); }
"#;

/// Logs how it compiles `main.cpp`, and first makes the edit that a test has left.
const COMPILER: &str = r#"case " $* " in *' -E '*) ;; *'/main.cpp '*)
  echo "$*" >last-compile
  [ ! -e edit ] || { sh edit; rm edit; } ;;
esac
exec clang++-22 "$@""#;

fn machine() -> Machine {
    let machine = Machine::new(Choice::Ccache, ["clang-22", "logging-clang++"]);
    write_program(machine.sample.bin().join("logging-clang++"), COMPILER);
    machine
}

fn precompiling_tree(machine: &Machine, name: &str) -> Tree {
    with_headers(machine, machine.tree(name, "build"))
}

fn with_headers(machine: &Machine, tree: Tree) -> Tree {
    let sources = tree.worktree.join("src");
    write(sources.join("more.cmake"), PRECOMPILES);
    write(sources.join("include/value.h"), HEADER);
    let main = sources.join("main.cpp");
    write(&main, read(&main) + "const char *file = where<int>();\n");
    machine.run("cmake", &tree.build).arg(".").ok();
    tree
}

fn used_the_header(tree: &Tree) -> bool {
    read(tree.build.join("last-compile")).contains("-include-pch")
}

#[test]
fn a_second_worktree_hits_and_has_no_path_of_the_first() {
    let machine = machine();
    let [first, second] = ["first", "sec ond"].map(|name| precompiling_tree(&machine, name));
    machine.build(&first);
    assert!(used_the_header(&first));
    assert!(!first.program_holds(".first"));

    let (tally, header) = (
        Tally::start(&second.build),
        second.worktree.join("src/include/value.h"),
    );
    let built = machine.ninja(&second).ok();
    built.says(format!("{header}:3:")).never_says(".first");
    assert_eq!(tally.finish().unwrap().hits, Some(COMPILES));
    assert!(!second.program_holds(".first"));
    let deps = machine
        .run("ninja", &second.build)
        .args(["-t", "deps"])
        .ok();
    deps.says("value.h").never_says(".first");
    assert_eq!(machine.debugger_opens(&second, "where<int>"), header);

    write(&header, HEADER.replace("VALUE 1", "VALUE 2"));
    machine.build(&second);
    assert!(used_the_header(&second));
    assert!(machine.says(&second).starts_with("2 1 "));
    write(second.other.join("include/other.h"), "#define OTHER 3\n");
    machine.build(&second);
    assert!(machine.says(&second).starts_with("2 3 "));
}

#[test]
fn a_header_that_is_older_than_its_sources_is_not_used() {
    let machine = machine();
    let [first, second] = ["first", "second"].map(|name| precompiling_tree(&machine, name));
    machine.build(&first);
    assert!(used_the_header(&first));
    for tree in [&first, &second] {
        // Of the same size and time, so that neither Ninja nor Clang notices.
        let header = tree.worktree.join("src/include/value.h");
        let time = header.metadata().unwrap().modified().unwrap();
        write(&header, HEADER.replace("VALUE 1", "VALUE 2"));
        let file = std::fs::File::options().append(true).open(&header).unwrap();
        file.set_modified(time).unwrap();
        let main = tree.worktree.join("src/main.cpp");
        write(&main, read(&main) + "int more;\n");
    }
    machine.build(&first);
    assert!(!used_the_header(&first));
    assert!(machine.says(&first).starts_with("2 "));
    machine.build(&second);
    assert!(machine.says(&second).starts_with("2 "));
}

#[test]
fn an_edit_to_what_the_header_holds_during_a_compile_stays_out_of_the_cache() {
    let machine = machine();
    let [first, second] = ["first", "second"].map(|name| precompiling_tree(&machine, name));
    let edit = "sed -i 's/VALUE 1/VALUE 7/' ../src/include/value.h";
    write(first.build.join("edit"), edit);
    machine.build(&first);
    assert!(machine.says(&first).starts_with("7 "));
    machine.build(&second);
    assert!(machine.says(&second).starts_with("1 "));
    write(
        second.worktree.join("src/include/value.h"),
        HEADER.replace("VALUE 1", "VALUE 7"),
    );
    machine.build(&second);
    assert!(machine.says(&second).starts_with("7 "));
}

#[test]
fn they_stay_off_under_sccache_and_for_callers_that_do_not_ask() {
    let arguments = |choice, asks: fn(Launcher) -> Launcher| {
        let launcher = Machine::new(choice, CLANG)
            .cache()
            .launcher("/w".into(), "/w/b".into());
        Launcher::disabled_precompiled_headers_in(&asks(launcher).cmake_arguments())
    };
    assert!(!arguments(
        Choice::Ccache,
        Launcher::with_precompiled_headers
    ));
    assert!(arguments(
        Choice::Sccache,
        Launcher::with_precompiled_headers
    ));
    assert!(arguments(Choice::Ccache, |launcher| launcher));
}

#[test]
fn a_tree_that_cannot_share_still_hits_its_own_entries() {
    let machine = machine();
    let tree = with_headers(&machine, machine.tree("first", "../outside"));
    assert_eq!(machine.hits(&tree), 0);
    assert!(used_the_header(&tree));
    assert_eq!(machine.hits(&tree), COMPILES);
}

#[test]
fn a_project_that_may_use_the_time_shares_through_the_preprocessor() {
    let machine = machine();
    let hits = ["first", "second"].map(|name| {
        let tree = precompiling_tree(&machine, name);
        write(
            tree.worktree.join("src/more.cmake"),
            PRECOMPILES.replace("-Werror=date-time", ""),
        );
        let hits = machine.build(&tree).hits;
        assert!(!tree.program_holds(".first"));
        hits
    });
    assert_eq!(hits, [Some(0), Some(COMPILES)]);
}

use hd_testkit::write;
use hlsl_build::cache::{Choice, Tally};

use crate::project::{CLANG, COMPILES, GCC, Machine};

fn second_worktree_hits_and_is_right(machine: &Machine, build_dir: &str) {
    let first = machine.tree("first", build_dir);
    write(first.worktree.join("src/include/value.h"), WARNS);
    assert_eq!(machine.hits(&first), 0);

    let second = machine.tree("it's & 2", build_dir);
    let header = second.worktree.join("src/include/value.h");
    write(&header, WARNS);
    let tally = Tally::start(&second.build);
    let built = machine.ninja(&second).ok();
    built.says(format!("{header}:2:")).never_says("main.first");
    assert_eq!(tally.finish().unwrap().hits, Some(COMPILES));
    assert!(!second.program_holds(".first"));
    let said = machine.says(&second);
    assert!(said.starts_with("1 1 src/main.cpp "), "{said}");
    assert!(said.ends_with("generated.c other/other.c\n"), "{said}");

    fs_err::remove_dir_all(&first.worktree).unwrap();
    fs_err::remove_dir_all(&first.other).unwrap();
    let tally = Tally::start(&second.build);
    machine.ninja(&second).ok().says("no work to do");
    assert!(tally.finish().is_none());
    let main = second.worktree.join("src/main.cpp");
    assert_eq!(machine.debugger_opens(&second, "main"), main);
    let other = second.other.join("other.c");
    assert_eq!(machine.debugger_opens(&second, "other"), other);

    // Ninja must have learnt this tree's headers from the hits.
    write(&header, "#define VALUE 2\n");
    let edit = machine.build(&second);
    assert_eq!((edit.count, edit.hits), (1, Some(0)));
    write(second.other.join("include/other.h"), "#define OTHER 3\n");
    machine.build(&second);
    assert!(machine.says(&second).starts_with("2 3 "));

    write(&other, "#error stop\n");
    write(&header, "#error stop\n");
    let failed = machine.run("ninja", &second.build).arg("-k0").exits(1);
    failed
        .says(format!("{other}:1:"))
        .says(format!("In file included from {main}:3"));
}

const WARNS: &str = "#define VALUE 1\n#warning look here\n";

#[test]
fn ccache_with_gcc() {
    let machine = Machine::new(Choice::Ccache, GCC);
    second_worktree_hits_and_is_right(&machine, "build");
}

#[test]
fn ccache_with_clang() {
    let machine = Machine::new(Choice::Ccache, CLANG);
    second_worktree_hits_and_is_right(&machine, "out/my debug");
}

#[test]
fn sccache_with_clang() {
    let machine = Machine::new(Choice::Sccache, CLANG);
    second_worktree_hits_and_is_right(&machine, "out/debug");
}

#[test]
fn a_header_that_differs_gives_different_code() {
    for (choice, compilers) in [(Choice::Ccache, GCC), (Choice::Sccache, CLANG)] {
        let machine = Machine::new(choice, compilers);
        let [first, second, third] = ["1", "2", "3"].map(|name| machine.tree(name, "build"));
        write(
            second.worktree.join("src/include/value.h"),
            "#define VALUE 2\n",
        );
        write(third.other.join("include/other.h"), "#define OTHER 3\n");
        machine.build(&first);
        for (tree, values) in [(&second, "2 1 "), (&third, "1 3 ")] {
            assert_eq!(machine.hits(tree), COMPILES - 1, "{choice} {values}");
            assert!(machine.says(tree).starts_with(values));
        }
    }
}

#[test]
fn what_cannot_be_shared_hits_only_in_its_own_tree() {
    let cases = [(GCC, ["build"; 2]), (CLANG, ["../out.first", "../out.2"])];
    for (compilers, [first, second]) in cases {
        let machine = Machine::new(Choice::Sccache, compilers);
        machine.build(&machine.tree("first", first));
        let second = machine.tree("second", second);
        assert_eq!(machine.hits(&second), 0);
        assert_eq!(machine.hits(&second), COMPILES);
        assert!(!second.program_holds(".first"));
    }
}

#[test]
fn an_editor_that_came_through_a_symlink_keeps_hitting() {
    for (choice, compilers) in [(Choice::Ccache, GCC), (Choice::Sccache, CLANG)] {
        let mut machine = Machine::new(choice, compilers);
        let dir = machine.sample.dir().to_owned();
        machine.sample.env_mut().set("CCACHE_DIR", dir.join("mine"));
        machine.build(&machine.tree("first", "build"));
        let second = machine.tree("second", "build");

        hlsl_fs::symlink(machine.sample.root(), &dir.join("link")).unwrap();
        // Makes CMake regenerate, and so respell the paths.
        let lists = second.worktree.join("src/CMakeLists.txt");
        write(&lists, hd_testkit::read(&lists));
        let tally = Tally::start(&second.build);
        machine
            .run("ninja", &dir.join("link/main.second/build"))
            .env_remove("CCACHE_DIR")
            .env_remove("SCCACHE_SERVER_PORT")
            .env("LC_ALL", "C")
            .ok();
        assert_eq!(tally.finish().unwrap().hits, Some(COMPILES));
    }
}

#[test]
fn a_tree_outlives_its_cache_program() {
    let machine = Machine::new(Choice::Sccache, GCC);
    let tree = machine.tree("first", "build");
    fs_err::remove_file(machine.sample.bin().join("sccache")).unwrap();
    let compiles = machine.build(&tree);
    assert_eq!((compiles.count, compiles.hits), (COMPILES, None));
}

#[test]
fn a_coverage_build_names_its_sources_in_full() {
    let machine = Machine::new(Choice::Ccache, CLANG);
    for name in ["first", "second"] {
        let tree = machine.tree(name, "build");
        let flags = "-DCMAKE_CXX_FLAGS=-fprofile-instr-generate -fcoverage-mapping";
        machine.run("cmake", &tree.build).args([flags, "."]).ok();
        let object = "CMakeFiles/program.dir/main.cpp.o";
        machine.run("ninja", &tree.build).arg(object).ok();
        let show = machine.run("llvm-cov-22", machine.sample.dir());
        let show = show.args(["show", "--empty-profile"]);
        show.arg(tree.build.join(object)).ok().says("int main() {");
    }
}

#[test]
fn a_prefix_command_of_the_users_still_runs_the_compiler() {
    let machine = Machine::new(Choice::Ccache, GCC);
    let config = machine.sample.home().join(".config/ccache/ccache.conf");
    write(config, "prefix_command = mine first\n");
    let script = r#"echo "$1" >>prefixed; shift; exec "$@""#;
    hd_testkit::write_program(machine.sample.bin().join("mine"), script);
    let tree = machine.tree("first", "build");
    machine.build(&tree);
    let prefixed = hd_testkit::read(tree.build.join("prefixed"));
    assert_eq!(prefixed, "first\n".repeat(COMPILES));
}

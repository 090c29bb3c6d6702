//! An edit during a compile puts no wrong object in the cache.

use hd_testkit::{read, write, write_program};
use hlsl_build::cache::Choice;

use crate::project::{Machine, Tree};

/// Edits a file once the cache has made its key, just before the compile itself.
const COMPILER: &str = r#"case " $* " in *' -E '*) ;; *main.cpp*)
  [ ! -e edit ] || { sh edit; rm edit; } ;;
esac
exec clang++-22 "$@""#;

fn another_worktree_gets_its_own_code(choice: Choice) {
    let machine = Machine::new(choice, ["clang-22", "editing-clang++"]);
    write_program(machine.sample.bin().join("editing-clang++"), COMPILER);
    let [first, second] = ["one space", "second"].map(|name| machine.tree(name, "build"));
    for (round, file, from, to) in [
        (1, "src/include/value.h", "VALUE 1", "VALUE 7"),
        (2, "src/main.cpp", "VALUE, OTHER", "7, OTHER"),
    ] {
        let reset = |tree: &Tree| {
            write(
                tree.worktree.join("src/include/value.h"),
                "#define VALUE 1\n",
            );
            let main = tree.worktree.join("src/main.cpp");
            write(&main, format!("{}int round{round};\n", read(&main)));
        };
        reset(&first);
        reset(&second);
        write(
            first.build.join("edit"),
            format!("sed -i 's/{from}/{to}/' ../{file}"),
        );
        machine.ninja(&first).ok();
        assert!(machine.says(&first).starts_with("7 "), "{file}");
        machine.ninja(&second).ok();
        assert!(machine.says(&second).starts_with("1 "), "{file}");
    }
}

#[test]
fn with_ccache() {
    another_worktree_gets_its_own_code(Choice::Ccache);
}

#[test]
fn with_sccache() {
    another_worktree_gets_its_own_code(Choice::Sccache);
}

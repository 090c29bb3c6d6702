//! A small project that compiles from its worktree, its build directory and a
//! second worktree, as LLVM's does.

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Output, Run, Sample, tool, write};
use hlsl_build::cache::{Choice, CompilerCache, Compiles, Settings, Tally};

pub const GCC: [&str; 2] = ["gcc", "g++"];
pub const CLANG: [&str; 2] = ["clang-22", "clang++-22"];
pub const COMPILES: usize = 3;

const CMAKE_LISTS: &str = r#"
cmake_minimum_required(VERSION 3.20)
project(small C CXX)
# GNU ld does not escape the names in its depfile, so with some Ninja would link for ever.
set(CMAKE_LINK_DEPENDS_USE_LINKER FALSE)
configure_file(generated.c.in generated.c)
configure_file(generated.h.in include/generated.h)
add_executable(program main.cpp ${CMAKE_BINARY_DIR}/generated.c ${OTHER}/other.c)
target_include_directories(program PRIVATE include ${CMAKE_BINARY_DIR}/include)
target_include_directories(program SYSTEM PRIVATE ${OTHER}/include)
include(more.cmake OPTIONAL)
"#;

const MAIN: &str = r#"#include <stdio.h>
#include <other.h>
#include "value.h"
#include "generated.h"
extern "C" const char *generated(void), *other(void);
int main() {
  printf("%d %d %s %s %s\n", VALUE, OTHER, __FILE__, generated(), other());
}
"#;

pub fn free_port() -> u16 {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}

/// A private home, cache and sccache server.
pub struct Machine {
    pub sample: Sample,
    pub settings: Settings,
    compilers: [&'static str; 2],
}

pub struct Tree {
    pub worktree: Utf8PathBuf,
    pub other: Utf8PathBuf,
    pub build: Utf8PathBuf,
}

impl Machine {
    pub fn new(choice: Choice, compilers: [&'static str; 2]) -> Self {
        let mut sample = Sample::builder().upstreams_only().build();
        hlsl_fs::symlink(&tool("conda/bin/sccache"), &sample.bin().join("sccache")).unwrap();
        // On a Unix socket, compiles that start together start a server each.
        let port = free_port().to_string();
        sample.env_mut().set("SCCACHE_SERVER_PORT", port);
        let mut settings = Settings::default();
        settings.choice = choice;
        Self {
            sample,
            settings,
            compilers,
        }
    }

    pub fn cache(&self) -> CompilerCache {
        CompilerCache::select(&self.settings, &Default::default(), self.sample.env()).unwrap()
    }

    /// Writes the project and configures it.
    pub fn tree(&self, name: &str, build_dir: &str) -> Tree {
        let worktree = self.sample.root().join(format!("main.{name}"));
        let other = self.sample.root().join(format!("other.{name}"));
        let names_itself = |name| format!("const char *{name}(void) {{ return __FILE__; }}\n");
        write(worktree.join("src/CMakeLists.txt"), CMAKE_LISTS);
        write(worktree.join("src/main.cpp"), MAIN);
        write(worktree.join("src/include/value.h"), "#define VALUE 1\n");
        write(worktree.join("src/generated.h.in"), "typedef int number;\n");
        write(
            worktree.join("src/generated.c.in"),
            names_itself("generated"),
        );
        write(other.join("other.c"), names_itself("other"));
        write(other.join("include/other.h"), "#define OTHER 1\n");
        let tree = Tree {
            build: hlsl_fs::resolve_path(&worktree.join(build_dir)),
            worktree,
            other,
        };
        let [c, cxx] = self.compilers;
        self.run("cmake", &tree.worktree)
            .args(["-GNinja", "-Ssrc", "-B", tree.build.as_str()])
            .args([
                "-DCMAKE_BUILD_TYPE=Debug",
                &format!("-DOTHER={}", tree.other),
            ])
            .args(self.install(&tree))
            .env("CC", c)
            .env("CXX", cxx)
            .ok();
        tree
    }

    /// Installs the launcher, and returns the arguments that CMake needs for it.
    pub fn install(&self, tree: &Tree) -> Vec<String> {
        let launcher = self.cache().launcher(&tree.worktree, &tree.build);
        let launcher = launcher.with_other_worktree("other", &tree.other);
        let launcher = launcher.with_precompiled_headers();
        launcher.install().unwrap();
        launcher.cmake_arguments()
    }

    pub fn run(&self, program: &str, dir: &Utf8Path) -> Run {
        self.sample.run(program, dir)
    }

    pub fn ninja(&self, tree: &Tree) -> Output {
        self.run("ninja", &tree.build).output()
    }

    pub fn build(&self, tree: &Tree) -> Compiles {
        let tally = Tally::start(&tree.build);
        self.ninja(tree).ok();
        tally.finish().expect("something is compiled")
    }

    /// Builds everything anew, and returns the hits.
    pub fn hits(&self, tree: &Tree) -> usize {
        self.run("ninja", &tree.build).arg("clean").ok();
        let compiles = self.build(tree);
        assert_eq!(compiles.count, COMPILES);
        compiles.hits.unwrap()
    }

    pub fn says(&self, tree: &Tree) -> String {
        let program = tree.build.join("program");
        self.run(program.as_str(), &tree.build).ok().stdout
    }

    /// The source file that a debugger started in the worktree opens for a function.
    pub fn debugger_opens(&self, tree: &Tree, function: &str) -> Utf8PathBuf {
        let list = format!("list {function}");
        let gdb = self.run("gdb", &tree.worktree);
        let gdb = gdb.args(["-nx", "-batch", "-ex", &list, "-ex", "info source"]);
        let said = gdb.arg(tree.build.join("program")).ok();
        let mut lines = said.stdout.lines();
        let file = lines.find_map(|line| line.strip_prefix("Located in "));
        hlsl_fs::canonicalize(file.unwrap_or_else(|| panic!("{said}"))).unwrap()
    }

    pub fn stop_sccache(&self) {
        if self.settings.choice == Choice::Sccache && self.sample.env().which("sccache").is_some() {
            let sccache = self.run("sccache", self.sample.dir());
            sccache.arg("--stop-server").output();
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.stop_sccache();
    }
}

impl Tree {
    pub fn program_holds(&self, text: &str) -> bool {
        let program = fs_err::read(self.build.join("program")).unwrap();
        String::from_utf8_lossy(&program).contains(text)
    }
}

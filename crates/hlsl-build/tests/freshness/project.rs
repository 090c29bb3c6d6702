//! A small C project, with the targets of an LLVM distribution.

use std::cell::RefCell;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{read, require_sh, write};
use hlsl_build::{
    Configuration, Event, Placeholders, Plan, Planner, Refresh, Result, Runner, Template,
    TemplateName, Tree,
};
use hlsl_fs::Environment;

const CMAKE_LISTS: &str = r#"
cmake_minimum_required(VERSION 3.20)
set(CMAKE_C_COMPILER_FORCED TRUE)
set(shell sh)
if(CMAKE_HOST_WIN32)
  set(shell python -IS)
endif()
set(CMAKE_C_COMPILER_LAUNCHER ${shell} ${CMAKE_SOURCE_DIR}/../launcher)
project(Small C)
include(options.cmake)
file(GLOB parts parts/*.c)
add_executable(program main.c ${parts})
target_include_directories(program PRIVATE first second)
target_compile_definitions(program PRIVATE OPTION=${OPTION})
add_custom_command(OUTPUT table.h DEPENDS table.txt
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${CMAKE_SOURCE_DIR}/table.txt table.h)
target_sources(program PRIVATE table.h)
target_include_directories(program PRIVATE ${CMAKE_BINARY_DIR})

install(TARGETS program DESTINATION bin)
install(FILES options.cmake DESTINATION lib/cmake/llvm RENAME LLVMConfig.cmake)
install(DIRECTORY headers/ DESTINATION include)
install(CODE "execute_process(COMMAND ${shell} ${CMAKE_SOURCE_DIR}/../after-install
  COMMAND_ERROR_IS_FATAL ANY)")
add_custom_target(distribution DEPENDS program)
add_custom_target(install-distribution
  COMMAND ${CMAKE_COMMAND} -P cmake_install.cmake USES_TERMINAL)
add_dependencies(install-distribution distribution)
"#;

const MAIN: &str = r#"#include <value.h>
#include "table.h"
int printf(const char *, ...);
int main(void) { printf("main=1 value=%d table=%d option=%d", VALUE, TABLE, OPTION); }
"#;

/// Notes each compile, and runs the hooks around that of `main.c`.
#[cfg(unix)]
const LAUNCHER: &str = r#"cd=${0%/*}
case $* in *main.c) . "$cd/before-compile" ;; esac
"$@" || exit
for source; do :; done
echo "${source##*/}" >>"$cd/compiled"
case $* in *main.c) . "$cd/after-compile" ;; esac"#;

/// It runs no hook.
#[cfg(windows)]
const LAUNCHER: &str = r#"import os, subprocess, sys
status = subprocess.call(sys.argv[1:])
with open(os.path.dirname(sys.argv[0]) + "/compiled", "a") as log:
    log.write("" if status else os.path.basename(sys.argv[-1]) + "\n")
sys.exit(status)"#;

pub struct Project {
    pub top: Utf8PathBuf,
    pub prefix: Utf8PathBuf,
    pub tree: Tree,
    pub env: Environment,
    around: Utf8PathBuf,
    reasons: RefCell<Vec<String>>,
    _dir: tempfile::TempDir,
}

impl Project {
    pub fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let around = hlsl_fs::canonicalize(dir.path()).unwrap();
        let top = around.join("src");
        for (name, text) in [
            ("CMakeLists.txt", CMAKE_LISTS),
            ("script.cmake", ""),
            ("options.cmake", "set(OPTION 1)\n"),
            ("main.c", MAIN),
            ("parts/part.c", "int part;\n"),
            ("first/unused.h", ""),
            ("second/value.h", "#define VALUE 1\n"),
            ("table.txt", "#define TABLE 1\n"),
            ("headers/public.h", "// 1\n"),
            ("../before-compile", ""),
            ("../after-compile", ""),
            ("../after-install", ""),
            ("../compiled", ""),
            ("../launcher", LAUNCHER),
        ] {
            write(top.join(name), text);
        }
        Self {
            tree: Tree::new(top.join("build"), &top, around.join("build.lock")),
            prefix: around.join("prefix"),
            top,
            around,
            env: Environment::from_env(),
            reasons: RefCell::default(),
            _dir: dir,
        }
    }

    pub fn built() -> Self {
        let project = Self::new();
        project.build().unwrap();
        project.take_compiled();
        project
    }

    pub fn configuration(&self) -> Configuration {
        let words = [
            format!("-C{}/script.cmake", self.top),
            format!(
                "-DCMAKE_INSTALL_PREFIX={}",
                hlsl_fs::with_slashes(&self.prefix)
            ),
        ];
        let template = Template::new(TemplateName::Dxc, words, "a test").unwrap();
        Configuration::new(&self.top, &template, &Placeholders::default()).unwrap()
    }

    pub fn planner(&self) -> Planner<'_> {
        Planner::new(&self.tree, &self.env, &|_| Ok(false))
    }

    pub fn build_plan(&self) -> Plan {
        let plan = (self.planner()).update(&self.configuration(), Refresh::IfStale, &[]);
        plan.unwrap()
    }

    pub fn install_plan(&self) -> Plan {
        let plan =
            self.planner()
                .distribution(&self.configuration(), Refresh::IfStale, &self.prefix);
        plan.unwrap()
    }

    pub fn run(&self, plan: Plan) -> Result<()> {
        self.reasons.borrow_mut().clear();
        let note = |event: Event| {
            if let Event::Started(step) = event {
                self.reasons.borrow_mut().push(step.reason().into());
            }
        };
        Runner::new("a test", note).run_all(plan, &self.env)
    }

    /// Brings the tree up to date, and gives what its program says.
    pub fn build(&self) -> Result<String> {
        self.run(self.build_plan())?;
        Ok(self.output_of(self.tree.dir().join("program").as_str(), &[]))
    }

    pub fn install(&self) -> Result<()> {
        self.run(self.install_plan())
    }

    /// Why each step of the last plan ran.
    pub fn reasons(&self) -> String {
        self.reasons.borrow().join("\n")
    }

    /// Runs a program in the tree.
    pub fn output_of(&self, program: &str, arguments: &[&str]) -> String {
        let mut command = self.env.command(program);
        let output = command
            .args(arguments)
            .current_dir(self.tree.dir())
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// The sources compiled since this was last asked, sorted.
    pub fn take_compiled(&self) -> Vec<String> {
        let log = self.around.join("compiled");
        let mut names = Vec::from_iter(read(&log).lines().map(String::from));
        write(log, "");
        names.sort();
        names
    }

    /// Runs `script` among the sources, each time that `point` is reached.
    pub fn hook(&self, point: &str, script: &str) {
        require_sh();
        write(
            self.around.join(point),
            format!("(cd {}; {script})", self.top),
        );
    }

    /// The same for the next time alone.
    pub fn hook_once(&self, point: &str, script: &str) {
        self.hook(point, &format!(": >../{point}; {script}"));
    }

    /// Edits a file in place, and leaves it its size and modification time.
    pub fn edit_unseen(&self, name: impl AsRef<Utf8Path>, from: &str, to: &str) {
        let path = self.top.join(name);
        let time = path.metadata().unwrap().modified().unwrap();
        assert!(from.len() == to.len() && read(&path).contains(from));
        write(&path, read(&path).replace(from, to));
        set_time(&path, time);
    }

    /// Adds a file that looks older than any build.
    pub fn add_old(&self, name: &str, text: &str) {
        let path = self.top.join(name);
        write(&path, text);
        set_time(&path, SystemTime::now() - Duration::from_secs(3600));
    }
}

fn set_time(path: &Utf8Path, time: SystemTime) {
    let file = std::fs::File::options().write(true).open(path);
    file.unwrap().set_modified(time).unwrap();
}

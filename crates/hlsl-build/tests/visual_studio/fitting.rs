//! With the real CMake, and Linux's clang-cl compiling for Windows.

use camino::Utf8PathBuf;
use hd_testkit::{LLVM_PREFIX, read, write};
use hlsl_build::visual_studio::CompilerChoice;
use hlsl_build::{
    Arguments, Configuration, Placeholder, Placeholders, Planner, Refresh, Runner, Staleness,
    Template, TemplateName, Tree,
};
use hlsl_fs::Environment;

const COMPILER: &str = "CMAKE_CXX_COMPILER";
const DEBUG_FORMAT: &str = "CMAKE_MSVC_DEBUG_INFORMATION_FORMAT";

/// It has DXC's old policies, and its rule for /Zi. There is no SDK to link with.
const PROJECT: &str = r#"
cmake_minimum_required(VERSION 3.17)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
project(Small CXX)
if(NOT CMAKE_MSVC_DEBUG_INFORMATION_FORMAT)
  add_compile_options(/Zi)
endif()
add_library(small STATIC small.cpp)
"#;

struct Machine {
    dir: Utf8PathBuf,
    tree: Tree,
    env: Environment,
    _dir: tempfile::TempDir,
}

impl Machine {
    fn with(programs: &[&str]) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let dir = hlsl_fs::canonicalize(temporary.path()).unwrap();
        write(dir.join("src/CMakeLists.txt"), PROJECT);
        write(dir.join("src/small.cpp"), "int small() { return 1; }\n");
        let mut machine = Self {
            tree: Tree::new(dir.join("src/build"), dir.join("src"), dir.join("lock")),
            env: Environment::from_iter([("VSCMD_VER", "17.14")]),
            dir,
            _dir: temporary,
        };
        machine.install("VS 1", programs);
        machine
    }

    /// Makes a toolset, and puts it on `PATH` in place of the last. Clang acts as `cl` by that name.
    fn install(&mut self, toolset: &str, programs: &[&str]) {
        let (bin, system) = (self.dir.join(toolset), Environment::from_env());
        fs_err::create_dir(&bin).unwrap();
        for &name in programs
            .iter()
            .chain(&["cmake", "ninja", "llvm-lib", "llvm-rc"])
        {
            let real = match name {
                "cmake" | "ninja" => system.which(name).unwrap(),
                // Nothing is linked, so LLD need not be installed.
                "lld-link" | "ld.lld" => system.which("true").unwrap(),
                "cl" => format!("{LLVM_PREFIX}/bin/clang").into(),
                _ => format!("{LLVM_PREFIX}/bin/{name}").into(),
            };
            assert!(real.exists(), "{real} is not installed");
            hlsl_fs::symlink(&real, &bin.join(name)).unwrap();
        }
        self.env.set("PATH", bin);
    }

    fn fitted(&self, name: TemplateName, options: &[&str], build_type: &str) -> Configuration {
        let template = Template::new(name, options.iter().copied(), "a test").unwrap();
        let values = Placeholders::default().with(Placeholder::BuildType, build_type);
        let mut wanted = Configuration::new(self.dir.join("src"), &template, &values).unwrap();
        (wanted.fit_to_msvc(name, Some(&self.tree), &self.env)).unwrap();
        wanted
    }

    fn compiler(&self, name: TemplateName, options: &[&str]) -> Option<String> {
        let wanted = self.fitted(name, options, "Debug");
        let path = wanted.arguments().value(COMPILER)?;
        Some(path.trim_start_matches(self.dir.as_str()).into())
    }

    /// Gives the compiler's command.
    fn build(&self, wanted: &Configuration) -> String {
        let planner = Planner::new(&self.tree, &self.env, &|_| Ok(false));
        let plan = planner.update(wanted, Refresh::IfStale, &[]).unwrap();
        (Runner::new("a test", |_| ()).run_all(plan, &self.env)).unwrap();
        read(self.tree.dir().join("compile_commands.json"))
    }
}

#[test]
fn debug_information_is_in_the_objects_and_a_release_has_none() {
    let machine = Machine::with(&["clang-cl", "lld-link"]);
    let build = |build_type| machine.build(&machine.fitted(TemplateName::Dxc, &[], build_type));
    let command = build("RelWithDebInfo");
    assert!(
        command.contains("Z7") && !command.contains("Zi "),
        "{command}"
    );
    let command = build("Release");
    assert!(
        !command.contains("Z7") && !command.contains("Zi "),
        "{command}"
    );
}

#[test]
fn llvm_gets_clang_cl_and_dxc_msvc_unless_the_user_has_chosen() {
    let mut machine = Machine::with(&["cl", "clang-cl"]);
    let llvm = |machine: &Machine, options: &[&str]| machine.compiler(TemplateName::Llvm, options);
    assert_eq!(llvm(&machine, &[]).unwrap(), "/VS 1/clang-cl");
    assert_eq!(
        machine.compiler(TemplateName::Dxc, &[]).unwrap(),
        "/VS 1/cl"
    );
    assert_eq!(llvm(&machine, &["-DCMAKE_CXX_COMPILER=cl"]).unwrap(), "cl");
    assert_eq!(llvm(&machine, &["--toolchain", "mine.cmake"]), None);
    let script = machine.dir.join("mine.cmake");
    write(&script, "set(CMAKE_CXX_COMPILER cl CACHE STRING \"\")");
    assert_eq!(llvm(&machine, &["-C", script.as_str()]), None);

    let format = |machine: &Machine, options: &[&str]| {
        let wanted = machine.fitted(TemplateName::Llvm, options, "Debug");
        wanted.arguments().value(DEBUG_FORMAT).map(String::from)
    };
    let own = format!("-D{DEBUG_FORMAT}=ProgramDatabase");
    assert_eq!(format(&machine, &[&own]).unwrap(), "ProgramDatabase");
    machine.env.set("CXX", "cl");
    assert_eq!(llvm(&machine, &[]), None);
    assert!(format(&machine, &[]).is_some());
    machine.env.set("CXX", "g++");
    assert_eq!(format(&machine, &[]), None);
    machine.env.remove("CXX");
    machine.env.remove("VSCMD_VER");
    assert_eq!((llvm(&machine, &[]), format(&machine, &[])), (None, None));
}

#[test]
fn a_tree_keeps_its_kind_of_compiler_and_follows_a_new_toolset() {
    let mut machine = Machine::with(&["cl", "lld-link"]);
    let wanted = |machine: &Machine| machine.fitted(TemplateName::LlvmDist, &[], "Debug");
    let staleness = |machine: &Machine| machine.tree.staleness(&wanted(machine)).unwrap();
    machine.build(&wanted(&machine));
    assert_eq!(staleness(&machine), None);
    machine.install("VS 2", &["cl", "clang-cl", "lld-link"]);
    assert!(matches!(staleness(&machine), Some(Staleness::Arguments(_))));
    assert!(machine.build(&wanted(&machine)).contains("VS 2/cl\\\" "));
    assert_eq!(staleness(&machine), None);
}

#[test]
fn a_tree_from_before_these_options_is_not_made_stale() {
    let mut machine = Machine::with(&["clang-cl", "lld-link"]);
    machine.env.remove("VSCMD_VER");
    machine.env.set("CXX", "clang-cl");
    machine.build(&machine.fitted(TemplateName::Dxc, &[], "Debug"));
    machine.env.set("VSCMD_VER", "17.14");
    machine.env.remove("CXX");
    let wanted = machine.fitted(TemplateName::Dxc, &[], "Debug");
    assert_eq!(machine.tree.staleness(&wanted).unwrap(), None);
    machine.env.set("CXX", "g++");
    let choice = CompilerChoice::of(wanted.arguments(), Some(&machine.tree), &machine.env);
    assert_eq!(choice, CompilerChoice::Msvc);
}

#[test]
fn lld_is_asked_for_where_lld_link_is() {
    for (program, value) in [("lld-link", Some("ON")), ("ld.lld", None)] {
        let template = Template::built_in(TemplateName::Llvm, &Machine::with(&[program]).env);
        assert_eq!(template.arguments().value("LLVM_ENABLE_LLD"), value);
    }
}

#[test]
fn a_compiler_is_known_by_its_name_however_that_is_written() {
    use CompilerChoice::{Msvc, Open, Other};
    for (command, choice) in [
        (r#""C:\Program Files\LLVM\bin\Clang-CL.EXE" -m64"#, Msvc),
        ("sccache cl", Msvc),
        ("clang-cl-22", Msvc),
        (r"C:\cl\bin\x86_64-w64-mingw32-gcc.exe", Other),
        ("clang", Other),
        ("", Open),
    ] {
        let env = Environment::from_iter([("CC", command)]);
        let found = CompilerChoice::of(&Arguments::default(), None, &env);
        assert_eq!(found, choice, "{command}");
    }
}

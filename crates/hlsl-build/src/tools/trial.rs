use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use super::program::{broken, run};
use super::{Fault, Program};

/// The options that change which tools CMake finds. Any other is left out: a
/// launcher, for one, would write to the user's cache.
const TOOL_OPTIONS: [&str; 14] = [
    "CMAKE_C_COMPILER",
    "CMAKE_CXX_COMPILER",
    "CMAKE_MAKE_PROGRAM",
    "CMAKE_PREFIX_PATH",
    "CMAKE_SYSROOT",
    "CMAKE_TOOLCHAIN_FILE",
    "LLVM_ENABLE_LLD",
    "LLVM_USE_LINKER",
    "Python3_EXECUTABLE",
    "Python3_ROOT_DIR",
    "Vulkan_INCLUDE_DIR",
    "Vulkan_LIBRARY",
    "ZLIB_INCLUDE_DIR",
    "ZLIB_LIBRARY",
];

/// What CMake found when it configured a small project. Only CMake can say
/// which compiler and Python it will take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The C++ compiler, if it and the C compiler both compile and link.
    pub compiler: Result<Program, Fault>,
    /// The linker that the options name, such as `lld`, and whether the compiler
    /// can use it. `None` for the compiler's own.
    pub linker: Option<(String, bool)>,
    /// The Python that will run lit, if there is one of 3.8 or later.
    pub python: Option<Python>,
    /// Vulkan's headers, without which the offload suite has no Vulkan tests.
    /// They are looked for only when the compiler works.
    pub vulkan_headers: Option<Utf8PathBuf>,
    /// zlib's headers, which the offload suite's libpng needs. They too are looked for only
    /// when the compiler works.
    pub zlib_headers: Option<Utf8PathBuf>,
    pub(super) lacks_metal_converter: bool,
}

/// The Python that CMake finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Python {
    /// The interpreter.
    pub program: Program,
    /// Those of `PyYAML` and `psutil` that it cannot import. The offload suite
    /// needs both.
    pub missing_packages: Vec<&'static str>,
}

impl Trial {
    /// Configures the project with Ninja, and with those `-D` options among
    /// `arguments` that choose tools. Fails if CMake cannot even start on it.
    pub fn run(cmake: &Program, arguments: &[String], env: &Environment) -> Result<Self, Fault> {
        Self::run_with(&[], cmake, arguments, env)
    }

    pub(super) fn run_with(
        own_options: &[&str],
        cmake: &Program,
        arguments: &[String],
        env: &Environment,
    ) -> Result<Self, Fault> {
        let (_scratch, dir) = scratch_with("CMakeLists.txt", include_str!("trial.cmake"))
            .map_err(|cause| broken(&cmake.path, cause))?;
        let options = arguments.iter().filter(|argument| {
            let definition = argument.strip_prefix("-D").unwrap_or_default();
            TOOL_OPTIONS.contains(&definition.split([':', '=']).next().unwrap_or_default())
        });
        let configured = run(&cmake.path, env, |command| {
            (command.args(["-GNinja", "-S.", "-Bbuild"]).args(options))
                .args(own_options)
                .current_dir(&dir)
                // `cc` itself may be ccache.
                .env("CCACHE_DISABLE", "1")
                .env_remove("CMAKE_C_COMPILER_LAUNCHER")
                .env_remove("CMAKE_CXX_COMPILER_LAUNCHER")
        });
        let answer = |name| hlsl_fs::read_text(&dir.join(format!("build/{name}.answer"))).ok()?;
        let failure = || configured.clone().err().unwrap_or(Fault::Missing);
        let python = answer("python").ok_or_else(failure)?;
        Ok(Self {
            compiler: (answer("compiler").as_deref().and_then(program)).ok_or_else(failure),
            linker: answer("linker").and_then(|text| {
                let mut lines = text.lines();
                Some((lines.next()?.into(), lines.next() == Some("1")))
            }),
            python: program(&python).map(|program| Python::inspect(program, &dir, env)),
            vulkan_headers: answer("vulkan").map(Into::into),
            zlib_headers: answer("zlib").map(Into::into),
            lacks_metal_converter: answer("metal").is_some_and(|it| it.ends_with("NOTFOUND")),
        })
    }
}

impl Python {
    fn inspect(program: Program, empty_dir: &Utf8Path, env: &Environment) -> Self {
        let lacks = |module| {
            run(&program.path, env, |command| {
                let import = format!("import {module}");
                command.args(["-B", "-c", &import]).current_dir(empty_dir)
            })
            .is_err()
        };
        let packages = [("PyYAML", "yaml"), ("psutil", "psutil")].into_iter();
        let missing = packages.filter_map(|(package, module)| lacks(module).then_some(package));
        Self {
            missing_packages: missing.collect(),
            program,
        }
    }
}

/// Has `dxc` compile a shader to SPIR-V, which a DXC built without that back
/// end refuses.
pub fn check_spirv(dxc: &Utf8Path, env: &Environment) -> Result<(), Fault> {
    let (_scratch, dir) = scratch_with("trial.hlsl", "[numthreads(1, 1, 1)] void main() {}\n")
        .map_err(|cause| broken(dxc, cause))?;
    let arguments = ["-T", "cs_6_0", "-spirv", "-Fo", "trial.spv", "trial.hlsl"];
    run(dxc, env, |command| {
        command.args(arguments).current_dir(&dir)
    })
    .map(drop)
}

fn scratch_with(name: &str, text: &str) -> hlsl_fs::Result<(tempfile::TempDir, Utf8PathBuf)> {
    let scratch = tempfile::tempdir()?;
    let dir = hlsl_fs::canonicalize(scratch.path())?;
    fs_err::write(dir.join(name), text)?;
    Ok((scratch, dir))
}

/// An answer of two lines: a path, then a version.
fn program(answer: &str) -> Option<Program> {
    let mut lines = answer.lines();
    Some(Program {
        path: lines.next()?.into(),
        version: lines.next().unwrap_or_default().into(),
    })
}

//! The command that installs something on this machine.

use hlsl_bootstrap::Tool;
use hlsl_build::tools::Program;
use hlsl_fs::Environment;

use super::check::BOOTSTRAP;
use crate::context::Context;
use crate::{Error, shell_line};

/// Each by the program that shows it is in use. The last serves anywhere.
const INSTALLERS: [(&str, &str); 5] = [
    ("apt-get", "sudo apt-get install"),
    ("dnf", "sudo dnf install"),
    ("pacman", "sudo pacman -S"),
    ("brew", "brew install"),
    ("micromamba", "micromamba install -c conda-forge"),
];

/// What each installer calls something.
#[derive(Clone, Copy)]
pub(crate) struct Package([&'static str; INSTALLERS.len()]);

#[rustfmt::skip]
impl Package {
    pub(crate) const GIT: Self = Self(["git"; 5]);
    pub(crate) const CCACHE: Self = Self(["ccache"; 5]);
    pub(crate) const LLD: Self = Self(["lld"; 5]);
    pub(crate) const NINJA: Self = Self(["ninja-build", "ninja-build", "ninja", "ninja", "ninja"]);
    pub(crate) const COMPILER: Self = Self(["build-essential", "gcc-c++", "base-devel", "llvm", "c-compiler cxx-compiler"]);
    pub(crate) const PYTHON: Self = Self(["python3 python3-yaml python3-psutil", "python3 python3-pyyaml python3-psutil", "python python-yaml python-psutil", "python", "python pyyaml psutil"]);
    pub(crate) const VULKAN_HEADERS: Self = Self(["libvulkan-dev", "vulkan-loader-devel", "vulkan-headers", "vulkan-headers", "libvulkan-headers"]);
    pub(crate) const VULKAN_LOADER: Self = Self(["libvulkan1", "vulkan-loader", "vulkan-icd-loader", "vulkan-loader", "libvulkan-loader"]);
    pub(crate) const VALIDATION_LAYER: Self = Self(["vulkan-validationlayers", "vulkan-validation-layers", "vulkan-validation-layers", "vulkan-validationlayers", "vulkan-validation-layers"]);
    pub(crate) const SPIRV_TOOLS: Self = Self(["spirv-tools"; 5]);
    pub(crate) const ZLIB: Self = Self(["zlib1g-dev", "zlib-devel", "zlib", "zlib", "zlib"]);
    pub(crate) const GDB: Self = Self(["gdb"; 5]);
    pub(crate) const LLDB: Self = Self(["lldb", "lldb", "lldb", "llvm", "lldb"]);
    pub(crate) const LAVAPIPE: Self = Self(["mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-swrast", "mesa", "mesa-lavapipe"]);
}

/// Distributions lag behind what the offload suite asks for.
pub(super) const NEWEST_CMAKE: &str = "pipx install cmake";

impl Package {
    /// The refusal of a request that needs `what` from this package.
    pub(crate) fn missing(self, what: &str, purpose: &'static str, env: &Environment) -> Error {
        let (what, fix) = (what.into(), self.command(env));
        Error::MissingTool { what, purpose, fix }
    }

    pub(crate) fn command(self, env: &Environment) -> String {
        let present = INSTALLERS
            .iter()
            .position(|(program, _)| env.which(program).is_some());
        let index = present.unwrap_or(INSTALLERS.len() - 1);
        format!("{} {}", INSTALLERS[index].1, self.0[index])
    }
}

/// Whether the user has named this tool, so that no bootstrapped one would be taken.
pub(super) fn is_chosen(tool: Tool, arguments: &[String], ctx: &Context) -> bool {
    let (options, variables): (&[_], &[_]) = match tool {
        Tool::Compiler => (
            &[
                "CMAKE_C_COMPILER",
                "CMAKE_CXX_COMPILER",
                "CMAKE_TOOLCHAIN_FILE",
            ],
            &["CC", "CXX", "CMAKE_TOOLCHAIN_FILE"],
        ),
        Tool::Python => (
            &["Python3_EXECUTABLE", "Python3_ROOT_DIR"],
            &["Python3_ROOT_DIR"],
        ),
        _ => return false,
    };
    let defined = arguments.iter().filter_map(|it| it.strip_prefix("-D"));
    let mut names = defined.filter_map(|it| it.split([':', '=']).next());
    let is_users = |it: &&str| (ctx.env.get(it)).is_some_and(|it| !ctx.tools.has(it.into()));
    names.any(|it| options.contains(&it)) || variables.iter().any(is_users)
}

/// The way to a Python with these packages, for a tree with these arguments.
pub(crate) fn python_fix(
    ctx: &Context,
    arguments: &[String],
    python: &Program,
    missing: &[&str],
) -> String {
    match is_chosen(Tool::Python, arguments, ctx) {
        true => python_packages_command(python, missing, &ctx.env),
        false => BOOTSTRAP.into(),
    }
}

pub(super) fn python_packages_command(
    python: &Program,
    missing: &[&str],
    env: &Environment,
) -> String {
    let pip = [python.path.as_str(), "-m", "pip", "install"];
    // A distribution's Python refuses pip.
    match cfg!(target_os = "linux") && python.path.starts_with("/usr/bin") {
        true => Package::PYTHON.command(env),
        false => shell_line(pip.iter().chain(missing)),
    }
}

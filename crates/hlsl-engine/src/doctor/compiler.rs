//! What only CMake can find: the compiler, the linker, Python and the libraries.

use hlsl_bootstrap::Tool;
use hlsl_build::tools::{Python, Trial};
use hlsl_fs::Environment;

use super::check::Check;
use super::install::{Package, is_chosen, python_packages_command};
use super::toolchain::{present, shown};
use crate::context::Context;

pub(super) fn checks(ctx: &Context, trial: &Trial, arguments: &[String]) -> Vec<Check> {
    let (env, works) = (&ctx.env, trial.compiler.is_ok());
    let unless_chosen = |tool| (!is_chosen(tool, arguments, ctx)).then_some(tool);
    let compiler = present("compiler", &trial.compiler, Package::COMPILER.command(env));
    let mut checks = vec![compiler.or_bootstrap(unless_chosen(Tool::Compiler))];
    checks.extend(works.then(|| linker(trial, env)));
    checks.push(python(trial.python.as_ref(), env).or_bootstrap(unless_chosen(Tool::Python)));
    checks.extend(works.then(|| vulkan_headers(trial, env)));
    // Windows has the suite's own copy, and macOS the SDK's.
    checks.extend((works && cfg!(target_os = "linux")).then(|| zlib(trial, env)));
    checks
}

/// What can be told from `PATH` alone.
pub(super) fn without_cmake(ctx: &Context, arguments: &[String]) -> Vec<Check> {
    let check = |name, tool: Tool, package: Package| {
        let is_absent = tool.is_available() && tool.on_path(&ctx.env).is_none();
        let absent = match tool {
            _ if !is_absent || ctx.tools.get(tool).is_some() => None,
            _ if is_chosen(tool, arguments, ctx) => None,
            Tool::Lld => Some(Check::warning(name, "ld.lld is not on PATH")),
            _ => Some(Check::error(name, format!("no {name} is on PATH"))),
        };
        match absent {
            Some(check) => check.fix(package.command(&ctx.env)).or_bootstrap(tool),
            None => Check::warning(name, "not checked: that takes CMake and Ninja"),
        }
    };
    vec![
        check("compiler", Tool::Compiler, Package::COMPILER),
        check("linker", Tool::Lld, Package::LLD),
        check("python", Tool::Python, Package::PYTHON),
    ]
}

fn linker(trial: &Trial, env: &Environment) -> Check {
    let lld = env.which("ld.lld");
    let (check, remedy) = match (&trial.linker, lld) {
        (Some((name, true)), Some(lld)) if name == "lld" => {
            return Check::ok("linker", format!("{name} ({lld})")).at(lld);
        }
        (Some((name, true)), _) => return Check::ok("linker", name),
        (Some((name, false)), _) => {
            let message =
                format!("the llvm template asks for {name}, which the compiler cannot use");
            (
                Check::error("linker", message),
                (name == "lld").then_some(Tool::Lld),
            )
        }
        (None, None) if cfg!(target_os = "linux") => {
            let message = "the compiler's own works; LLD links LLVM faster";
            (Check::warning("linker", message), Some(Tool::Lld))
        }
        (None, _) => return Check::ok("linker", "the compiler's own"),
    };
    check.fix(Package::LLD.command(env)).or_bootstrap(remedy)
}

fn python(python: Option<&Python>, env: &Environment) -> Check {
    let Some(python) = python else {
        return Check::error("python", "CMake finds no Python of 3.8 or later")
            .fix(Package::PYTHON.command(env));
    };
    let (program, missing) = (&python.program, &python.missing_packages);
    let (name, lacks) = (shown(program), missing.join(" and "));
    if missing.is_empty() {
        return Check::ok("python", format!("{name}, with PyYAML and psutil")).at(&program.path);
    }
    let message = format!("{name}, the one that CMake finds, lacks {lacks}");
    Check::error("python", message).fix(python_packages_command(program, missing, env))
}

fn vulkan_headers(trial: &Trial, env: &Environment) -> Check {
    match &trial.vulkan_headers {
        Some(dir) => Check::ok("vk-headers", dir).at(dir),
        None => Check::new(
            super::vulkan::WITHOUT_VULKAN,
            "vk-headers",
            "CMake finds no Vulkan headers, so the offload suite has no Vulkan tests",
        )
        .fix(Package::VULKAN_HEADERS.command(env))
        .or_bootstrap(Tool::Vulkan),
    }
}

fn zlib(trial: &Trial, env: &Environment) -> Check {
    match &trial.zlib_headers {
        Some(dir) => Check::ok("zlib", dir).at(dir),
        None => Check::error("zlib", "CMake finds no zlib, which the offload suite needs")
            .fix(Package::ZLIB.command(env))
            .or_bootstrap(Tool::Zlib),
    }
}

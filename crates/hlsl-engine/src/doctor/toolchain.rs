//! The programs that a build runs.

use hlsl_build::TemplateName;
use hlsl_build::tools::{Fault, Program, Python, Trial, required_cmake};
use hlsl_fs::Environment;
use hlsl_worktree::{Kind, Workspace};

use super::check::{Check, CheckStatus};
use super::install::{NEWEST_CMAKE, Package, python_packages_command};
use crate::cache;
use crate::context::Context;

const OLDEST_GIT: &str = "2.36";
/// What upstream's offload suite asks for, when there is no checkout to read.
const USUAL_CMAKE: &str = "3.31";

pub(crate) fn checks(
    ctx: &Context,
    workspace: Option<&Workspace>,
    arguments: &[String],
) -> Vec<Check> {
    let env = &ctx.env;
    let [git, cmake, ninja] = ["git", "cmake", "ninja"].map(|name| Program::find(name, env));
    let mut checks = vec![
        match &git {
            Ok(git) if !git.is_at_least(OLDEST_GIT) => {
                Check::warning("git", format!("{} is older than {OLDEST_GIT}", shown(git)))
                    .fix(Package::GIT.command(env))
            }
            git => present("git", git, Package::GIT.command(env)),
        },
        match &cmake {
            Ok(cmake) => cmake_version(cmake, workspace),
            cmake => present("cmake", cmake, NEWEST_CMAKE.into()),
        },
        present("ninja", &ninja, Package::NINJA.command(env)),
    ];
    let trial = cmake.ok().filter(|_| ninja.is_ok());
    let trial = trial.map(|cmake| Trial::run(&cmake, arguments, env));
    match &trial {
        Some(Ok(trial)) => {
            let install = Package::COMPILER.command(env);
            checks.push(present("compiler", &trial.compiler, install));
            checks.extend(trial.compiler.is_ok().then(|| linker(trial, env)));
            checks.push(python(trial.python.as_ref(), env));
            checks.extend(trial.compiler.is_ok().then(|| vulkan_headers(trial, env)));
        }
        Some(Err(fault)) => checks.push(Check::error("cmake", fault).fix(NEWEST_CMAKE)),
        None => checks.extend(
            ["compiler", "linker", "python"]
                .map(|name| Check::warning(name, "not checked: that takes CMake and Ninja")),
        ),
    }
    let compiler = trial.and_then(|trial| trial.ok()?.compiler.ok());
    checks.extend(compiler_cache(ctx, compiler.as_ref()));
    checks
}

pub(crate) fn shown(program: &Program) -> String {
    match program.version.as_str() {
        "" => program.path.to_string(),
        version => format!("{version} ({})", program.path),
    }
}

fn present(name: &'static str, program: &Result<Program, Fault>, fix: String) -> Check {
    match program {
        Ok(program) => Check::ok(name, shown(program)),
        Err(Fault::Missing) => Check::error(name, format!("{name} is not on PATH")).fix(fix),
        Err(fault) => Check::error(name, fault).fix(fix),
    }
}

fn cmake_version(cmake: &Program, workspace: Option<&Workspace>) -> Check {
    let worktrees = workspace.map_or(&[][..], Workspace::worktrees);
    let mut unmet = Vec::new();
    for worktree in worktrees {
        let inside = match worktree.kind() {
            Kind::Llvm => TemplateName::Llvm.source_dir(),
            _ => "",
        };
        let required = required_cmake(&worktree.path().join(inside));
        if let Some(required) = required.filter(|required| !cmake.is_at_least(required))
            && !unmet.iter().any(|(_, known)| *known == required)
        {
            unmet.push((worktree.name(), required));
        }
    }
    let mut status = CheckStatus::Error;
    let has_suite = worktrees.iter().any(|it| it.kind() == Kind::Offload);
    if unmet.is_empty() && !has_suite && !cmake.is_at_least(USUAL_CMAKE) {
        status = CheckStatus::Warning;
        unmet.push(("the offload suite", USUAL_CMAKE.into()));
    }
    if unmet.is_empty() {
        return Check::ok("cmake", shown(cmake));
    }
    let need = |(who, version): &(_, _)| format!("{who} needs {version}");
    let needs = Vec::from_iter(unmet.iter().map(need));
    let message = format!("{} is too old: {}", shown(cmake), needs.join(", "));
    Check::new(status, "cmake", message).fix(NEWEST_CMAKE)
}

fn linker(trial: &Trial, env: &Environment) -> Check {
    let check = match &trial.linker {
        Some((name, true)) => return Check::ok("linker", name),
        Some((name, false)) => Check::error(
            "linker",
            format!("the llvm template asks for {name}, which the compiler cannot use"),
        ),
        None if !cfg!(target_os = "linux") || env.which("ld.lld").is_some() => {
            return Check::ok("linker", "the compiler's own");
        }
        None => Check::warning("linker", "the compiler's own works; LLD links LLVM faster"),
    };
    check.fix(Package::LLD.command(env))
}

fn python(python: Option<&Python>, env: &Environment) -> Check {
    let Some(python) = python else {
        return Check::error("python", "CMake finds no Python of 3.8 or later")
            .fix(Package::PYTHON.command(env));
    };
    let (program, missing) = (&python.program, &python.missing_packages);
    let (name, lacks) = (shown(program), missing.join(" and "));
    if missing.is_empty() {
        return Check::ok("python", format!("{name}, with PyYAML and psutil"));
    }
    let message = format!("{name}, the one that CMake finds, lacks {lacks}");
    Check::error("python", message).fix(python_packages_command(program, missing, env))
}

fn vulkan_headers(trial: &Trial, env: &Environment) -> Check {
    match &trial.vulkan_headers {
        Some(dir) => Check::ok("vk-headers", dir),
        None => Check::new(
            super::vulkan::WITHOUT_VULKAN,
            "vk-headers",
            "CMake finds no Vulkan headers, so the offload suite has no Vulkan tests",
        )
        .fix(Package::VULKAN_HEADERS.command(env)),
    }
}

/// `None` when the settings cannot be read, which is reported already.
fn compiler_cache(ctx: &Context, compiler: Option<&Program>) -> Option<Check> {
    ctx.settings().ok()?;
    let fix = match ctx.env.which("ccache") {
        Some(_) => crate::Shell::USERS.export("HLSL_CACHE", "ccache"),
        None => Package::CCACHE.command(&ctx.env),
    };
    Some(match cache::sharing(ctx, compiler.map(|it| &*it.path)) {
        Ok(found) if found.remedy.is_none() => Check::ok("cache", found.message),
        Ok(found) => Check::warning("cache", found.message).fix(fix),
        Err(error) => Check::of_error("cache", error),
    })
}

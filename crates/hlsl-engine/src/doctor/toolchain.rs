//! The programs that a build runs.

use hlsl_bootstrap::Tool;
use hlsl_build::TemplateName;
use hlsl_build::cache::Choice;
use hlsl_build::tools::{Fault, Program, Trial, required_cmake};
use hlsl_fs::Environment;
use hlsl_worktree::{Kind, Workspace};

use super::check::{Check, CheckStatus};
use super::compiler;
use super::install::{NEWEST_CMAKE, Package};
use crate::context::Context;
use crate::{Error, cache};

const OLDEST_GIT: &str = "2.36";
/// What upstream's offload suite asks for, when there is no checkout to read.
const USUAL_CMAKE: &str = "3.31";
/// 2023.1 rejects a module of the offload suite that is valid.
const OLDEST_SPIRV_TOOLS: &str = "2024";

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
            Ok(cmake) => cmake_version(cmake, workspace).at(&cmake.path),
            cmake => present("cmake", cmake, NEWEST_CMAKE.into()),
        }
        .or_bootstrap(Tool::Cmake),
        present("ninja", &ninja, Package::NINJA.command(env)).or_bootstrap(Tool::Ninja),
    ];
    let trial = cmake.ok().filter(|_| ninja.is_ok());
    let trial = trial.map(|cmake| Trial::run(&cmake, arguments, env));
    match &trial {
        Some(Ok(trial)) => checks.extend(compiler::checks(ctx, trial, arguments)),
        Some(Err(fault)) => {
            let check = Check::error("cmake", fault).fix(NEWEST_CMAKE);
            checks.push(check.or_bootstrap(Tool::Cmake));
        }
        None => checks.extend(compiler::without_cmake(ctx, arguments)),
    }
    let compiler = trial.and_then(|trial| trial.ok()?.compiler.ok());
    checks.extend(compiler_cache(ctx, compiler.as_ref()));
    checks.push(spirv_tools(env));
    checks
}

pub(crate) fn shown(program: &Program) -> String {
    match program.version.as_str() {
        "" => program.path.to_string(),
        version => format!("{version} ({})", program.path),
    }
}

pub(super) fn present(name: &'static str, program: &Result<Program, Fault>, fix: String) -> Check {
    match program {
        Ok(program) => Check::ok(name, shown(program)).at(&program.path),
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

fn spirv_tools(env: &Environment) -> Check {
    const NAME: &str = "spirv-tools";
    let check = match Program::find("spirv-val", env) {
        Ok(it) if it.is_at_least(OLDEST_SPIRV_TOOLS) => {
            return present(NAME, &Ok(it), String::new());
        }
        Ok(it) => Check::warning(NAME, format!("{} rejects valid modules", shown(&it))).at(it.path),
        Err(Fault::Missing) => Check::warning(
            NAME,
            "spirv-val is not on PATH, so invalid SPIR-V is not told from a fault of the driver",
        )
        .fix(Package::SPIRV_TOOLS.command(env)),
        Err(fault) => Check::warning(NAME, fault),
    };
    check.or_bootstrap(Tool::SpirvTools)
}

/// `None` when the settings cannot be read, which is reported already.
fn compiler_cache(ctx: &Context, compiler: Option<&Program>) -> Option<Check> {
    let choice = ctx.settings().ok()?.cache().ok()?.choice;
    let would_be_used = matches!(choice, Choice::Auto | Choice::Ccache);
    let remedy = (would_be_used && ctx.env.which("ccache").is_none()).then_some(Tool::Ccache);
    let fix = match ctx.env.which("ccache") {
        Some(_) => crate::Shell::USERS.export("HLSL_CACHE", "ccache"),
        None => Package::CCACHE.command(&ctx.env),
    };
    Some(match cache::sharing(ctx, compiler.map(|it| &*it.path)) {
        Ok(found) if found.remedy.is_none() => Check {
            path: cache::for_llvm(ctx).ok()?.program().map(Into::into),
            ..Check::ok("cache", found.message)
        },
        Ok(found) => Check::warning("cache", found.message)
            .fix(fix)
            .or_bootstrap(remedy),
        Err(error @ Error::CacheSetting(_, "cache", _)) => {
            Check::of_error("cache", error).or_bootstrap(remedy)
        }
        Err(error) => Check::of_error("cache", error),
    })
}

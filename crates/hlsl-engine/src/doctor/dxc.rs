//! The DXC that the suites would use. Without one the Clang suites still run.

use std::env::consts::EXE_SUFFIX;

use camino::Utf8PathBuf;
use hlsl_build::tools::{Program, check_spirv};
use hlsl_resolve::{Provider, Resolver};
use hlsl_worktree::{Kind, Worktree};

use super::check::Check;
use super::toolchain::shown;
use crate::context::Context;
use crate::{Result, Shell, shell_line};

const NAME: &str = "dxc";

pub(crate) fn check(ctx: &Context, target: Option<&(Resolver, Worktree)>) -> Check {
    let (bin_dir, sources) = match find(ctx, target) {
        Ok(found) => found,
        Err(error) => return Check::of_error(NAME, error),
    };
    let root = || ctx.workspace().ok()?.root_checkout(Kind::Dxc).cloned();
    let build = match sources.or_else(root) {
        Some(dxc) => shell_line(["hd", "build", "--in", dxc.path().as_str()]),
        None => Shell::USERS.and_then("hd setup --only dxc", "hd build --in DirectXShaderCompiler"),
    };
    let warning = |message: &str| Check::warning(NAME, message).fix(&build);
    let path = bin_dir.map(|dir| dir.join(format!("dxc{EXE_SUFFIX}")));
    let Some(path) = path.filter(|path| path.exists()) else {
        return warning("none is built or on PATH, so only the Clang suites run");
    };
    // Only a compile is proof: not every DXC answers --version.
    let shown = Program::at(&path, &ctx.env).map_or(path.to_string(), |dxc| shown(&dxc));
    match check_spirv(&path, &ctx.env) {
        Ok(()) => Check::ok(NAME, format!("{shown} emits SPIR-V")),
        Err(fault) => warning(&format!(
            "it emits no SPIR-V, so the vk suite fails: {fault}"
        )),
    }
}

/// The directory of the compiler, and the worktree that builds it.
pub(super) fn find(
    ctx: &Context,
    target: Option<&(Resolver, Worktree)>,
) -> Result<(Option<Utf8PathBuf>, Option<Worktree>)> {
    let of_root = || {
        let workspace = ctx.workspace().ok()?;
        let kinds = [Kind::Offload, Kind::Llvm, Kind::Dxc].into_iter();
        let mut roots = kinds.filter_map(|kind| workspace.root_checkout(kind));
        let root = roots.find(|root| root.breakage().is_none())?;
        Some((ctx.resolver().ok()?, root.clone()))
    };
    let Some((resolver, target)) = target.cloned().or_else(of_root) else {
        let named = (ctx.env.get("HLSL_DXC_PREBUILT_DIR")).map(|dir| ctx.cwd.join(dir));
        let on_path = || Some(ctx.env.which("dxc")?.parent()?.into());
        return Ok((named.or_else(on_path), None));
    };
    let (resolver, provider) = match target.kind() {
        Kind::Dxc => (resolver, Some(Provider::Worktree(target))),
        _ => {
            let found = resolver.dependency(&target, Kind::Dxc)?;
            (resolver.for_prerequisite(), found.map(|found| found.value))
        }
    };
    Ok(match provider {
        Some(Provider::Worktree(dxc)) => {
            (Some(resolver.build_dir(&dxc)?.value.join("bin")), Some(dxc))
        }
        Some(Provider::Directory(dir)) => (Some(dir), None),
        _ => (None, None),
    })
}

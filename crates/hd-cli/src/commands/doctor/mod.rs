//! `hd doctor`.

mod check;
mod checkouts;
mod dxc;
mod install;
mod machine;
mod toolchain;
mod vulkan;

use hlsl_build::TemplateName;
use serde_json::json;

use self::check::{Check, Status};
use crate::args::Choose;
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choose: Choose,
    /// Check this Vulkan driver instead of the chosen one
    #[arg(long, value_name = "DRIVER")]
    vk_driver: Option<String>,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let mut checks = Vec::new();
    let workspace = ctx.workspace_if_any().unwrap_or_else(|failure| {
        checks.push(Check::failure("workspace", failure));
        None
    });
    // The flags are about one worktree, so they need one.
    let has_flags = args.choose.target.spec.is_some() || !args.choose.flags().is_empty();
    let target = match args.choose.resolve(ctx) {
        Err(failure) if has_flags => return Err(failure),
        target => target.ok(),
    };
    let cmake_arguments = cmake_arguments(ctx).unwrap_or_else(|failure| {
        checks.push(Check::failure("settings", failure));
        Vec::new()
    });

    checks.extend(toolchain::checks(ctx, workspace, &cmake_arguments));
    checks.push(dxc::check(ctx, target.as_ref()));
    checks.extend(vulkan::checks(ctx, args.vk_driver.as_deref()));
    if let Some(workspace) = workspace {
        checks.extend(checkouts::checks(ctx, workspace, target.as_ref()));
    }
    checks.push(machine::disk(workspace.map_or(&ctx.cwd, |it| it.root())));
    checks.push(machine::hd_on_path(&ctx.env));

    let result = json!({ "workspace": workspace.map(|it| it.root()), "checks": checks });
    ctx.out.result(result, || {
        let text = ctx.out.shorten(check::text(&checks));
        match workspace {
            Some(_) => text,
            None => text + "There is no workspace here, so only the machine was checked.\n",
        }
    })?;
    match checks.iter().any(|check| check.status == Status::Error) {
        true => Err(Failure::reported("doctor")),
        false => Ok(()),
    }
}

/// The LLVM template's arguments, which may choose a compiler, linker or Python.
/// The other templates are read only for their errors.
fn cmake_arguments(ctx: &Context) -> Result<Vec<String>, Failure> {
    let template = |name| ctx.settings()?.template(name, &ctx.env);
    for name in TemplateName::ALL {
        template(name)?;
    }
    Ok(template(TemplateName::Llvm)?
        .expand(&Default::default())
        .words())
}

//! What this machine and workspace lack.

mod check;
mod checkouts;
mod compiler;
mod dxc;
mod host;
mod install;
mod llvm;
mod machine;
mod macos;
mod toolchain;
mod vulkan;
mod windows;
mod wsl;

use camino::Utf8PathBuf;
use hlsl_bootstrap::Tool;
use hlsl_build::TemplateName;

pub(crate) use self::check::BOOTSTRAP;
pub use self::check::{Check, CheckStatus};
pub(crate) use self::install::{Package, python_fix};
use crate::context::Context;
use crate::{BootstrapRequest, Engine, Result, Target};

/// Asks for the machine and the workspace to be checked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DoctorRequest {
    /// The worktree whose choices count.
    pub target: Target,
    /// A Vulkan driver to check in place of the chosen one.
    pub vk_driver: Option<String>,
    /// The real path of the `hd` that asks, which should be the one on `PATH`.
    pub program: Option<Utf8PathBuf>,
}

/// What was found.
#[derive(Debug)]
#[non_exhaustive]
pub struct DoctorOutcome {
    /// With none, only the machine was checked.
    pub workspace: Option<Utf8PathBuf>,
    /// The findings.
    pub checks: Vec<Check>,
}

impl DoctorOutcome {
    /// Whether nothing would stop a build or a test.
    pub fn passed(&self) -> bool {
        self.checks.iter().all(|it| it.status != CheckStatus::Error)
    }
}

impl Engine {
    /// Checks the machine and the workspace, changing nothing.
    pub fn doctor(&self, request: &DoctorRequest) -> Result<DoctorOutcome> {
        let mut ctx = Context::of(self);
        let fault = ctx.tools_fault.take();
        let mut checks = Vec::from_iter(fault.map(|it| Check::of_error("bootstrap", it.into())));
        checks.extend(windows::checks(&mut ctx, &request.target));
        let ctx = &ctx;
        let workspace = ctx.workspace_if_any().unwrap_or_else(|error| {
            checks.push(Check::of_error("workspace", error));
            None
        });
        // Choices are about one worktree, so they need one.
        let is_named = request.target.spec.is_some() || !request.target.choices.is_empty();
        let target = match crate::check::target(ctx, &request.target) {
            Err(error) if is_named => return Err(error),
            target => target.ok(),
        };
        let cmake_arguments = cmake_arguments(ctx).unwrap_or_else(|error| {
            checks.push(Check::of_error("settings", error));
            Vec::new()
        });
        checks.extend(toolchain::checks(ctx, workspace, &cmake_arguments));
        checks.extend(llvm::check(ctx, target.as_ref(), None));
        checks.push(dxc::check(ctx, target.as_ref()));
        checks.extend(vulkan::checks(ctx, request.vk_driver.as_deref()));
        checks.extend(host::checks(ctx, workspace, target.as_ref()));
        if let Some(workspace) = workspace {
            checks.extend(checkouts::checks(ctx, workspace, target.as_ref()));
        }
        checks.push(machine::disk(workspace.map_or(&ctx.cwd, |it| it.root())));
        let program = request.program.as_deref();
        checks.extend(program.map(|own| machine::hd_on_path(own, &ctx.env)));
        for check in &mut checks {
            check.is_bootstrapped = check.path.as_ref().is_some_and(|it| ctx.tools.has(it));
            // It has been tried, and is not enough.
            if check
                .remedy
                .take_if(|it| ctx.tools.get(*it).is_some())
                .is_some()
            {
                check.fix = check.other_fix.take().or(check.fix.take());
            }
        }
        let workspace = workspace.map(|it| it.root().into());
        Ok(DoctorOutcome { workspace, checks })
    }
}

/// The checks that a request to bootstrap could answer.
pub(crate) fn of_tools(ctx: &Context, request: &BootstrapRequest) -> Result<Vec<Check>> {
    // This enters Visual Studio's environment, which has tools of its own.
    let mut ctx = ctx.reread();
    let mut checks = windows::checks(&mut ctx, &Target::default());
    let ctx = &ctx;
    let by_name = request.only.contains(&Tool::Llvm).then_some("system");
    let llvm = request.llvm.as_deref().or(by_name);
    let target = crate::check::target(ctx, &Target::default()).ok();
    checks.extend(toolchain::checks(
        ctx,
        ctx.workspace_if_any()?,
        &cmake_arguments(ctx)?,
    ));
    checks.extend(llvm::check(ctx, target.as_ref(), llvm));
    if request.covers(Tool::Vulkan) || request.covers(Tool::Lavapipe) {
        checks.extend(vulkan::checks(ctx, None));
    }
    Ok(checks)
}

/// The LLVM template's arguments, which may choose a compiler, linker or Python.
/// The other templates are read only for their errors.
fn cmake_arguments(ctx: &Context) -> Result<Vec<String>> {
    let template = |name| ctx.settings()?.template(name, &ctx.env);
    for name in TemplateName::ALL {
        template(name)?;
    }
    let arguments = template(TemplateName::Llvm)?.expand(&Default::default());
    Ok(arguments.words())
}

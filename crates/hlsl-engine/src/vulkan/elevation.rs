//! On Windows the loader ignores its variables in a process that runs as administrator.

use camino::Utf8Path;
use hlsl_fs::Environment;
use hlsl_process::Process;
use hlsl_vk::{Selection, Source};

use super::describe_source;
use crate::context::Context;
use crate::{Error, Result};

pub(crate) const ELEVATED: &str =
    "this shell runs as administrator, so the Vulkan loader ignores any choice of driver";

/// The high and the system integrity level, which are what the loader looks for.
/// Their names are translated, and these are not.
const LEVELS: [&str; 2] = ["S-1-16-12288", "S-1-16-16384"];

/// Only Windows has a `SystemRoot`. Git's `whoami`, which may be first on `PATH`, is another.
pub(crate) fn is_elevated(env: &Environment) -> bool {
    env.get("SystemRoot").is_some_and(|root| {
        let mut command = env.command(Utf8Path::new(root).join("System32/whoami.exe"));
        let said = Process::new(command.arg("/groups")).output();
        let said = said.map(|it| it.stdout).unwrap_or_default();
        (String::from_utf8_lossy(&said).split_whitespace()).any(|it| LEVELS.contains(&it))
    })
}

/// For a program that may or may not load a driver.
pub(crate) fn warn_if_elevated(ctx: &Context) {
    let chosen = || super::select(ctx, ctx.flags.vk_driver.as_deref());
    if is_elevated(&ctx.env) && chosen().is_ok_and(|it| it.name() != "system") {
        ctx.warn(ELEVATED);
    }
}

/// Refuses a driver that the user chose and would not get. The default becomes `system`,
/// which is what will run. So does any choice for suites that take their device `by_name`.
pub(crate) fn allow_for_elevation(
    ctx: &Context,
    chosen: &mut Selection,
    by_name: bool,
) -> Result<()> {
    if chosen.name() == "system" || !is_elevated(&ctx.env) {
        return Ok(());
    } else if !by_name && *chosen.source() != Source::Default {
        let from = describe_source(chosen.source());
        return Err(Error::Elevated(chosen.name().into(), from));
    }
    ctx.warn(format!(
        "{ELEVATED}; `system` is used, and not `{}`",
        chosen.name()
    ));
    *chosen = Selection::named("system", &ctx.cwd, &ctx.env)?;
    Ok(())
}

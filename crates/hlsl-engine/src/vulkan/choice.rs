use std::num::NonZeroU16;
use std::time::Duration;

use hlsl_fs::Environment;
use hlsl_vk::{EnvFile, Prober, Selection};
use hlsl_worktree::Workspace;

use crate::context::Context;
use crate::{Error, Result};

pub(crate) const NO_LAVAPIPE: &str =
    "lavapipe, the default Vulkan driver, is not installed, so `system` is used";

pub(super) fn env_file(workspace: &Workspace) -> EnvFile {
    EnvFile::new(workspace.root().join(".env"))
}

pub(crate) fn select(ctx: &Context, flag: Option<&str>) -> Result<Selection> {
    let file = ctx.workspace_if_any()?.map(env_file);
    Ok(Selection::resolve(flag, file.as_ref(), &ctx.cwd, &ctx.env)?)
}

pub(crate) fn applied(ctx: &Context, selection: &Selection) -> Environment {
    let mut env = ctx.env.clone();
    selection.apply(&mut env);
    env
}

/// What CMake and Ninja run in, since a target may run tests. A workspace's
/// choice that does not resolve is no error here.
pub(crate) fn build_environment(ctx: &Context) -> &Environment {
    ctx.build_env.get_or_init(|| {
        let selection = select(ctx, ctx.flags.vk_driver.as_deref());
        selection.map_or_else(|_| ctx.env.clone(), |it| applied(ctx, &it))
    })
}

pub(crate) fn prober(ctx: &Context) -> Result<Prober> {
    const TIME_LIMIT: &str = "HLSL_VK_PROBE_SECONDS";
    let prober = ctx.prober.clone().ok_or(Error::NoProber)?;
    let prober = prober.with_cancel_token(ctx.cancel.clone());
    let Some(seconds) = ctx.env.get(TIME_LIMIT) else {
        return Ok(prober);
    };
    let seconds: NonZeroU16 = seconds.parse().map_err(|_| {
        Error::setting(format!(
            "{TIME_LIMIT} is `{seconds}`, not a whole number from 1 to 65535"
        ))
    })?;
    Ok(prober.with_time_limit(Duration::from_secs(seconds.get().into())))
}

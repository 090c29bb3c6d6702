use std::num::NonZeroU16;
use std::time::Duration;

use hlsl_fs::Environment;
use hlsl_vk::{Drivers, EnvFile, Prober, Problem, Selection, Source};
use hlsl_worktree::Workspace;

use crate::context::Context;
use crate::{Error, Result};

pub(crate) const NO_LAVAPIPE: &str =
    "lavapipe, the default Vulkan driver, is not installed, so `system` is used";

pub(super) fn env_file(workspace: &Workspace) -> EnvFile {
    EnvFile::new(workspace.root().join(".env"))
}

/// Made once for an operation, since it may take a probe.
pub(crate) fn select(ctx: &Context, flag: Option<&str>) -> Result<Selection> {
    if let Some((_, made)) = ctx.driver.get().filter(|(of, _)| of.as_deref() == flag) {
        return Ok(made.clone());
    }
    let file = ctx.workspace_if_any()?.map(env_file);
    let selection = select_by(ctx, flag, file.as_ref())?;
    ctx.driver
        .get_or_init(|| (flag.map(Into::into), selection.clone()));
    Ok(selection)
}

/// With no prober the files alone decide; what needs one says why there is none.
pub(super) fn select_by(
    ctx: &Context,
    flag: Option<&str>,
    file: Option<&EnvFile>,
) -> Result<Selection> {
    let prober = prober(ctx).ok();
    Ok(Selection::resolve_with(
        prober.as_ref(),
        flag,
        file,
        &ctx.cwd,
        &ctx.env,
    )?)
}

pub(super) fn discover(ctx: &Context) -> Drivers {
    let tried = prober(ctx).and_then(|it| Ok(Drivers::discover_with(&it, &ctx.env)?));
    tried.unwrap_or_else(|_| Drivers::discover(&ctx.env))
}

/// Says why the choice is not the one that might be expected. Distributions install
/// manifests for other architectures as a matter of course.
pub(crate) fn explain(ctx: &Context, selection: &Selection) {
    for driver in selection.passed_over() {
        match driver.problem() {
            None | Some(Problem::OtherArchitecture(_)) => {}
            Some(problem) => ctx.note(format!("passed over {}: {problem}", driver.manifest())),
        }
    }
    if *selection.source() == Source::DefaultMissing {
        ctx.note(NO_LAVAPIPE);
    }
}

/// The name or path that chooses the driver, unless one of the loader's own variables does.
pub(crate) fn chosen_word(ctx: &Context, flag: Option<&str>) -> Option<String> {
    let recorded = || env_file(ctx.workspace().ok()?).driver(&ctx.env).ok()?;
    match (flag, Selection::overriding_variables(&ctx.env).first()) {
        (Some(flag), _) => Some(flag.into()),
        (None, Some(variable)) => ctx.env.get(variable).map(Into::into),
        (None, None) => recorded(),
    }
}

pub(crate) fn applied(ctx: &Context, selection: &Selection) -> Environment {
    let mut env = ctx.env.clone();
    ctx.tools.withdraw_driver(&mut env);
    selection.apply(&mut env);
    env
}

/// What CMake and Ninja run in. A workspace's choice that does not resolve is no error
/// here, and no driver is loaded to make it.
pub(crate) fn build_environment(ctx: &Context) -> &Environment {
    ctx.build_env.get_or_init(|| {
        let (flag, file) = (
            ctx.flags.vk_driver.as_deref(),
            ctx.workspace().ok().map(env_file),
        );
        let selection = Selection::resolve(flag, file.as_ref(), &ctx.cwd, &ctx.env);
        selection.map_or_else(|_| ctx.env.clone(), |it| applied(ctx, &it))
    })
}

/// The same for a target that runs tests, which get the driver of `hd test`.
pub(crate) fn check_environment(ctx: &Context) -> Environment {
    let selection = select(ctx, ctx.flags.vk_driver.as_deref()).inspect(|it| explain(ctx, it));
    selection.map_or_else(|_| ctx.env.clone(), |it| applied(ctx, &it))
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

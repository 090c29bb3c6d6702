//! `hd vk-use`.

use hlsl_vk::Selection;
use serde_json::json;

use super::choice::env_file;
use crate::args::DryRun;
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// A name from `hd vk-list`, system, or a manifest's path
    #[arg(value_name = "DRIVER")]
    driver: String,
    #[command(flatten)]
    dry: DryRun,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let workspace = ctx.workspace()?;
    let file = env_file(workspace);
    let selection = Selection::named(&args.driver, &ctx.cwd, &ctx.env)?;
    let manifest = selection.driver().map(|driver| driver.manifest());
    // A name goes on working when an upgrade moves its manifest.
    let value = match manifest {
        Some(manifest) if Selection::is_path(&args.driver) => manifest.as_str(),
        _ => &args.driver,
    };

    let runner = ctx.runner(args.dry);
    let changed = file.would_change(value)?;
    if changed {
        let reason = format!("record HLSL_VK_DRIVER={value} in {}", file.path());
        runner.run_own(reason, || {
            // This also keeps `.env` out of the superproject's `git status`.
            workspace.create_state_dir()?;
            Ok::<_, Failure>(file.record(value, &workspace.lock_file(file.path()))?)
        })?;
    }
    let overridden_by = warn_if_overridden(ctx, &selection);
    let result = json!({
        "name": selection.name(),
        "manifest": manifest,
        "env_file": file.path(),
        "changed": changed,
        "overridden_by": overridden_by,
    });
    ctx.out.finish(&runner, result, || match manifest {
        Some(manifest) => format!("The workspace uses {} ({manifest}).", selection.name()),
        None => "The workspace uses every driver that the loader finds.".into(),
    })
}

fn warn_if_overridden(ctx: &Context, recorded: &Selection) -> Option<&'static str> {
    let variables = Selection::overriding_variables(&ctx.env);
    let &first = variables.first()?;
    let in_force = Selection::resolve(None, None, &ctx.cwd, &ctx.env);
    if in_force.is_ok_and(|it| (it.name(), it.driver()) == (recorded.name(), recorded.driver())) {
        return None;
    }
    let direnv = match (first, ctx.env.get("DIRENV_DIR")) {
        ("HLSL_VK_DRIVER", Some(_)) => ", unless direnv reloads it from .env at the next prompt",
        _ => "",
    };
    ctx.out.warn(format!(
        "{first}={} overrides that in this shell{direnv}; to end it: unset {}",
        ctx.env.get(first)?,
        variables.join(" ")
    ));
    Some(first)
}

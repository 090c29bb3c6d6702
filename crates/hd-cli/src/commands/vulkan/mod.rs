//! The Vulkan driver's commands.

mod info;
mod list;

use std::io;

use hlsl_vk::Driver;
use serde_json::json;

use crate::args::DryRun;
use crate::context::PROBE_COMMAND;
use crate::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Choose the Vulkan driver for this workspace
    #[command(name = "vk-use")]
    Use(UseArgs),
    /// List the Vulkan drivers that can be chosen
    #[command(name = "vk-list")]
    List(list::Args),
    /// Show the chosen Vulkan driver, and the device that answers
    #[command(name = "vk-info")]
    Info(info::Args),

    /// Enumerate Vulkan devices, as the child of a probe
    #[command(name = PROBE_COMMAND, hide = true)]
    Probe,
}

#[derive(clap::Args)]
pub struct UseArgs {
    /// A name from `hd vk-list`, system, or a manifest's path
    #[arg(value_name = "DRIVER")]
    driver: String,
    #[command(flatten)]
    dry: DryRun,
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        match self {
            Self::Use(args) => choose(ctx, &args),
            Self::List(args) => list::run(ctx, &args),
            Self::Info(args) => info::run(ctx, &args),
            Self::Probe => answer_probe(),
        }
    }
}

fn choose(ctx: &Context, args: &UseArgs) -> Outcome {
    let plan = ctx.engine.plan_use_driver(&args.driver)?;
    ctx.carry_out(plan, args.dry, |change| {
        let name = change.selection.name();
        let manifest = change.selection.driver().map(Driver::manifest);
        let json = json!({
            "name": name,
            "manifest": manifest,
            "env_file": change.env_file,
            "changed": change.changed,
            "overridden_by": change.overridden_by,
        });
        ctx.out.result(json, || match manifest {
            Some(manifest) => format!("The workspace uses {name} ({manifest})."),
            None => "The workspace uses every driver that the loader finds.".into(),
        })
    })
}

fn answer_probe() -> Outcome {
    // Stdin closes when the parent dies, and a hung driver must not outlive it.
    // An ordinary exit would wait for any lock that the driver holds.
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        signal_hook::low_level::exit(1)
    });
    Ok(hlsl_vk::answer_probe(io::stdout())?)
}

//! The Vulkan driver's commands, and its part in a test run.

pub mod choice;
pub mod explain;
pub mod info;
mod list;
pub mod probing;
mod record;
mod test_run;

pub use choice::environment;
pub use test_run::TestDriver;

use crate::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Choose the Vulkan driver for this workspace
    #[command(name = "vk-use")]
    Use(record::Args),
    /// List the Vulkan drivers that can be chosen
    #[command(name = "vk-list")]
    List(list::Args),
    /// Show the chosen Vulkan driver, and the device that answers
    #[command(name = "vk-info")]
    Info(info::Args),

    /// Enumerate Vulkan devices, as the child of a probe
    #[command(name = probing::CHILD_COMMAND, hide = true)]
    Probe,
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        match self {
            Self::Use(args) => record::run(ctx, &args),
            Self::List(args) => list::run(ctx, &args),
            Self::Info(args) => info::run(ctx, &args),

            Self::Probe => probing::answer(),
        }
    }

    pub fn is_probe(&self) -> bool {
        matches!(self, Self::Probe)
    }
}

//! The Vulkan driver's commands, its part in a test run, and `hd doctor`.

mod choice;
mod doctor;
mod explain;
mod info;
mod list;
mod probing;
mod record;
mod test_run;

pub use choice::environment;
pub use test_run::TestDriver;

use crate::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Choose the Vulkan driver for this workspace
    VkUse(record::Args),
    /// List the Vulkan drivers that can be chosen
    VkList(list::Args),
    /// Show the chosen Vulkan driver, and the device that answers
    VkInfo(info::Args),
    /// Check this machine and workspace, changing nothing
    Doctor(doctor::Args),
    /// Enumerate Vulkan devices, as the child of a probe
    #[command(name = probing::CHILD_COMMAND, hide = true)]
    VkProbe,
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        match self {
            Self::VkUse(args) => record::run(ctx, &args),
            Self::VkList(args) => list::run(ctx, &args),
            Self::VkInfo(args) => info::run(ctx, &args),
            Self::Doctor(args) => doctor::run(ctx, &args),
            Self::VkProbe => probing::answer(),
        }
    }

    pub fn is_probe(&self) -> bool {
        matches!(self, Self::VkProbe)
    }
}

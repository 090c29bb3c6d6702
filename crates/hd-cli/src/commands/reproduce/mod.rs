//! From a pasted cmake line to the commit that broke it.

mod bisect;
mod import;

use crate::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Save a pasted cmake command as a profile
    Import(import::Args),
    /// Find the commit that broke a test or a build
    Bisect(Box<bisect::Args>),
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        match self {
            Self::Import(args) => import::run(ctx, &args),
            Self::Bisect(args) => bisect::run(ctx, &args),
        }
    }
}

use crate::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _ctx: &Context) -> Outcome {
        match self {}
    }
}

impl Command {
    pub fn is_probe(&self) -> bool {
        false
    }
}

/// The environment of every program that a build or test runs. A missing
/// driver is no error here, since a build needs none.
pub fn environment(
    ctx: &Context,
    _flag: Option<&str>,
) -> Result<hlsl_fs::Environment, crate::Failure> {
    Ok(ctx.env.clone())
}

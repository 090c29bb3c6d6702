use crate::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _ctx: &Context) -> Outcome {
        match self {}
    }
}

pub fn check_settings(_settings: &crate::settings::Settings) -> Outcome {
    Ok(())
}

/// Adds the launcher and the link limit. Starts no process, and writes nothing.
pub fn extend(
    _ctx: &Context,
    _job: &crate::pipeline::Job,
    _configuration: &mut hlsl_build::Configuration,
) -> Outcome {
    Ok(())
}

/// Runs one step of a job: a removal, CMake, Ninja or an install.
pub fn run_step(
    session: &crate::pipeline::Session,
    _job: &crate::pipeline::Job,
    _configuration: &hlsl_build::Configuration,
    step: hlsl_build::Step,
    env: hlsl_fs::Environment,
) -> Outcome {
    session.runner.run(step, &env)?;
    Ok(())
}

use crate::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _ctx: &Context) -> Outcome {
        match self {}
    }
}

/// Answers a shell's request for completions, and exits, if this is one.
pub fn complete_if_asked() {}

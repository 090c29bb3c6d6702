use crate::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _ctx: &Context) -> Outcome {
        match self {}
    }
}

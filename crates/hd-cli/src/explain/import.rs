use std::num::NonZeroUsize;

use hlsl_build::import::{Command, Error};

use crate::Failure;
use crate::output::columns;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        match error {
            Error::Fs(error) => error.into(),
            Error::NoCommand => Self::refused("import", error)
                .hint("paste the whole command, from the word `cmake` on"),
            Error::ProfileExists { .. } => Self::refused("profile", error)
                .hint("choose another --name, or replace it with --force"),
            Error::Settings { .. } => Self::refused("setting", error),
            _ => Self::refused("import", error),
        }
    }
}

pub(super) fn which_command(wanted: Option<NonZeroUsize>, commands: &[Command]) -> Failure {
    let problem = match wanted {
        None => format!("the text holds {} cmake commands", commands.len()),
        Some(n) => format!("the text holds no command {n}, only"),
    };
    let row = |(command, n): (&Command, usize)| {
        vec![
            n.to_string(),
            format!("line {}", command.line()),
            format!("{} arguments", command.arguments().len()),
            command.source().unwrap_or_default(),
        ]
    };
    let rows: Vec<_> = commands.iter().zip(1..).map(row).collect();
    let message = format!("{problem}:\n{}", columns(&rows).trim_end());
    Failure::refused("pick", message).hint("take one with --pick N")
}

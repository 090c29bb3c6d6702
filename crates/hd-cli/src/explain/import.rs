use hlsl_build::import::Error;

use crate::Failure;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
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

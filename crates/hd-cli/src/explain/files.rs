use std::io::ErrorKind;

use hlsl_fs::Error;

use crate::Failure;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        match error {
            Error::Io(cause) | Error::Write { cause, .. } => of_io(error, cause),
            Error::Interrupted => Self::failed("interrupted", error),
            Error::NewerFormat { .. } => {
                Self::refused("state", error).hint("upgrade hd; the file has been left as it is")
            }
            Error::Damaged { path, .. }
                if path.parent().is_some_and(|dir| dir.ends_with("pins")) =>
            {
                Self::refused("state", error).suggest(
                    "start that worktree's pins afresh, from inside it",
                    "hd unlink",
                )
            }
            Error::Damaged { .. } => {
                Self::refused("state", error).hint("mend the file, or remove it")
            }
            _ => Self::refused("file", error),
        }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        of_io(&error, &error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        (&error).into()
    }
}

pub(super) fn of_io(message: impl std::fmt::Display, cause: &std::io::Error) -> Failure {
    let failure = Failure::failed("io", message);
    match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            failure.suggest("see what the builds take", "hd ls --sizes")
        }
        _ => failure,
    }
}

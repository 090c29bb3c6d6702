use hlsl_worktree::Error;

use crate::Failure;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Fs(error) => error.into(),
            Error::NoWorkspace { .. } => Self::refused("workspace", error)
                .hint("go to a directory that holds the checkouts, or set HLSL_DEV_ROOT")
                .suggest("or make a workspace here", "hd setup"),
            Error::NoMatch { ref near, .. } => Self::refused("spec", &error)
                .near(near)
                .suggest("list the worktrees", "hd ls"),
            Error::UnknownKind { ref near, .. } => Self::refused("usage", &error).near(near),
            Error::Ambiguous { .. } => {
                Self::refused("spec", error).hint("name one by its directory or its path")
            }
            Error::Git { .. } | Error::NoGit { .. } => Self::failed("git", error),
            _ => Self::refused("worktree", error),
        }
    }
}

use hlsl_codegraph::Error;

use crate::Failure;
use crate::output::shell_line;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        match error {
            Error::Fs(error) => error.into(),
            Error::Worktree(error) => error.into(),
            Error::ProgramMissing => Self::refused("tool", error)
                .suggest("install it", "npm install --global @colbymchenry/codegraph"),
            Error::NoCode { .. } => Self::refused("usage", error)
                .hint("choose an llvm, dxc or offload worktree with --in"),
            Error::InvalidScope { .. } => Self::refused("setting", error)
                .hint("mend the file, or remove it to get the usual scope"),
            Error::MisspeltKey { near, .. } => Self::refused("setting", error).near(near),
            Error::NotASibling { .. } => Self::refused("spec", error),
            Error::UnusableSeed { path, .. } => Self::refused("codegraph", error).suggest(
                "leave --from out, or first index that worktree",
                shell_line(["hd", "codegraph", "--in", path.as_str()]),
            ),
            Error::UnterminatedBlock { .. } => Self::refused("codegraph", error)
                .hint("put that line back where the block ends, or delete the block"),
            Error::LinkedGitignore { .. } => {
                Self::refused("codegraph", error).hint("CodeGraph 1.6.1 and later need no block")
            }
            Error::BackEndsMissing { .. } => Self::failed("codegraph", error)
                .hint(
                    "a pattern such as `target/` matches it, since CodeGraph ignores letter \
                     case; write that as `/target/`",
                )
                .suggest(
                    "it is likely to be in this file",
                    "git config core.excludesFile",
                ),
            _ if error.is_from_git() => Self::failed("git", error),
            Error::Interrupted => Self::failed("interrupted", error),
            Error::Failed { .. } | Error::UnusableResult { .. } => Self::failed("codegraph", error)
                .hint("if the index itself is at fault, --fresh starts from nothing"),
            _ => Self::failed("codegraph", error),
        }
    }
}

use hlsl_resolve::{Error, Key, Source};

use crate::Failure;
use crate::output::shell_line;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        match error {
            Error::Fs(error) => error.into(),
            Error::Worktree(error) => error.into(),
            Error::NoTarget { .. } => Self::refused("target", error).suggest(
                "go into a worktree, or name one with --in; to list them",
                "hd ls",
            ),
            Error::InvalidValue {
                key,
                value,
                from,
                allowed,
            } => {
                let message = match from {
                    Source::Flag | Source::Env => format!("{}: {error}", spelling(*key, *from)),
                    _ => error.to_string(),
                };
                Self::refused("setting", message).near(&hlsl_fs::near_misses(value, *allowed))
            }
            Error::Unresolved {
                key,
                value,
                from: Source::Pin,
                owner,
                cause,
            } => {
                let name = owner.file_name().unwrap_or_default();
                let why = Self::from(&**cause).message;
                let message = format!("the {key} pin of {name}, `{value}`, is broken: {why}");
                Self::refused("pin", message).suggest(
                    format!("choose another with --{key}, or forget the pin"),
                    shell_line(["hd", "unlink", key.name(), "--in", owner.as_str()]),
                )
            }
            Error::Unresolved {
                key, from, cause, ..
            } => {
                let inner = Self::from(&**cause);
                let message = format!("{}: {}", spelling(*key, *from), inner.message);
                Self { message, ..inner }
            }
            Error::UnclearPins { worktree, .. } => Self::refused("pin", error).suggest(
                "start its pins afresh, then set them with `hd link`",
                shell_line(["hd", "unlink", "--in", worktree.as_str()]),
            ),
            Error::NotApplicable { key, kind } => Self::refused(
                "usage",
                format!("--{key} has no effect in this {kind} worktree"),
            )
            .hint("to act on another worktree, name it with --in"),
            Error::NotInIntegratedMode { key } => Self::refused(
                "usage",
                format!("--{key} has no effect in integrated mode, which uses LLVM's own tree"),
            )
            .hint("add --mode standalone, or leave it out"),
            Error::Empty { key } => Self::refused("usage", format!("--{key} is empty")),
            Error::SeveralOnBranch { kind, matches, .. } => {
                let listed: String = matches.iter().map(|path| format!("\n  {path}")).collect();
                Self::refused("spec", format!("{error}:{listed}"))
                    .suggest("choose one", format!("hd link --{kind} PATH"))
            }
            _ => Self::refused("spec", error),
        }
    }
}

/// How the user made a choice.
fn spelling(key: Key, source: Source) -> String {
    match source {
        Source::Flag => format!("--{key}"),
        Source::Env => key.variable(),
        _ => format!("the {key} setting"),
    }
}

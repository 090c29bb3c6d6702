use hlsl_build::{Cause, Error};

use crate::Failure;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        match error {
            Error::Fs(error) => error.into(),
            Error::UnknownPlaceholder { near, .. } => Self::refused("template", error).near(near),
            Error::ReservedArgument { variable, .. } => {
                Self::refused("template", error).hint(match variable.as_deref() {
                    Some("CMAKE_BUILD_TYPE") => "use --build-type",
                    Some("GOLDENIMAGE_DIR") => "use --golden",
                    Some("LLVM_DIR" | "LLVM_MAIN_SRC_DIR") => "use --llvm or --dist-prefix",
                    Some(name) if name.starts_with("DX") => "use --dxc",
                    Some(_) => "use --offload",
                    None => "hd always uses Ninja; for another directory use --build-dir",
                })
            }
            Error::UnclosedPlaceholder { .. }
            | Error::IncompleteArgument { .. }
            | Error::MissingScript { .. } => Self::refused("template", error),
            Error::UnusablePath { .. } => {
                Self::refused("path", error).hint("move it; for a worktree use `git worktree move`")
            }
            Error::Overridden { .. } => Self::failed("template", error)
                .hint("look for a FORCE in a -C script, or for CMake's reason above"),
            Error::BadProfileName { .. } => Self::refused("profile", error),
            Error::HoldsSources { .. }
            | Error::NotABuildTree { .. }
            | Error::ForeignTree { .. } => Self::refused("build-dir", error)
                .hint("hd neither builds in it nor removes it; choose another with --build-dir"),
            Error::NotConfigured { .. } => {
                Self::refused("build-dir", error).suggest("configure it", "hd configure")
            }
            Error::MissingProgram { .. } => {
                Self::failed("tool", error).suggest("see what this machine lacks", "hd doctor")
            }
            Error::Failed { .. } | Error::NothingInstalled { .. } => match error.cause() {
                Some(Cause::Killed) => Self::failed("killed", error),
                Some(Cause::DiskFull) => Self::failed("io", format!("{error}: the disk is full"))
                    .suggest("see what the builds take", "hd ls --sizes"),
                Some(Cause::Configure) => Self::failed("configure", error).suggest(
                    "CMake's own message is above; to check this machine",
                    "hd doctor",
                ),
                Some(Cause::UnknownTarget) => Self::failed("unknown-target", error),
                _ => Self::failed("build", error),
            },
            Error::KeepsChanging { .. } => {
                Self::failed("changed", error).hint("stop whatever writes to it, and build again")
            }
            Error::UnknownNinjaFormat { .. } => {
                Self::failed("tool", error).hint("upgrade hd, or use an older Ninja")
            }
            Error::TestsNotListed { .. } => Self::failed("lit", error),
            Error::Interrupted => Self::failed("interrupted", error),
            Error::NoSuchTest { selector, .. }
                if selector.contains('/') && std::path::Path::new(selector).exists() =>
            {
                Self::refused("selector", error).hint(
                    "that path holds none of this suite's tests; for another checkout's, add --in",
                )
            }
            Error::NoSuchTest { near, .. } => Self::refused("selector", error).near(near),
            Error::BadPattern { .. } | Error::NotInLitSuite { .. } => {
                Self::refused("selector", error)
            }
            Error::TwoDevices { .. } => Self::refused("suite", error).suggest(
                "name each in an `hd test` of its own; to set those runs side by side",
                "hd compare --runs A,B",
            ),
            Error::UnusableLitArgument { .. } => Self::refused("usage", error)
                .hint("leave it out of --lit-args, or of the variable LIT_OPTS"),
            _ => Self::refused("usage", error),
        }
    }
}

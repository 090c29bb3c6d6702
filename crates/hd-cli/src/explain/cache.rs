use hlsl_build::cache::Error;

use crate::Failure;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        match error {
            Error::Fs(error) => error.into(),
            Error::Statistics { .. } => Self::failed("tool", error),
            Error::NotInstalled { .. } | Error::TeamCacheWithoutTool => {
                Self::refused("setting", error).hint("install it, or change the setting")
            }
            Error::SccacheCannotDistribute { .. } => {
                Self::refused("setting", error).hint("set `cache` to ccache or none")
            }
            _ => Self::refused("setting", error),
        }
    }
}

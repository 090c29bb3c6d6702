use hlsl_bootstrap::Error;

use crate::Failure;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        match error {
            Error::Fs(error) => error.into(),
            Error::Interrupted => Self::failed("interrupted", error),
            Error::NoConda { fix, .. } => {
                Self::refused("missing", error).suggest("get micromamba, with no root", fix)
            }
            Error::NotOnPlatform(_) => {
                Self::refused("missing", error).suggest("see where it comes from", "hd doctor")
            }
            Error::UnusablePath(_) => Self::refused("directory", error)
                .hint("set XDG_DATA_HOME to another place, or make `hd` there a link to one"),
            Error::Damaged(..) => {
                Self::refused("state", error).suggest("get the tools anew", "hd bootstrap")
            }
            Error::Broken(..) => {
                Self::refused("bootstrap", error).suggest("get it again", "hd bootstrap")
            }
            Error::Removed(_) => Self::failed("changed", error).hint("run the command again"),
            _ => Self::failed("bootstrap", error).hint(
                "the same command resumes; mirrors and proxies are set in conda's own .condarc",
            ),
        }
    }
}

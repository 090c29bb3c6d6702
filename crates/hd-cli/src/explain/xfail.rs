use hlsl_xfail::Error;

use crate::Failure;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        (&error).into()
    }
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let refused = |kind| Self::refused(kind, error);
        match error {
            Error::Fs(error) => error.into(),
            Error::Io(cause) => super::files::of_io(error, cause),
            Error::Rejected { .. } => {
                refused("condition").hint("join names with `&&` and `||`, as in 'Clang && !NV'")
            }
            Error::NeverHolds { .. } => refused("condition")
                .hint("a machine has one compiler, one API and one vendor; `||` means either"),
            Error::BeyondLimit { .. } | Error::JoinedNames { .. } => refused("condition"),
            Error::NotATest { .. } | Error::NoTests { .. } => refused("selector"),
            Error::Uneditable { .. } => {
                refused("unsaved").suggest("see what is wrong", "hd xfail check")
            }
            Error::Changed { .. } => Self::failed("changed", error)
                .hint("nothing is written; the same command reads it anew"),
            Error::ReadOnly { .. } => Self::failed("io", error).hint("nothing is written"),
            Error::UnknownSuite { .. } | Error::NoDevice { .. } => refused("report"),
            _ => refused("usage"),
        }
    }
}

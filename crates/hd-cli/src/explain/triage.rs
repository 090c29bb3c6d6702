use hlsl_triage::Error;

use crate::Failure;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        match error {
            Error::Fs(error) => error.into(),
            Error::Io(cause) => super::files::of_io(error, cause),
            Error::TruncatedReport { .. } => Self::refused("report", error)
                .hint("lit was killed as it wrote the file, or the copy is incomplete"),
            Error::NotAReport { .. } => Self::refused("report", error)
                .hint("lit writes one with `-o FILE`"),
            Error::ReportPastLimit { .. } => {
                Self::refused("report", error).hint("run fewer tests at a time, or quieter ones")
            }
            Error::NoResults { .. } => Self::refused("report", error)
                .hint("a RUN may be lit's output, JSON or xunit, a CI log, or a zip or directory of those"),
            Error::BadZip { .. } | Error::BadXunit { .. } => Self::refused("report", error),
            Error::LogPastLimit { .. } => Self::refused("report", error).hint("give the log of one job"),
            Error::NoSuchName { near, .. } => Self::refused("run", error)
                .near(near)
                .suggest("list the runs", "hd runs"),
            Error::NoSuchRun { .. } => Self::refused("run", error).suggest(
                "old runs go, unless --save names them; list those that remain",
                "hd runs",
            ),
            _ => Self::refused("run", error),
        }
    }
}

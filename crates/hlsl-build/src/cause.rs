use crate::Error;
use crate::lit::after_tests;
use crate::memory::{self, KilledJob};

/// Why a program failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A signal ended it, which says nothing about the sources.
    Killed,
    /// There was no space left.
    DiskFull,
    /// This job was killed, probably for want of memory.
    OutOfMemory(KilledJob),
    /// Ninja knows no such target.
    UnknownTarget,
    /// CMake failed.
    Configure,
    /// Anything else: a compile, a link or a test failed.
    Build,
}

impl Error {
    /// The cause of an [`Error::Failed`]. Nothing that a test prints bears on it.
    pub fn cause(&self) -> Option<Cause> {
        let Self::Failed {
            program,
            status,
            output,
            ..
        } = self
        else {
            return None;
        };
        // Ninja's own closing line comes after the output of every job.
        let closing = output.rsplit_once("ninja: build stopped: ");
        let interrupted = closing.is_some_and(|(_, why)| why.starts_with("interrupted by user"));
        let is_check = |line: &str| line.contains("FAILED: ") && line.contains("CMakeFiles/check-");
        let said = after_tests(output);
        Some(
            if status.code().is_none() || interrupted && program != "lit" {
                Cause::Killed
            } else if program == "lit" || output.lines().any(is_check) {
                Cause::Build
            } else if let Some(job) = memory::killed_job(said) {
                Cause::OutOfMemory(job)
            } else if said.contains("No space left on device") {
                Cause::DiskFull
            } else if program == "cmake" {
                Cause::Configure
            } else if said.contains("ninja: error: unknown target") {
                Cause::UnknownTarget
            } else {
                Cause::Build
            },
        )
    }
}

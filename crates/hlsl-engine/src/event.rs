use camino::Utf8Path;
use hlsl_build::Stream;
use hlsl_build::cache::Compiles;
use hlsl_process::Step;
use hlsl_triage::{TestResult, bisect};

use crate::Error;

/// What an engine is doing, for its caller to show.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Event<'a> {
    /// The operation is about the workspace with this root.
    Workspace(&'a Utf8Path),
    /// A step of the plan begins. One that `is_brief` is not worth a line.
    Step { step: &'a Step, is_brief: bool },
    /// The step's program is CMake, Ninja or lit, and runs until [`Self::Exited`].
    Started,
    /// Ninja's status `line`, which counts its jobs.
    Progress {
        done: u32,
        total: u32,
        line: &'a str,
    },
    /// Any other line of the step's program, less its line end.
    Output(Stream, &'a str),
    /// A line of that output which a person should see: part of a warning or an
    /// error, or what was asked for. Show either these or [`Self::Output`].
    Excerpt(&'a str),
    /// So many of lit's tests have ended, and so many of those are red.
    Tested { done: u32, total: u32, failed: u32 },
    /// From now on, all the output of CMake, Ninja and lit also goes to this file.
    Log(&'a Utf8Path),
    /// A piece of git's progress meter, if the [`Terminal`](crate::Terminal) wants it.
    Meter(&'a [u8]),
    /// The step's program has ended, well or not.
    Exited,
    /// What a build compiled.
    Compiled(&'a Compiles),
    /// One test's result. They all come once lit has ended.
    TestResult(&'a TestResult),
    /// It waits for the lock on `what`. A holder that left no note is not named.
    Waiting {
        what: &'a str,
        holders: &'a [String],
    },
    /// It waits for those who are changing the repositories.
    WaitingForRepositories(&'a [String]),
    /// It waits for these programs, which a killed command left in a build tree.
    WaitingForOrphans(&'a Utf8Path, &'a [String]),
    /// A bisection turns to a commit, which has this subject.
    Trying(&'a bisect::Step, &'a str),
    /// A bisection has judged a commit.
    Tried(&'a bisect::Trial),
    /// Something that the user should hear.
    Note(&'a str),
    /// Something that may be a mistake.
    Warning(&'a str),
    /// A fault that does not stop the work.
    Problem(&'a Error),
}

//! The directories that a build needs of a sparse checkout.

use hlsl_worktree::{Kind, Worktree};

use crate::Result;
use crate::context::Context;
use crate::project::{Llvm, Project};

/// Refuses a project that a sparse checkout leaves short. CMake would name one
/// missing file at a time, or go on without the tests.
pub(crate) fn check(ctx: &Context, project: &Project) -> Result<()> {
    let compiled = project.jobs().map(|job| &job.worktree);
    for worktree in compiled.chain(&project.offload).chain(&project.golden) {
        require(ctx, worktree)?;
    }
    if let Some(Llvm::Outside { .. }) = project.llvm {
        let sources = project.main.companions.iter();
        for llvm in sources.filter(|it| it.kind() == Kind::Llvm) {
            let read = [
                "llvm/utils/lit",
                "llvm/utils/llvm-lit",
                "third-party/unittest",
            ];
            llvm.require_checked_out(&read, &ctx.env)?;
        }
    }
    Ok(())
}

/// Refuses a worktree that lacks what its default build reads.
pub(crate) fn require(ctx: &Context, worktree: &Worktree) -> Result<()> {
    let needed: &[&str] = match worktree.kind() {
        Kind::Llvm => &["llvm", "clang", "clang-tools-extra", "cmake", "third-party"],
        Kind::Dxc => &[
            "cmake",
            "external",
            "include",
            "lib",
            "projects",
            "test",
            "unittests",
            "tools",
            "utils",
        ],
        Kind::Offload => &[
            "cmake",
            "include",
            "lib",
            "test",
            "third-party",
            "tools",
            "unittests",
        ],
        Kind::Golden => &["hlsl"],
    };
    Ok(worktree.require_checked_out(needed, &ctx.env)?)
}

//! Clang or DXC, and how to get one that is up to date.

use std::env::consts::EXE_SUFFIX;
use std::fmt;

use camino::Utf8PathBuf;
use hlsl_resolve::{Provider, Resolver};
use hlsl_worktree::{Kind, Worktree};

use crate::build::{Need, Purpose, Skip};
use crate::context::Context;
use crate::executor::Executor;
use crate::project::{Dxc, Llvm, Project};
use crate::{Error, Result, check};

/// A compiler of HLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ShaderCompiler {
    /// LLVM's.
    Clang,
    /// DirectXShaderCompiler.
    Dxc,
}

impl fmt::Display for ShaderCompiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

impl ShaderCompiler {
    pub(super) fn of_suite(suite: &str) -> Self {
        match suite.starts_with("clang-") {
            true => Self::Clang,
            false => Self::Dxc,
        }
    }

    /// By a program's name.
    pub(super) fn of_program(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "clang" | "clang-dxc" => Some(Self::Clang),
            "dxc" => Some(Self::Dxc),
            _ => None,
        }
    }

    pub(super) fn usual_in(worktree: &Worktree) -> Self {
        match worktree.kind() {
            Kind::Dxc => Self::Dxc,
            _ => Self::Clang,
        }
    }

    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Clang => Kind::Llvm,
            Self::Dxc => Kind::Dxc,
        }
    }

    /// Its offload suite for the same graphics API as `suite`.
    pub(super) fn suite_like(self, suite: &str) -> String {
        let api = suite.strip_prefix("clang-").unwrap_or(suite);
        match self {
            Self::Clang => format!("clang-{api}"),
            Self::Dxc => api.into(),
        }
    }

    /// The program that takes DXC's options.
    pub(super) fn file_name(self) -> String {
        match self {
            Self::Clang => format!("clang-dxc{EXE_SUFFIX}"),
            Self::Dxc => format!("dxc{EXE_SUFFIX}"),
        }
    }
}

/// Where a compiler comes from, when no suite is needed.
pub(super) enum CompilerSource {
    LlvmTree(Box<Project>),
    Distribution(Llvm),
    Dxc(Box<Dxc>),
}

impl CompilerSource {
    /// The one that `worktree` would test with.
    pub(super) fn of(
        ctx: &Context,
        (resolver, worktree): (&Resolver, &Worktree),
        profile: Option<&str>,
        compiler: ShaderCompiler,
    ) -> Result<Self> {
        let project = |of: &Worktree, resolver: &Resolver, profile| {
            Project::to_build(ctx, resolver, of, profile)
        };
        let dxc = match (compiler, worktree.kind()) {
            (ShaderCompiler::Dxc, Kind::Dxc) => {
                Dxc::built_by(project(worktree, resolver, profile)?.main)
            }
            (ShaderCompiler::Dxc, _) => {
                match resolver.dependency(worktree, Kind::Dxc)?.map(|it| it.value) {
                    Some(Provider::Worktree(it)) => {
                        Dxc::built_by(project(&it, &resolver.for_prerequisite(), None)?.main)
                    }
                    Some(Provider::Directory(bin_dir)) => Dxc { bin_dir, job: None },
                    _ => return Err(Error::NoCompiler),
                }
            }
            (ShaderCompiler::Clang, Kind::Dxc) => {
                return Self::clang_of(ctx, Project::to_test(ctx, resolver, worktree, profile)?);
            }
            (ShaderCompiler::Clang, _) => {
                return Self::clang_of(ctx, project(worktree, resolver, profile)?);
            }
        };
        Ok(Self::Dxc(dxc.into()))
    }

    /// The compiler that another LLVM or DXC worktree builds, in its own way.
    pub(super) fn built_in(ctx: &Context, worktree: &Worktree) -> Result<Self> {
        let (resolver, compiler) = (
            ctx.resolver()?.for_prerequisite(),
            ShaderCompiler::usual_in(worktree),
        );
        // Its tests use the distribution, which may have a tree of its own.
        let distribution =
            (worktree.kind() == Kind::Llvm).then(|| Llvm::resolve(ctx, &resolver, worktree));
        match distribution {
            Some(Ok(own @ Llvm::Own(_))) => Ok(Self::Distribution(own)),
            _ => Self::of(ctx, (&resolver, worktree), None, compiler),
        }
    }

    fn clang_of(ctx: &Context, project: Project) -> Result<Self> {
        check::outside_prefix(&project)?;
        if let Some(llvm) = project.llvm {
            return Ok(Self::Distribution(llvm));
        }
        let mut project = project.keeping_suite_out()?;
        project.suite_use = crate::project::SuiteUse::None;
        check::project(ctx, &project)?;
        Ok(Self::LlvmTree(project.into()))
    }

    pub(super) fn compiler(&self) -> ShaderCompiler {
        match self {
            Self::Dxc(_) => ShaderCompiler::Dxc,
            _ => ShaderCompiler::Clang,
        }
    }

    pub(super) fn bin_dir(&self) -> Utf8PathBuf {
        match self {
            Self::LlvmTree(project) => project.llvm_bin(),
            Self::Distribution(llvm) => llvm.prefix().join("bin"),
            Self::Dxc(dxc) => dxc.bin_dir.clone(),
        }
    }

    /// Brings it up to date, and keeps it so while `work` runs. `also` are more of
    /// an LLVM tree's targets.
    pub(super) fn provide<T>(
        &self,
        executor: &Executor,
        target: &Worktree,
        also: &[&str],
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (need, built) = (Need::UpToDate, &mut Vec::new());
        let (_tree, _products) = match self {
            Self::LlvmTree(project) => {
                let targets = || {
                    Ok(Vec::from_iter(
                        ["clang"].iter().chain(also).map(|&it| it.into()),
                    ))
                };
                let prepared =
                    executor.build(project, Need::Nothing, Skip::IfKnownBuilt, targets)?;
                (Some(prepared), None)
            }
            Self::Distribution(llvm) => (
                None,
                executor.provide_llvm(llvm, Purpose::Prerequisite(need), built)?,
            ),
            Self::Dxc(dxc) => {
                let lock = dxc
                    .job
                    .as_ref()
                    .map(|job| executor.provide_dxc(job, target, need, built));
                (None, lock.transpose()?.flatten())
            }
        };
        work()
    }
}

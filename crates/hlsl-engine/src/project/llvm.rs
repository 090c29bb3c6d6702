//! What a standalone offload tree links against.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::{Placeholder, TemplateName, Tree};
use hlsl_resolve::{Distribution, Resolver, distribution_dir};
use hlsl_worktree::{Kind, Worktree};

use super::job::{Job, checkout};
use super::system_llvm::SystemLlvm;
use crate::context::Context;
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) enum Llvm {
    Own {
        job: Box<Job>,
        prefix: Utf8PathBuf,
    },
    /// `made_by` is the distribution tree of another worktree, if it lies in one.
    Outside {
        prefix: Utf8PathBuf,
        made_by: Option<Tree>,
    },
    System(SystemLlvm),
}

impl Llvm {
    pub(crate) fn resolve(ctx: &Context, resolver: &Resolver, target: &Worktree) -> Result<Self> {
        let found = resolver.distribution(target)?;
        Ok(match found.ok_or(Error::NoCheckout(Kind::Llvm))?.value {
            Distribution::Own { llvm, prefix } => {
                // Asked for from elsewhere, it is still built its own worktree's way.
                let own = match llvm == *target {
                    true => resolver.clone(),
                    false => resolver.for_prerequisite(),
                };
                let mut job =
                    Job::new(ctx, TemplateName::LlvmDist, &llvm, &distribution_dir(&llvm))?;
                let asker = (target.kind() == Kind::Offload).then(|| target.clone());
                let offload = checkout(&own, &llvm, Kind::Offload)?
                    .or(asker)
                    .ok_or(Error::NoCheckout(Kind::Offload))?;
                job.set(Placeholder::OffloadSrc, offload.path());
                job.set(Placeholder::InstallPrefix, &prefix);
                job.chosen_build_type = own.build_type(&llvm)?;
                let job = job.into();
                Self::Own { job, prefix }
            }
            Distribution::Outside(prefix) => {
                let around = ctx.workspace()?.containing(&prefix);
                let tree = around.map(|llvm| ctx.tree(llvm, &distribution_dir(llvm)));
                let made_by = tree.transpose()?.filter(|it| prefix.starts_with(it.dir()));
                Self::Outside { prefix, made_by }
            }
            Distribution::System(which) => Self::System(SystemLlvm::find(ctx, which.as_deref())?),
            other => return Err(Error::setting(format!("cannot use {other:?}"))),
        })
    }

    pub(crate) fn check_installed(&self) -> Result<()> {
        match hlsl_build::is_installed(self.prefix()) {
            true => Ok(()),
            false => Err(Error::EmptyPrefix(self.prefix().into())),
        }
    }

    pub(crate) fn prefix(&self) -> &Utf8Path {
        match self {
            Self::Own { prefix, .. } | Self::Outside { prefix, .. } => prefix,
            Self::System(system) => system.prefix(),
        }
    }
}

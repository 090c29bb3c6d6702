//! What a standalone offload tree links against.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::Tree;
use hlsl_resolve::{Distribution, Resolver, distribution_dir};
use hlsl_worktree::{Kind, Worktree};

use super::distribution::OwnDistribution;
use super::system_llvm::SystemLlvm;
use crate::context::Context;
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) enum Llvm {
    Own(Box<OwnDistribution>),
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
                Self::Own(OwnDistribution::resolve(ctx, (resolver, target), &llvm, prefix)?.into())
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
            Self::Own(own) => &own.prefix,
            Self::Outside { prefix, .. } => prefix,
            Self::System(system) => system.prefix(),
        }
    }
}

//! Keeps everything but the searched repository as it was at the start.
//!
//! What must be built is built from a scratch copy. A distribution or a DXC
//! that is up to date is used where it is, since a second one can cost hours.

use std::collections::BTreeMap;

use camino::Utf8Path;
use hlsl_build::{Plan, Planner, Refresh};
use hlsl_worktree::{Kind, Snapshot, Worktree};

use super::check::Check;
use crate::build::dxc_targets;
use crate::context::Context;
use crate::executor::Executor;
use crate::project::{Job, Llvm, Product, Project};
use crate::{Error, Result, vulkan};

pub(crate) struct PinnedInputs {
    /// The user's project, less the jobs whose products are used as they are.
    pub(crate) project: Project,
    /// The checkouts to copy.
    pub(crate) copies: BTreeMap<Kind, (Worktree, Snapshot)>,
    /// The products that are used where they are, with how their files looked.
    borrowed: Vec<(Product, String)>,
}

impl PinnedInputs {
    pub(crate) fn new(
        executor: &Executor,
        mut project: Project,
        check: &Check,
        subject: &Worktree,
    ) -> Result<Self> {
        let mut borrowed = Vec::new();
        if let Some(Llvm::Own(own)) = project.llvm.clone()
            && own.job().worktree != *subject
            && let components = own.separate_components()?
            && is_current(executor, own.job(), |planner, with| match own.linked() {
                Some((_, linked)) => planner.linked_distribution(with, Refresh::IfStale, &linked),
                None => planner.distribution_of(&components, with, Refresh::IfStale, &own.prefix),
            })?
        {
            project.llvm = Some(Llvm::Outside {
                prefix: own.prefix,
                made_by: Some(own.separate.tree),
            });
        }
        if let Some(Llvm::Outside { prefix, .. }) = &project.llvm {
            if subject.kind() == Kind::Llvm {
                return Err(Error::FixedLlvm(prefix.clone()));
            }
            borrowed.push(Product::Distribution(prefix.clone()));
        }
        if let Some(dxc) = &mut project.dxc {
            if let Some(job) = dxc.job.as_ref().filter(|job| job.worktree != *subject)
                && (!check.needs_dxc()
                    || is_current(executor, job, |planner, with| {
                        planner.update(with, Refresh::IfStale, &dxc_targets(job))
                    })?)
            {
                dxc.job = None;
            }
            if dxc.job.is_none() && check.needs_dxc() {
                borrowed.push(Product::Dxc(dxc.bin_dir.clone()));
            }
        }
        let built = project.jobs().map(|job| &job.worktree);
        let mut copies = BTreeMap::new();
        for worktree in built.chain(&project.offload).chain(&project.golden) {
            if worktree != subject && !copies.contains_key(&worktree.kind()) {
                let snapshot = worktree.snapshot(&executor.ctx.env)?;
                copies.insert(worktree.kind(), (worktree.clone(), snapshot));
            }
        }
        let borrowed = borrowed.into_iter().map(|product| {
            let look = product.look();
            (product, look)
        });
        Ok(Self {
            project,
            copies,
            borrowed: borrowed.collect(),
        })
    }

    /// The directories of the products that are used where they are.
    pub(crate) fn borrowed(&self) -> impl Iterator<Item = &Utf8Path> {
        self.borrowed.iter().map(|(product, _)| product.dir())
    }

    /// All that a verdict depends on, but for the commit.
    pub(crate) fn fingerprint(&self, ctx: &Context, check: &Check) -> Result<String> {
        let driver = vulkan::build_environment(ctx).get("VK_DRIVER_FILES");
        let mut parts = vec![format!("{check:?} {driver:?}")];
        for job in self.project.jobs() {
            let asked = job.with_own_arguments(ctx, job.users_configuration(ctx)?)?;
            let words = asked.arguments().words().into_iter();
            parts.extend(words.filter(|it| !hlsl_build::cache::Launcher::is_only_for_budget(it)));
        }
        parts.extend(self.copies.values().map(|(_, it)| it.id().into()));
        parts.extend(self.borrowed.iter().map(|(_, look)| look.clone()));
        Ok(parts.join("\n"))
    }

    /// Refuses to go on once the user has rebuilt what was borrowed.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        match self.borrowed.iter().find(|(it, look)| it.look() != *look) {
            None => Ok(()),
            Some((product, _)) => Err(Error::InputChanged(product.dir().into())),
        }
    }
}

fn is_current(
    executor: &Executor,
    job: &Job,
    plan: impl FnOnce(Planner, &hlsl_build::Configuration) -> hlsl_build::Result<Plan>,
) -> Result<bool> {
    let _lock = executor.lock_tree(&job.tree)?;
    let configuration = job.configuration(executor.ctx)?;
    let steps = (executor.ctx).ask_planner(&job.tree, |it| plan(it, &configuration))?;
    let is_current = steps.is_empty();
    if !is_current && executor.no_auto {
        return Err(Error::StaleInput(job.tree.dir().into()));
    }
    Ok(is_current)
}

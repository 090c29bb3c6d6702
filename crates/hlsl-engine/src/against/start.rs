//! Where each checkout's work starts.

use std::thread;

use hlsl_fs::Environment;
use hlsl_worktree::Error::NoSuchRef;
use hlsl_worktree::{Kind, Worktree};

use crate::context::Context;
use crate::project::{Llvm, Project};
use crate::testing::{Selected, join};
use crate::{Error, Result};

/// Where the suite keeps the script that configures LLVM's distribution.
const CACHE_SCRIPTS: &str = "cmake/caches";

/// What one checkout is on the base's side.
pub(super) struct Start {
    pub own: Worktree,
    /// Its merge base.
    pub commit: String,
    /// It is a compiler that is just that commit, so its own build serves both sides.
    pub is_shared: bool,
    /// The branch that stood in for a ref that it lacks.
    fallback: Option<String>,
}

impl Start {
    /// One for each checkout that the tests depend on. A shallow one may be deepened.
    pub(super) fn of_all(
        ctx: &Context,
        project: &Project,
        selected: &Selected,
        reference: &str,
    ) -> Result<Vec<Self>> {
        let (env, cancel) = (&ctx.env, &ctx.cancel);
        let lacking = |name: &str| Error::NoSuchBase(reference.into(), name.into());
        let find = |own: &Worktree| {
            let (commit, fallback) = match own.merge_base(reference, env, cancel) {
                Err(NoSuchRef { .. }) => {
                    let branch = own
                        .default_branch(env)?
                        .ok_or_else(|| lacking(own.name()))?;
                    (own.merge_base(&branch, env, cancel)?, Some(branch))
                }
                commit => (commit?, None),
            };
            // The main tree is configured against the others, so it cannot be shared.
            let can_share =
                *own != project.main.worktree && matches!(own.kind(), Kind::Llvm | Kind::Dxc);
            Ok(Self {
                is_shared: can_share && is_just(own, &commit, env)?,
                own: own.clone(),
                commit,
                fallback,
            })
        };
        let mut starts = thread::scope(|scope| {
            let used = used(project, selected).into_iter();
            let threads = Vec::from_iter(used.map(|it| scope.spawn(|| find(it))));
            threads.into_iter().map(join).collect::<Result<Vec<_>>>()
        })?;
        if starts.iter().all(|it| it.fallback.is_some()) {
            check_reference(&used(project, selected), reference, env)?;
        }
        for Self { own, fallback, .. } in &starts {
            if let Some(branch) = fallback {
                let name = own.name();
                ctx.note(format!(
                    "{name} has no `{reference}`, so its base is that with {branch}"
                ));
            }
        }
        let of_kind = |kind| starts.iter().position(|it| it.own.kind() == kind);
        if let Some((llvm, suite)) = of_kind(Kind::Llvm).zip(of_kind(Kind::Offload))
            && starts[llvm].is_shared
        {
            let Self { own, commit, .. } = &starts[suite];
            starts[llvm].is_shared = !own.differs_in(CACHE_SCRIPTS, commit, env)?;
        }
        Ok(starts)
    }
}

/// Refuses a ref that none of the checkouts has.
pub(super) fn check_reference(
    used: &[&Worktree],
    reference: &str,
    env: &Environment,
) -> Result<()> {
    for own in used {
        // A bare clone calls origin's branch by its plain name.
        let is_it = |branch: String| branch.replacen("refs/heads/", "origin/", 1) == reference;
        if own.has_ref(reference, env)? || own.default_branch(env)?.is_some_and(is_it) {
            return Ok(());
        }
    }
    let names = Vec::from_iter(used.iter().map(|it| it.name()));
    Err(Error::NoSuchBase(reference.into(), names.join(", ")))
}

/// Whether it has that commit, no edit, and no untracked file that a build could read.
pub(super) fn is_just(checkout: &Worktree, commit: &str, env: &Environment) -> Result<bool> {
    Ok(checkout.head(env)? == commit
        && !checkout.snapshot(env)?.is_modified()
        // Only this sees behind `skip-worktree`.
        && checkout.content(&[], &[], env)?.changed_files().is_empty())
}

/// The checkouts whose sources decide these tests' results.
pub(super) fn used<'a>(project: &'a Project, selected: &Selected) -> Vec<&'a Worktree> {
    let Selected::Offload(suites, _) = selected else {
        return vec![&project.main.worktree];
    };
    let llvm = match &project.llvm {
        Some(Llvm::Own(own)) => Some(&own.job().worktree),
        Some(_) => None,
        None => Some(&project.main.worktree),
    };
    // Clang's other suites have DXC's validator sign their DXIL.
    let runs_dxc = suites.is_empty()
        || suites
            .iter()
            .any(|it| it != "unit" && !it.starts_with("clang-vk"));
    let dxc = project
        .dxc_job()
        .filter(|_| runs_dxc)
        .map(|it| &it.worktree);
    llvm.into_iter()
        .chain(dxc)
        .chain(&project.offload)
        .chain(&project.golden)
        .collect()
}

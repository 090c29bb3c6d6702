//! Where each checkout's work starts.

use std::thread;

use hlsl_worktree::Error::NoSuchRef;
use hlsl_worktree::{Kind, Snapshot, Worktree};

use crate::context::Context;
use crate::project::{Llvm, Project};
use crate::testing::{Selected, join};
use crate::{Error, Result};

/// What one checkout is on the base's side.
pub(super) struct Start {
    pub own: Worktree,
    pub state: State,
}

pub(super) enum State {
    /// Its merge base, in a scratch worktree.
    At(String),
    /// A compiler that is at its merge base already. Its own build serves both sides.
    Shared(String),
    /// It has no such ref, so a scratch worktree holds it as it is.
    Held(Snapshot),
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
        let find = |own: &Worktree| {
            let state = match own.merge_base(reference, env, cancel) {
                Err(NoSuchRef { .. }) => State::Held(own.snapshot(env)?),
                Err(error) => return Err(error.into()),
                // The main tree is configured against the others, so it cannot be shared.
                Ok(base)
                    if *own == project.main.worktree
                        || matches!(own.kind(), Kind::Offload | Kind::Golden) =>
                {
                    State::At(base)
                }
                Ok(base) => match own.head(env)? == base
                    && own.content(&[], &[], env)?.changed_files().is_empty()
                {
                    true => State::Shared(base),
                    false => State::At(base),
                },
            };
            Ok(Self {
                own: own.clone(),
                state,
            })
        };
        let starts = thread::scope(|scope| {
            let threads = Vec::from_iter(
                used(project, selected)
                    .into_iter()
                    .map(|it| scope.spawn(|| find(it))),
            );
            threads.into_iter().map(join).collect::<Result<Vec<_>>>()
        })?;
        let is_held = |it: &&Self| matches!(it.state, State::Held(_));
        let held = Vec::from_iter(starts.iter().filter(is_held).map(|it| it.own.name()));
        match held.len() {
            0 => {}
            count if count == starts.len() => {
                return Err(Error::NoSuchBase(reference.into(), held.join(", ")));
            }
            _ => ctx.warn(format!(
                "there is no `{reference}` in {}, so both sides have what is there now",
                held.join(" or ")
            )),
        }
        Ok(starts)
    }

    /// The same for two starts only if their sources are.
    pub(super) fn id(&self) -> &str {
        match &self.state {
            State::At(commit) | State::Shared(commit) => commit,
            State::Held(snapshot) => snapshot.id(),
        }
    }
}

/// The checkouts whose sources decide these tests' results, LLVM's first.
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

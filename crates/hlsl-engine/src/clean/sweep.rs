use std::collections::BTreeSet;

use hlsl_resolve::distribution_dir;
use hlsl_worktree::{Scratch, Worktree};

use super::tree::CleanOutcome;
use crate::context::Context;
use crate::disk::{self, BuildDir};
use crate::{Engine, Plan, Result};

/// Asks which build trees could be removed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SweepRequest {
    /// The one worktree to look in; with none, all.
    pub spec: Option<String>,
    /// Takes LLVM distributions too.
    pub distributions: bool,
    /// Leaves trees that were configured or built within this many days.
    pub older_than_days: u64,
}

/// Build trees that could be removed, for the user to agree to.
#[derive(Debug)]
pub struct Sweep {
    trees: Vec<(Owner, BuildDir)>,
    older_than_days: u64,
}

#[derive(Debug)]
enum Owner {
    Worktree(Box<Worktree>),
    Base(Box<Scratch>),
}

impl Sweep {
    /// The trees.
    pub fn trees(&self) -> impl ExactSizeIterator<Item = &BuildDir> {
        self.trees.iter().map(|(_, dir)| dir)
    }
}

impl Engine {
    /// Finds and measures the build trees that may be removed, and notes why others stay.
    pub fn sweep(&self, request: &SweepRequest) -> Result<Sweep> {
        let (ctx, older_than_days) = (Context::of(self), request.older_than_days);
        let resolver = ctx.resolver()?.for_prerequisite();
        let worktrees = match request.spec.as_deref() {
            None => ctx.workspace()?.worktrees(),
            spec => &[ctx.find(spec)?],
        };
        let (mut trees, mut seen, mut distributions) = (Vec::new(), BTreeSet::new(), 0);
        for worktree in worktrees {
            if let Some(breakage) = worktree.breakage() {
                ctx.note(format!("{} is left alone: {breakage}", worktree.name()));
                continue;
            }
            for dir in disk::build_dirs(&resolver, worktree) {
                if disk::idle_days(&dir) < older_than_days || seen.contains(&dir) {
                    continue;
                }
                if dir == distribution_dir(worktree) && !request.distributions {
                    distributions += 1;
                } else if let Err(refusal) =
                    ctx.ask_planner(&ctx.tree(worktree, &dir)?, |it| it.remove())
                {
                    ctx.note(format!("left alone: {refusal}"));
                } else {
                    seen.insert(dir.clone());
                    trees.push((
                        Owner::Worktree(worktree.clone().into()),
                        BuildDir::measure(dir),
                    ));
                }
            }
        }
        let scratches = match (&request.spec, worktrees) {
            (Some(_), [only]) => vec![ctx.workspace()?.base_scratch(only)],
            _ => ctx.workspace()?.base_scratches(),
        };
        for scratch in scratches
            .into_iter()
            .filter(|it| hlsl_fs::is_removable(it.path()))
        {
            let dir = BuildDir::measure(scratch.path().into());
            if dir.idle_days >= older_than_days {
                trees.push((Owner::Base(scratch.into()), dir));
            }
        }
        if distributions > 0 {
            let s = if distributions == 1 { "" } else { "s" };
            ctx.note(format!(
                "keeping {distributions} LLVM distribution{s}; --dist removes those too"
            ));
        }
        Ok(Sweep {
            trees,
            older_than_days,
        })
    }

    /// Removes those trees.
    pub fn plan_sweep(&self, sweep: Sweep) -> Plan<CleanOutcome> {
        Plan::new(Context::of(self), move |executor| {
            let mut outcome = CleanOutcome::default();
            for (owner, dir) in &sweep.trees {
                let remove = || match owner {
                    Owner::Worktree(worktree) => executor.remove_tree(worktree, &dir.path),
                    Owner::Base(scratch) => executor.remove_base_scratch(scratch),
                };
                // It may have been built while the user was asked.
                if disk::idle_days(&dir.path) >= sweep.older_than_days && remove()? {
                    outcome.freed += dir.size;
                    outcome.removed.push(dir.path.clone());
                }
            }
            Ok(outcome)
        })
    }
}

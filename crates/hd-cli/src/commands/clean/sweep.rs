//! `hd clean --all`.

use std::collections::BTreeSet;
use std::io::{IsTerminal, Write};

use hlsl_resolve::distribution_dir;
use hlsl_worktree::Worktree;
use serde_json::json;

use crate::commands::clean;
use crate::disk::{self, Build};
use crate::output::{columns, counted};
use crate::pipeline::Session;
use crate::{Failure, Outcome};

/// Which build trees to remove.
pub struct Sweep {
    pub only: Option<Worktree>,
    pub distributions: bool,
    pub older_than_days: Option<u32>,
    pub confirmed: bool,
}

impl Sweep {
    pub fn run(&self, session: &Session) -> Outcome {
        let out = session.ctx.out;
        let doomed = self.find(session)?;
        if !doomed.is_empty() {
            list(session, &doomed);
            self.confirm(doomed.len())?;
        }
        let (mut removed, mut freed) = (Vec::new(), 0);
        for (worktree, build) in doomed {
            // It may have been built while the question stood.
            if self.is_old(disk::idle_days(&build.path))
                && clean::remove(session, worktree, &build.path)?
            {
                freed += build.size;
                removed.push(build.path);
            }
        }
        let document = json!({ "removed": removed, "freed": freed });
        out.finish(&session.runner, document, || match removed.len() {
            0 => "nothing to remove".into(),
            count => format!("removed {}", summary(count, freed)),
        })
    }

    fn find<'a>(&'a self, session: &Session<'a>) -> Result<Vec<(&'a Worktree, Build)>, Failure> {
        let ctx = session.ctx;
        let resolver = ctx.resolver()?.for_prerequisite();
        let worktrees = match &self.only {
            Some(only) => std::slice::from_ref(only),
            None => ctx.workspace()?.worktrees(),
        };
        let (mut doomed, mut seen, mut distributions) = (Vec::new(), BTreeSet::new(), 0u64);
        for worktree in worktrees {
            if let Some(breakage) = worktree.breakage() {
                ctx.out
                    .note(format!("{} is left alone: {breakage}", worktree.name()));
                continue;
            }
            for dir in disk::build_dirs(&resolver, worktree) {
                if !self.is_old(disk::idle_days(&dir)) || seen.contains(&dir) {
                    continue;
                }
                if dir == distribution_dir(worktree) && !self.distributions {
                    distributions += 1;
                    continue;
                }
                match session.plan(&ctx.tree(worktree, &dir)?, |planner| planner.remove()) {
                    Err(refusal) => ctx.out.note(format!("left alone: {}", refusal.message)),
                    Ok(_) => {
                        seen.insert(dir.clone());
                        doomed.push((worktree, Build::measure(dir)));
                    }
                }
            }
        }
        if distributions > 0 {
            let kept = counted(distributions, "LLVM distribution");
            ctx.out
                .note(format!("keeping {kept}; --dist removes those too"));
        }
        Ok(doomed)
    }

    fn is_old(&self, idle_days: u64) -> bool {
        idle_days >= self.older_than_days.unwrap_or(0).into()
    }

    fn confirm(&self, count: usize) -> Outcome {
        if self.confirmed {
            return Ok(());
        }
        let refusal = Failure::refused("unconfirmed", "nothing was removed");
        let (stdin, mut stderr) = (std::io::stdin(), std::io::stderr());
        if !stdin.is_terminal() || !stderr.is_terminal() {
            return Err(refusal.hint("there is no terminal to ask on; add --yes"));
        }
        let those = if count == 1 { "it" } else { "them" };
        write!(stderr, "Remove {those}? [y/N] ")?;
        let mut answer = String::new();
        stdin.read_line(&mut answer)?;
        match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => Ok(()),
            _ => Err(refusal),
        }
    }
}

fn list(session: &Session, doomed: &[(&Worktree, Build)]) {
    let out = session.ctx.out;
    let row = |(_, build): &(_, Build)| {
        let idle = match build.idle_days {
            0 => "used today".into(),
            days => format!("idle for {}", counted(days, "day")),
        };
        let path = format!("  {}", out.shorten(&build.path));
        vec![path, disk::aligned_size(build.size), idle]
    };
    let size = doomed.iter().map(|(_, build)| build.size).sum();
    out.step(format!("to remove: {}", summary(doomed.len(), size)));
    let table = columns(&doomed.iter().map(row).collect::<Vec<_>>());
    let _ = std::io::stderr().write_all(table.as_bytes());
}

fn summary(trees: usize, size: u64) -> String {
    let trees = counted(trees, "build tree");
    format!("{trees}, {}", disk::size(size))
}

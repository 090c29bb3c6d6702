//! The state of the workspace's worktrees.

use std::collections::HashSet;

use hlsl_build::installed::Error::{NotFound, Unusable};
use hlsl_build::{Staleness, State};
use hlsl_codegraph::gitignore;
use hlsl_resolve::{Pins, Resolver};
use hlsl_worktree::{Breakage, Kind, Workspace, Worktree};

use super::check::{Check, CheckStatus, or_ok};
use crate::context::Context;
use crate::project::Project;
use crate::{Error, Result, shell_line, shell_words};

pub(crate) fn checks(
    ctx: &Context,
    workspace: &Workspace,
    target: Option<&(Resolver, Worktree)>,
) -> Vec<Check> {
    let sound = || (workspace.worktrees().iter()).filter(|it| it.breakage().is_none());
    let broken = workspace.worktrees().iter().filter_map(breakage);
    let mut submodules = Vec::from_iter(missing_checkouts(workspace));
    submodules.extend(sound().filter_map(nested_submodules));
    let mut checks = or_ok(broken.collect(), "worktrees", "git's links hold");
    checks.extend(or_ok(submodules, "submodules", "all are initialised"));

    // Settings that cannot be read are reported already.
    if let Ok(plain) = ctx.resolver() {
        let (mut pins, mut trees) = (Vec::new(), Vec::new());
        for worktree in sound() {
            let broken = broken_pins(workspace, &plain, worktree);
            if broken.is_empty() && worktree.kind() != Kind::Golden {
                let flagged = target.filter(|(_, target)| target == worktree);
                let resolver = flagged.map_or(&plain, |(resolver, _)| resolver);
                trees.extend(build_tree(ctx, resolver, worktree).unwrap_or_else(|error| {
                    // A checkout may be missing until a command needs it.
                    let is_missing = matches!(
                        error,
                        Error::NoCheckout(_) | Error::Installed(NotFound { .. } | Unusable { .. })
                    );
                    (!is_missing).then(|| about(worktree, "trees", error))
                }));
            }
            pins.extend(broken);
        }
        checks.extend(or_ok(pins, "pins", "all resolve"));
        checks.extend(or_ok(trees, "trees", "none disagrees with its resolution"));
    }
    let is_short = |worktree| crate::sparse::require(ctx, worktree).err();
    // Only a warning, since such a checkout may never be built.
    checks.extend(sound().filter_map(is_short).map(|error| Check {
        status: CheckStatus::Warning,
        ..Check::of_error("sparse", error)
    }));
    checks.extend(shallow_dxc(workspace));
    checks.extend(sound().filter_map(|worktree| gitignore_block(ctx, worktree)));
    checks
}

fn about(worktree: &Worktree, name: &'static str, error: Error) -> Check {
    let mut check = Check::of_error(name, error);
    check.message = format!("{}: ", worktree.name());
    check
}

fn command_in(worktree: &Worktree, words: &[&str]) -> String {
    shell_line([&["hd"], words, &["--in", worktree.path().as_str()]].concat())
}

fn breakage(worktree: &Worktree) -> Option<Check> {
    let breakage = worktree.breakage()?;
    let message = format!("{}: {breakage}", worktree.name());
    Some(match breakage {
        Breakage::Deleted => Check::warning("worktrees", message).fix("hd repair"),
        Breakage::Relocated => Check::error("worktrees", message).fix("hd repair"),
        _ => Check::error("worktrees", message),
    })
}

fn missing_checkouts(workspace: &Workspace) -> Option<Check> {
    let missing = (Kind::ALL.into_iter()).filter(|&kind| workspace.root_checkout(kind).is_none());
    let names = Vec::from_iter(missing.clone().map(Kind::directory));
    let only = Vec::from_iter(missing.map(Kind::name)).join(",");
    let message = format!("not checked out: {}", names.join(", "));
    (!names.is_empty())
        .then(|| Check::warning("submodules", message).fix(format!("hd setup --only {only}")))
}

/// DXC counts its commits for its version number. Worktrees share their history,
/// so each repository is named once.
fn shallow_dxc(workspace: &Workspace) -> Vec<Check> {
    let mut seen = HashSet::new();
    let all = workspace.worktrees_of(Kind::Dxc).iter();
    let shallow = all.filter(|it| it.breakage().is_none() && it.is_shallow());
    let check = |dxc: &Worktree| {
        let message = format!(
            "{} is shallow, so the DXC built from it has a wrong version number, which counts commits",
            dxc.name()
        );
        Check::warning("dxc-version", message).fix(match dxc.is_root() {
            true => "hd fetch-history dxc".into(),
            false => shell_line(["git", "-C", dxc.path().as_str(), "fetch", "--unshallow"]),
        })
    };
    shallow
        .filter(|it| seen.insert(it.common_dir()))
        .map(check)
        .collect()
}

/// Only a warning, since a build fills them in.
fn nested_submodules(worktree: &Worktree) -> Option<Check> {
    let missing = match worktree.missing_submodules() {
        Ok(missing) => Vec::from_iter(missing.iter().map(ToString::to_string)),
        Err(error) => return Some(about(worktree, "submodules", error.into())),
    };
    let (name, paths) = (worktree.name(), missing.join(", "));
    let message = format!("uninitialised in {name}: {paths}");
    let dir = shell_words([worktree.path()]);
    let fix = format!("git -C {dir} submodule update --init --recursive");
    (!missing.is_empty()).then(|| Check::warning("submodules", message).fix(fix))
}

fn broken_pins(workspace: &Workspace, resolver: &Resolver, worktree: &Worktree) -> Vec<Check> {
    match Pins::load(workspace, worktree) {
        Ok(pins) => (resolver.broken_pins(worktree, &pins).into_iter())
            .map(|(_, error)| Check::of_error("pins", error.into()))
            .collect(),
        Err(error) => vec![about(worktree, "pins", error.into())],
    }
}

/// Only a warning, since the next build reconfigures.
fn build_tree(ctx: &Context, resolver: &Resolver, worktree: &Worktree) -> Result<Option<Check>> {
    let job = Project::to_build(ctx, resolver, worktree, None)?.main;
    // In integrated mode the tree is LLVM's, which is checked on its own.
    if job.worktree != *worktree || State::of(job.tree.dir()) == State::Unconfigured {
        return Ok(None);
    }
    let staleness = (job.staleness(ctx)?).filter(|why| *why != Staleness::Unconfigured);
    Ok(staleness.map(|why| {
        let message = format!("{} disagrees with its resolution: {why}", job.tree.dir());
        Check::warning("trees", message).fix(command_in(worktree, &["build"]))
    }))
}

fn gitignore_block(ctx: &Context, worktree: &Worktree) -> Option<Check> {
    let risk = match gitignore::status(worktree, &ctx.env) {
        Err(error) => {
            let message = format!("{}: {error}", worktree.name());
            return Some(Check::warning("gitignore", message));
        }
        Ok(status) if status.hidden && status.edited => {
            "hidden from git, and so is an edit of yours to that file"
        }
        Ok(status) if status.hidden => {
            "hidden from git, which will refuse a rebase or checkout that changes that file"
        }
        Ok(status) if status.block => "visible to git, and could be committed",
        Ok(_) => return None,
    };
    let (dir, restore) = (worktree.path(), ["codegraph", "--restore-gitignore"]);
    let message = format!("CodeGraph's block in {dir}/.gitignore is {risk}");
    Some(Check::warning("gitignore", message).fix(command_in(worktree, &restore)))
}

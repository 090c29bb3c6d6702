//! What a workspace holds.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use hlsl_build::{State, Tree};
use hlsl_resolve::{Key, Mode, Pins, Resolver, distribution_prefix};
use hlsl_worktree::{Kind, Workspace, Worktree};

use crate::context::Context;
use crate::disk::{self, BuildDir};
use crate::project::{Project, checkout};
use crate::{Activity, Engine, Error, Result, activity, link};

/// Whether a listing measures the builds, which takes time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizes {
    /// It does.
    Measured,
    /// It does not.
    LeftOut,
}

/// Every worktree of a workspace.
#[derive(Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The workspace's root.
    pub workspace: Utf8PathBuf,
    /// Its worktrees, by kind.
    pub worktrees: Vec<WorktreeStatus>,
    /// The directories in which bases are tested, if sizes were measured.
    pub scratch: Vec<BuildDir>,
}

/// A worktree, with its build and pins.
#[derive(Debug)]
#[non_exhaustive]
pub struct WorktreeStatus {
    /// The worktree, which says if it is broken.
    pub worktree: Worktree,
    /// How far its build has come; `None` for golden images.
    pub state: Option<State>,
    /// Whether it is the one that was named, or that the engine is in.
    pub is_current: bool,
    /// The prefix of an LLVM worktree's own distribution, once installed.
    pub distribution: Option<Utf8PathBuf>,
    /// Each pin, with absolute paths.
    pub pins: BTreeMap<Key, String>,
    /// What is broken about its pins, or kept its activity from being read.
    pub problems: Vec<Error>,
    /// Its build directories, if they were measured.
    pub builds: Option<Vec<BuildDir>>,
    /// Its commits, edits and last run, if they were asked for and it is sound.
    pub activity: Option<Activity>,
}

impl Engine {
    /// The workspace that the engine is in.
    pub fn workspace(&self) -> Result<Workspace> {
        Ok(Context::of(self).workspace()?.clone())
    }

    /// The worktree that `spec` names, or with none the current one.
    pub fn worktree(&self, spec: Option<&str>) -> Result<Worktree> {
        Context::of(self).find(spec)
    }

    /// The names of the built-in profiles, and of the user's.
    pub fn profiles(&self) -> Result<Vec<String>> {
        let profiles = Context::of(self).settings()?.profiles();
        Ok(profiles.into_keys().collect())
    }

    /// The offload checkout that a worktree is tested with, and the suites that
    /// its tree has so far.
    pub fn suites(&self, spec: Option<&str>) -> Result<(Worktree, Vec<String>)> {
        let ctx = Context::of(self);
        let (resolver, target) = (ctx.resolver()?, ctx.find(spec)?);
        let project = Project::to_test(&ctx, &resolver, &target, None);
        let suites = project.ok().and_then(|it| it.main.tree.suites().ok());
        let offload = match target.kind() {
            Kind::Offload => target,
            _ => checkout(&resolver, &target, Kind::Offload)?
                .ok_or(Error::NoCheckout(Kind::Offload))?,
        };
        let names = suites.iter().flatten().map(|it| it.name().into());
        Ok((offload, names.collect()))
    }

    /// Lists the worktrees, with `spec` as the current one. Starts no process.
    pub fn list(&self, spec: Option<&str>, sizes: Sizes) -> Result<Listing> {
        Listing::of(&Context::of(self), spec, sizes)
    }

    /// The same, with each worktree's [`Activity`]. Asks git, but no remote.
    pub fn list_activity(&self, spec: Option<&str>, sizes: Sizes) -> Result<Listing> {
        let ctx = Context::of(self);
        let mut listing = Listing::of(&ctx, spec, sizes)?;
        activity::add(&ctx, &mut listing.worktrees)?;
        Ok(listing)
    }
}

impl Listing {
    fn of(ctx: &Context, spec: Option<&str>, sizes: Sizes) -> Result<Self> {
        let workspace = ctx.workspace()?;
        let current = match ctx.find(spec) {
            Err(error) if spec.is_some() => return Err(error),
            found => (found.ok()).or_else(|| workspace.containing(&ctx.cwd).cloned()),
        };
        let (own, others) = (ctx.resolver()?, ctx.resolver()?.for_prerequisite());
        let status = |worktree| {
            let is_current = current.as_ref() == Some(worktree);
            let resolver = if is_current { &own } else { &others };
            let builds = || disk::build_dirs(resolver, worktree).into_iter();
            WorktreeStatus {
                is_current,
                builds: (sizes == Sizes::Measured)
                    .then(|| builds().map(BuildDir::measure).collect()),
                ..WorktreeStatus::of(workspace, resolver, worktree)
            }
        };
        Ok(Self {
            workspace: workspace.root().into(),
            worktrees: workspace.worktrees().iter().map(status).collect(),
            scratch: match sizes {
                Sizes::Measured => Vec::from_iter(
                    workspace
                        .base_scratches()
                        .iter()
                        .map(|it| BuildDir::measure(it.path().into())),
                ),
                Sizes::LeftOut => Vec::new(),
            },
        })
    }
}

impl WorktreeStatus {
    pub(crate) fn of(workspace: &Workspace, resolver: &Resolver, worktree: &Worktree) -> Self {
        let mut problems = Vec::new();
        let pins = Pins::load(workspace, worktree).unwrap_or_else(|error| {
            problems.push(error.into());
            Pins::default()
        });
        let broken = resolver.broken_pins(worktree, &pins).into_iter();
        problems.extend(broken.map(|(_, error)| Error::from(error)));
        let prefix = (worktree.kind() == Kind::Llvm).then(|| distribution_prefix(worktree));
        Self {
            worktree: worktree.clone(),
            state: (worktree.kind() != Kind::Golden)
                .then(|| state(resolver, worktree).unwrap_or(State::Unconfigured)),
            is_current: true,
            distribution: prefix.filter(|prefix| hlsl_build::is_installed(prefix)),
            pins: link::absolute(workspace, &pins),
            problems,
            builds: None,
            activity: None,
        }
    }
}

/// An integrated worktree is as far as the LLVM tree is, while that holds it.
fn state(resolver: &Resolver, worktree: &Worktree) -> Option<State> {
    if worktree.kind() != Kind::Offload || resolver.mode(worktree).ok()?.value == Mode::Standalone {
        return Some(State::of(&resolver.build_dir(worktree).ok()?.value));
    }
    let llvm = resolver.dependency(worktree, Kind::Llvm).ok()??.value;
    let own = resolver.for_prerequisite();
    let dir = own.build_dir(llvm.worktree()?).ok()?.value;
    let held = Tree::new(&dir, "", "").offload_checkout().ok()??;
    (held == worktree.path()).then(|| State::of(&dir))
}

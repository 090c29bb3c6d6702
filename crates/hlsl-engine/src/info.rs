//! What a worktree builds against, and why.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use hlsl_build::{Staleness, TemplateName};
use hlsl_resolve::{Key, Mode, Provider, Resolver, Source, Sourced};
use hlsl_worktree::{Kind, Worktree};

use crate::context::Context;
use crate::project::{Llvm, Project, SystemLlvm};
use crate::{Engine, Error, Result, Target, WorktreeStatus, check};

/// How a worktree resolves, as far as it does.
#[derive(Debug)]
#[non_exhaustive]
pub struct Info {
    /// The workspace's root.
    pub workspace: Utf8PathBuf,
    /// The worktree.
    pub status: WorktreeStatus,
    /// Each kind that it builds against, or for DXC is tested in, if there is one.
    pub dependencies: Vec<(Kind, Option<Dependency>)>,
    /// Its build tree.
    pub tree: TreeInfo,
    /// What else would keep it from being built.
    pub problems: Vec<Error>,
}

/// One thing that a worktree builds against.
#[derive(Debug)]
#[non_exhaustive]
pub struct Dependency {
    /// Where it is, or why the choice is broken.
    pub path: Result<Utf8PathBuf>,
    /// Where the choice came from.
    pub source: Option<Source>,
    /// For DXC, the directory that holds the compiler.
    pub bin_dir: Option<Utf8PathBuf>,
}

/// What a build tree is to be configured with.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct TreeInfo {
    /// For an offload worktree, whether it is built in LLVM's tree.
    pub mode: Option<Mode>,
    /// Where the tree is.
    pub build_dir: Option<Utf8PathBuf>,
    /// CMake's build type.
    pub build_type: Option<String>,
    /// The LLVM distribution that it links against.
    pub dist_prefix: Option<Utf8PathBuf>,
    /// Where those four came from.
    pub sources: BTreeMap<Key, Source>,
    /// The user's own arguments, which the tree remembers.
    pub extra_cmake_args: Vec<String>,
    /// Whether it is configured with all this.
    pub agrees: bool,
    /// Why the next build configures a tree that has been configured before.
    pub stale_because: Option<Staleness>,
    /// What the user should know of it.
    pub notes: Vec<String>,
}

impl Engine {
    /// Resolves a worktree as a build would. Starts no process, and writes nothing.
    pub fn info(&self, request: &Target) -> Result<Info> {
        let ctx = &Context::of(self);
        let (resolver, target) = &check::target(ctx, request)?;
        let kinds: &[Kind] = match target.kind() {
            Kind::Llvm => &[Kind::Offload, Kind::Dxc, Kind::Golden],
            Kind::Offload => &[Kind::Llvm, Kind::Dxc, Kind::Golden],
            Kind::Dxc => &[Kind::Offload],
            Kind::Golden => &[],
        };
        let dependency = |&kind| (kind, Dependency::of(ctx, resolver, target, kind));
        let mut info = Info {
            workspace: ctx.workspace()?.root().into(),
            status: WorktreeStatus::of(ctx.workspace()?, resolver, target),
            dependencies: kinds.iter().map(dependency).collect(),
            tree: TreeInfo::default(),
            problems: Vec::new(),
        };
        match Project::to_build(ctx, resolver, target, request.profile.as_deref()) {
            Ok(project) => match info.add_project(ctx, resolver, &project) {
                Err(error) if error.is_bad_state() => info.problems.push(error),
                added => added?,
            },
            Err(Error::NothingToBuild(_)) => {}
            Err(error) if error.is_bad_setting() => return Err(error),
            Err(error) => {
                info.problems.push(error);
                info.tree.add_unresolved(ctx, resolver, target)?;
            }
        }
        if target.kind() == Kind::Dxc
            && let Ok(project) = &Project::to_test(ctx, resolver, target, None)
        {
            let (main, llvm, golden) = (&project.main, &project.llvm, &project.golden);
            let llvm = llvm.as_ref().map_or(main.worktree.path(), Llvm::prefix);
            let golden = golden.as_ref().map_or("no golden images", Worktree::name);
            let dir = main.tree.dir();
            (info.tree.notes).push(format!(
                "`hd test` runs in {dir}, with the LLVM of {llvm} and {golden}"
            ));
        }
        Ok(info)
    }
}

impl Dependency {
    fn of(ctx: &Context, resolver: &Resolver, target: &Worktree, kind: Kind) -> Option<Self> {
        let path = |provider| match provider {
            Provider::System(which) => {
                Ok(SystemLlvm::find(ctx, which.as_deref())?.sources().into())
            }
            other => Ok(other.to_string().into()),
        };
        let (source, path) = match resolver.dependency(target, kind).transpose()? {
            Ok(found) => (Some(found.source), path(found.value)),
            Err(error @ hlsl_resolve::Error::Unresolved { from, .. }) => {
                (Some(from), Err(error.into()))
            }
            Err(error) => (None, Err(error.into())),
        };
        Some(Self {
            path,
            source,
            bin_dir: None,
        })
    }
}

impl Info {
    fn add_project(&mut self, ctx: &Context, resolver: &Resolver, project: &Project) -> Result<()> {
        let (main, target, tree) = (&project.main, &project.target, &mut self.tree);
        tree.add_choices(resolver, target, main.build_type(ctx)?)?;
        tree.build_dir = Some(main.tree.dir().into());
        tree.notes = project.notes.clone();
        if main.worktree != *target || main.profile.is_some() {
            tree.sources.remove(&Key::BuildDir);
        }
        for dependency in &mut self.dependencies {
            if let ((Kind::Dxc, Some(dependency)), Some(dxc)) = (dependency, &project.dxc) {
                dependency.bin_dir = Some(dxc.bin_dir.clone());
            }
        }
        if let Some(llvm) = &project.llvm {
            tree.dist_prefix = Some(llvm.prefix().into());
            let chosen = resolver.distribution(target)?;
            (tree.sources).extend(chosen.map(|it| (Key::DistPrefix, it.source)));
        }
        if project.offload.is_some() && project.lacks_suite()? {
            let note = "the tree does not hold the offload suite yet; building or running the \
                        suite there takes it in, and compiles nothing again";
            tree.notes.push(note.into());
        }
        if let Some(Llvm::System(system)) = &project.llvm {
            tree.notes.extend(system.limits());
        }
        match (main.staleness(ctx)).and_then(|it| Ok((it, main.tree.remembered()?))) {
            Ok((staleness, remembered)) => {
                (tree.agrees, tree.extra_cmake_args) = (staleness.is_none(), remembered);
                tree.stale_because = staleness.filter(|why| *why != Staleness::Unconfigured);
            }
            Err(error) if error.is_bad_template() => return Err(error),
            Err(error) => self.problems.push(error),
        }
        Ok(())
    }
}

impl TreeInfo {
    /// Adds what can still be said when a dependency does not resolve.
    fn add_unresolved(
        &mut self,
        ctx: &Context,
        resolver: &Resolver,
        target: &Worktree,
    ) -> Result<()> {
        let Ok(dir) = resolver.build_dir(target) else {
            return Ok(());
        };
        let present = ctx.tree(target, &dir.value)?.build_type()?;
        let present = present.map(|name| Sourced::new(name, Source::Tree));
        let default = TemplateName::Offload.default_build_type().into();
        let build_type = resolver.build_type(target)?.or(present);
        self.build_dir = Some(dir.value);
        let build_type = build_type.unwrap_or(Sourced::new(default, Source::Default));
        self.add_choices(resolver, target, build_type)
    }

    fn add_choices(
        &mut self,
        resolver: &Resolver,
        target: &Worktree,
        build_type: Sourced<String>,
    ) -> Result<()> {
        self.build_type = Some(build_type.value);
        self.sources.insert(Key::BuildType, build_type.source);
        let dir = resolver.build_dir(target);
        (self.sources).extend(dir.map(|dir| (Key::BuildDir, dir.source)));
        if target.kind() == Kind::Offload {
            let mode = resolver.mode(target)?;
            self.mode = Some(mode.value);
            self.sources.insert(Key::Mode, mode.source);
        }
        Ok(())
    }
}

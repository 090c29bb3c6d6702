//! `hd info`.

mod text;

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::Staleness;
use hlsl_resolve::{Error, Key, Mode, Provider, Resolver, Source, Sourced};
use hlsl_worktree::{Kind, Worktree};
use serde::Serialize;

use crate::args::{Choose, ProfileName};
use crate::commands::ls::Entry;
use crate::pipeline::system_llvm::SystemLlvm;
use crate::pipeline::{Llvm, Project};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choose: Choose,
    #[command(flatten)]
    profile: ProfileName,
}

#[derive(Serialize)]
struct Info<'a> {
    workspace: &'a Utf8Path,
    worktree: Entry<'a>,
    dependencies: BTreeMap<Kind, Dependency>,
    #[serde(flatten)]
    build: Build,
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Dependency {
    path: Option<Utf8PathBuf>,
    source: Option<Source>,
    /// For DXC, the directory that holds the compiler.
    #[serde(skip_serializing_if = "Option::is_none")]
    bin_dir: Option<Utf8PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    broken: Option<String>,
}

#[derive(Default, Serialize)]
struct Build {
    mode: Option<Mode>,
    build_dir: Option<Utf8PathBuf>,
    build_type: Option<String>,
    dist_prefix: Option<Utf8PathBuf>,
    /// Where the four values above came from.
    #[serde(serialize_with = "in_snake_case")]
    sources: BTreeMap<Key, Source>,
    extra_cmake_args: Vec<String>,
    /// Whether the tree is configured with all this, and if not, why not.
    tree_agrees: bool,
    stale_because: Option<String>,
    notes: Vec<String>,
}

/// As the keys that they describe are spelt.
fn in_snake_case<S: serde::Serializer>(
    sources: &BTreeMap<Key, Source>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(
        sources
            .iter()
            .map(|(key, source)| (key.name().replace('-', "_"), source)),
    )
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let workspace = ctx.workspace()?;
    let (resolver, target) = args.choose.resolve(ctx)?;
    let mut info = Info {
        workspace: workspace.root(),
        worktree: Entry::new(workspace, &resolver, &target, true),
        dependencies: BTreeMap::new(),
        build: Build::default(),
        problems: Vec::new(),
    };
    for &kind in kinds(target.kind()) {
        info.add_dependency(ctx, &resolver, &target, kind);
    }
    if target.kind() != Kind::Golden {
        match Project::to_build(ctx, &resolver, &target, args.profile.profile.as_deref()) {
            Ok(project) => match info.add_project(ctx, &resolver, &project) {
                Err(failure) if failure.kind == "state" => info.add_problem(failure.one_line()),
                added => added?,
            },
            Err(failure) if ["setting", "profile"].contains(&failure.kind) => return Err(failure),
            Err(failure) => info.add_unresolved(ctx, &resolver, &target, failure)?,
        }
    }
    if target.kind() == Kind::Dxc
        && let Ok(tested) = Project::to_test(ctx, &resolver, &target, None)
    {
        let llvm = tested
            .llvm
            .as_ref()
            .map_or(tested.main.worktree.path(), Llvm::prefix);
        let golden = tested
            .golden
            .as_ref()
            .map_or("no golden images", Worktree::name);
        info.build.notes.push(format!(
            "`hd test` runs in {}, with the LLVM of {llvm} and {golden}",
            tested.main.tree.dir()
        ));
    }
    for problem in info.worktree.problems.clone() {
        info.add_problem(problem);
    }
    ctx.out.result(&info, || info.text(ctx, &target))
}

/// What a worktree builds against, or for DXC, is tested in.
fn kinds(of: Kind) -> &'static [Kind] {
    match of {
        Kind::Llvm => &[Kind::Offload, Kind::Dxc, Kind::Golden],
        Kind::Offload => &[Kind::Llvm, Kind::Dxc, Kind::Golden],
        Kind::Dxc => &[Kind::Offload],
        Kind::Golden => &[],
    }
}

impl Info<'_> {
    fn add_problem(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    fn add_dependency(
        &mut self,
        ctx: &Context,
        resolver: &Resolver,
        target: &Worktree,
        kind: Kind,
    ) {
        let (source, path) = match resolver.dependency(target, kind) {
            Ok(None) => return,
            Ok(Some(Sourced {
                value: Provider::System(which),
                source,
            })) => (
                Some(source),
                SystemLlvm::find(ctx, which.as_deref()).map(|system| system.sources().into()),
            ),
            Ok(Some(found)) => (Some(found.source), Ok(found.value.to_string().into())),
            Err(error @ Error::Unresolved { from, .. }) => (Some(from), Err(error.into())),
            Err(error) => (None, Err(error.into())),
        };
        let (path, broken) = match path {
            Ok(path) => (Some(path), None),
            Err(failure) => (None, Some(failure.one_line())),
        };
        self.problems.extend(broken.clone());
        self.dependencies.insert(
            kind,
            Dependency {
                path,
                source,
                bin_dir: None,
                broken,
            },
        );
    }

    fn add_project(&mut self, ctx: &Context, resolver: &Resolver, project: &Project) -> Outcome {
        let (main, target) = (&project.main, &project.target);
        self.add_choices(resolver, target, main.build_type(ctx)?)?;
        let build = &mut self.build;
        build.build_dir = Some(main.tree.dir().into());
        build.notes = project.notes.clone();
        if main.worktree != *target || main.profile.is_some() {
            build.sources.remove(&Key::BuildDir);
        }
        if let (Some(dxc), Some(dependency)) = (&project.dxc, self.dependencies.get_mut(&Kind::Dxc))
        {
            dependency.bin_dir = Some(dxc.bin_dir.clone());
        }
        if let Some(llvm) = &project.llvm {
            build.dist_prefix = Some(llvm.prefix().into());
            build.sources.extend(
                resolver
                    .distribution(target)?
                    .map(|found| (Key::DistPrefix, found.source)),
            );
        }
        if let Some(Llvm::System(system)) = &project.llvm {
            build.notes.extend(system.limits());
        }
        match main
            .configuration(ctx)
            .and_then(|wanted| Ok((main.tree.staleness(&wanted)?, main.tree.remembered()?)))
        {
            Ok((staleness, remembered)) => {
                build.extra_cmake_args = remembered;
                build.tree_agrees = staleness.is_none();
                build.stale_because = staleness
                    .filter(|why| *why != Staleness::Unconfigured)
                    .map(|why| why.to_string());
            }
            Err(failure) if failure.kind == "template" => return Err(failure),
            Err(failure) => self.add_problem(failure.one_line()),
        }
        Ok(())
    }

    /// Shows what can still be said when a dependency does not resolve.
    fn add_unresolved(
        &mut self,
        ctx: &Context,
        resolver: &Resolver,
        target: &Worktree,
        failure: Failure,
    ) -> Outcome {
        self.add_problem(failure.one_line());
        let Ok(dir) = resolver.build_dir(target) else {
            return Ok(());
        };
        let present = ctx
            .tree(target, &dir.value)?
            .build_type()?
            .map(|name| Sourced::new(name, Source::Tree));
        let default = Sourced::new(
            hlsl_build::TemplateName::Offload
                .default_build_type()
                .into(),
            Source::Default,
        );
        self.build.build_dir = Some(dir.value);
        self.add_choices(
            resolver,
            target,
            resolver.build_type(target)?.or(present).unwrap_or(default),
        )
    }

    fn add_choices(
        &mut self,
        resolver: &Resolver,
        target: &Worktree,
        build_type: Sourced<String>,
    ) -> Outcome {
        let build = &mut self.build;
        build.build_type = Some(build_type.value);
        build.sources.insert(Key::BuildType, build_type.source);
        build.sources.extend(
            resolver
                .build_dir(target)
                .map(|dir| (Key::BuildDir, dir.source)),
        );
        if target.kind() == Kind::Offload {
            let mode = resolver.mode(target)?;
            build.mode = Some(mode.value);
            build.sources.insert(Key::Mode, mode.source);
        }
        Ok(())
    }
}

use camino::Utf8PathBuf;
use hlsl_build::Refresh;
use hlsl_build::lit::OFFLOAD_TOOLS_TARGET;
use hlsl_resolve::{Key, Source};
use hlsl_worktree::Kind;

use crate::build::{Need, Skip};
use crate::project::{Llvm, Project, SuiteUse};
use crate::{BuildFlags, Engine, Error, Plan, Result, Target, check};

/// Asks for a tree to be configured or built.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildRequest {
    /// What to build, and against what.
    pub target: Target,
    /// How to run the programs.
    pub flags: BuildFlags,
    /// Removes the tree first. For a distribution that is never the worktree's own.
    pub fresh: bool,
    /// Gives a distribution a tree of its own, which it then keeps.
    pub separate: bool,
}

impl BuildRequest {
    fn refresh(&self, usual: Refresh) -> Refresh {
        if self.fresh { Refresh::Fresh } else { usual }
    }
}

impl Engine {
    /// Runs CMake, with `extra` arguments that the tree remembers. The choices
    /// and their variables are pinned. Gives the build directory.
    pub fn plan_configure(
        &self,
        request: &BuildRequest,
        extra: &[String],
    ) -> Result<Plan<Utf8PathBuf>> {
        let (ctx, profile) = (
            check::build_flags(self, request, extra)?,
            &request.target.profile,
        );
        let (resolver, target) = check::target(&ctx, &request.target)?;
        let mut project = Project::to_build(&ctx, &resolver, &target, profile.as_deref())?;
        if profile.is_none() {
            project.pin(resolver.pin_flags_and_variables(&target)?);
        }
        project.main.refresh = request.refresh(Refresh::Always);
        project.main.extra = extra.into();
        check::project(&ctx, &project)?;
        Ok(Plan::new(ctx, move |executor| {
            executor.prepare(&project, Need::Nothing, Need::UpToDate)?;
            Ok(project.main.tree.dir().into())
        }))
    }

    /// Configures if need be, then builds Ninja's `targets`, or with none all.
    /// The choices are pinned. Gives the build directory.
    pub fn plan_build(
        &self,
        request: &BuildRequest,
        targets: &[String],
    ) -> Result<Plan<Utf8PathBuf>> {
        let (ctx, profile) = (
            check::build_flags(self, request, &[])?,
            &request.target.profile,
        );
        let (resolver, target) = check::target(&ctx, &request.target)?;
        let mut project = Project::to_build(&ctx, &resolver, &target, profile.as_deref())?;
        if profile.is_none() {
            project.pin(resolver.pin_flags(&target)?);
        }
        project.main.refresh = request.refresh(Refresh::IfStale);
        if targets.iter().any(|it| it.starts_with("check-hlsl")) {
            project.suite_use = SuiteUse::Test;
        } else if targets.iter().any(|it| it == OFFLOAD_TOOLS_TARGET) {
            project.suite_use = SuiteUse::Build;
        } else if project.suite_use == SuiteUse::None
            && !targets.is_empty()
            && !targets
                .iter()
                .any(|it| it == "check-all" || it.starts_with("install"))
            && !request.fresh
            && project.lacks_suite()?
            && project.main.tree.has_targets(targets)
        {
            project = project.keeping_suite_out()?;
        }
        check::project(&ctx, &project)?;
        check::targets(&ctx, targets)?;
        let targets = targets.to_vec();
        Ok(Plan::new(ctx, move |executor| {
            executor.build(&project, Need::of_dxc(&targets), Skip::Never, || {
                Ok(targets.clone())
            })?;
            Ok(project.main.tree.dir().into())
        }))
    }

    /// Builds and installs the LLVM distribution, which takes no profile and
    /// pins nothing. Gives its prefix.
    pub fn plan_dist(&self, request: &BuildRequest) -> Result<Plan<Utf8PathBuf>> {
        let (ctx, choices) = (
            check::build_flags(self, request, &[])?,
            &request.target.choices,
        );
        let (resolver, target) = check::target(&ctx, &request.target)?;
        let other = match (target.kind(), &request.target.profile) {
            (_, Some(_)) => return Err(Error::setting("a distribution takes no profile".into())),
            (Kind::Llvm, _) => Key::Offload,
            (Kind::Offload, _) => Key::Llvm,
            _ => return Err(Error::NoDistribution(target.name().into())),
        };
        // Resolved though not pinned, so that a mistyped spec is still refused.
        resolver.pin_flags(&target)?;
        let with_effect = [other, Key::BuildType, Key::DistPrefix];
        for key in choices.keys().filter(|key| !with_effect.contains(key)) {
            ctx.warn(format!("--{key} has no effect on a distribution"));
        }
        let mut llvm = Llvm::resolve(&ctx, &resolver, &target)?;
        match &mut llvm {
            Llvm::Own(own) => {
                own.separate.refresh = request.refresh(Refresh::IfStale);
                if request.separate {
                    own.make_separate("--separate asks for one");
                }
                let typed = (resolver.build_type(&target)?)
                    .filter(|chosen| matches!(chosen.source, Source::Flag | Source::Env));
                typed.map_or(Ok(()), |typed| own.choose_build_type(&ctx, typed))?;
            }
            Llvm::Outside { prefix, .. } => return Err(Error::OutsidePrefix(prefix.clone())),
            Llvm::System(_)
                if request.fresh || request.separate || choices.contains_key(&Key::BuildType) =>
            {
                return Err(Error::InstalledIsNotBuilt);
            }
            Llvm::System(_) => {}
        }
        Ok(Plan::new(ctx, move |executor| {
            executor.build_distribution(&llvm)?;
            Ok(llvm.prefix().into())
        }))
    }
}

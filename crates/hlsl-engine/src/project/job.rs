use camino::Utf8Path;
use hlsl_build::cache::{CompilerCache, Launcher};
use hlsl_build::{
    Configuration, Placeholder, Placeholders, Profile, Refresh, Staleness, Template, TemplateName,
    Tree, memory,
};
use hlsl_resolve::{PinChange, Resolver, Source, Sourced};
use hlsl_worktree::{Kind, Worktree};

use crate::context::Context;
use crate::{Error, Result};

/// One build tree, and what it is to be configured with.
#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) template: TemplateName,
    pub(crate) worktree: Worktree,
    pub(crate) tree: Tree,
    /// All but the build type, which may depend on the tree.
    pub(crate) values: Placeholders,
    /// The other worktrees that the tree compiles from.
    pub(crate) companions: Vec<Worktree>,
    pub(crate) chosen_build_type: Option<Sourced<String>>,
    pub(crate) profile: Option<String>,
    /// Whether it is a worktree's own tree, wanted now only for its distribution.
    pub(crate) is_for_distribution: bool,
    pub(crate) refresh: Refresh,
    /// CMake arguments to add to those that the tree remembers.
    pub(crate) extra: Vec<String>,
    /// What to pin on the command's target once the tree is configured.
    pub(crate) pins: Vec<PinChange>,
}

impl Job {
    pub(crate) fn new(
        ctx: &Context,
        template: TemplateName,
        worktree: &Worktree,
        dir: &Utf8Path,
    ) -> Result<Self> {
        let own_sources = match template {
            TemplateName::Llvm | TemplateName::LlvmDist => Placeholder::LlvmSrc,
            TemplateName::Dxc => Placeholder::DxcSrc,
            TemplateName::Offload => Placeholder::OffloadSrc,
        };
        Ok(Self {
            template,
            worktree: worktree.clone(),
            tree: ctx.tree(worktree, dir)?,
            values: Placeholders::default()
                .with(own_sources, worktree.path())
                .with(Placeholder::BuildDir, dir)
                .with(Placeholder::InstallPrefix, dir.join("install")),
            companions: Vec::new(),
            chosen_build_type: None,
            profile: None,
            is_for_distribution: false,
            refresh: Refresh::IfStale,
            extra: Vec::new(),
            pins: Vec::new(),
        })
    }

    pub(crate) fn set(&mut self, placeholder: Placeholder, path: &Utf8Path) {
        self.values = std::mem::take(&mut self.values).with(placeholder, path);
    }

    pub(crate) fn link_against(&mut self, prefix: &Utf8Path) {
        self.set(Placeholder::LlvmCmakeDir, &prefix.join("lib/cmake/llvm"));
    }

    /// The same LLVM tree with no offload suite in it.
    pub(crate) fn without_suite(&self) -> Self {
        Self {
            values: self.values.clone().without(Placeholder::OffloadSrc),
            companions: Vec::new(),
            ..self.clone()
        }
    }

    /// The tree, unless it is to start afresh.
    pub(crate) fn kept_tree(&self) -> Option<&Tree> {
        (self.refresh != Refresh::Fresh).then_some(&self.tree)
    }

    /// The offload checkout that the tree builds.
    pub(crate) fn suite(&self) -> Option<&Utf8Path> {
        let builds_one = matches!(self.template, TemplateName::Llvm | TemplateName::Offload);
        let suite = self.values.get(Placeholder::OffloadSrc);
        suite.filter(|_| builds_one).map(Utf8Path::new)
    }

    /// The prefix that a standalone suite links against.
    pub(crate) fn prefix(&self) -> Option<&Utf8Path> {
        let package = self.values.get(Placeholder::LlvmCmakeDir)?;
        Utf8Path::new(package).ancestors().nth(3)
    }

    /// What the tree should be configured with now. Part of that is what the
    /// tree remembers, so ask again after waiting for its lock.
    pub(crate) fn configuration(&self, ctx: &Context) -> Result<Configuration> {
        let mut configuration = self.users_configuration(ctx)?;
        let env = &ctx.env_for(&self.tree);
        configuration.fit_to_msvc(self.template, self.kept_tree(), env)?;
        configuration.use_local_programs(&self.values, env);
        configuration.yield_to_chosen_linker(&self.tree)?;
        if let Some(prefix) = self.prefix() {
            configuration.take_clang_tidy_from(prefix, env);
        }
        crate::bootstrap::declare_tools(ctx, &mut configuration);
        configuration = self.with_own_arguments(ctx, configuration)?;
        if self.is_for_distribution {
            configuration.keep_test_inputs_of(&self.tree)?;
        }
        Ok(configuration)
    }

    /// Adds the compiler cache and the link limit.
    pub(crate) fn with_own_arguments(
        &self,
        ctx: &Context,
        mut configuration: Configuration,
    ) -> Result<Configuration> {
        let cache = ctx.compiler_cache(configuration.arguments())?;
        let mut launcher = self.launcher(ctx, &cache, configuration.arguments())?;
        if self.refresh == Refresh::Fresh
            || !Launcher::disabled_precompiled_headers_in(&self.tree.configured_arguments()?)
        {
            launcher = launcher.with_precompiled_headers();
        }
        configuration.add(launcher.cmake_arguments());
        if self.template != TemplateName::Offload {
            let fit = |limit| memory::link_jobs_argument(limit, configuration.arguments());
            let argument = memory::limit().and_then(fit);
            configuration.add(argument);
        }
        Ok(configuration)
    }

    /// Why the tree is to be configured again, if it is.
    pub(crate) fn staleness(&self, ctx: &Context) -> Result<Option<Staleness>> {
        Ok(self.tree.staleness(&self.configuration(ctx)?)?)
    }

    /// `arguments` are the user's.
    pub(crate) fn launcher(
        &self,
        ctx: &Context,
        cache: &CompilerCache,
        arguments: &hlsl_build::Arguments,
    ) -> Result<Launcher> {
        let (configured, is_fresh) = (
            self.tree.configured_arguments()?,
            self.refresh == Refresh::Fresh,
        );
        let launcher = cache.launcher(self.worktree.path(), self.tree.dir());
        let launcher = launcher.for_every_job(&configured, arguments, &ctx.env, is_fresh);
        Ok(match self.companions.first() {
            Some(other) => launcher.with_other_worktree(other.kind().name(), other.path()),
            None => launcher,
        })
    }

    /// The same, before it is fitted to this machine.
    pub(crate) fn users_configuration(&self, ctx: &Context) -> Result<Configuration> {
        let (template, profile) = self.template(ctx)?;
        let build_type = self.build_type_under(&template, &profile)?.value;
        let values = self.values.clone().with(Placeholder::BuildType, build_type);
        let inside = profile.source.as_deref();
        let source_dir = match inside.unwrap_or(self.template.source_dir()) {
            "" | "." => self.worktree.path().into(),
            inside => self.worktree.path().join(inside),
        };
        let mut configuration = Configuration::new(source_dir, &template, &values)?;
        let before = self.kept_tree().map(Tree::remembered);
        configuration.remember(&before.transpose()?.unwrap_or_default(), &self.extra)?;
        Ok(configuration)
    }

    pub(crate) fn build_type(&self, ctx: &Context) -> Result<Sourced<String>> {
        let (template, profile) = self.template(ctx)?;
        self.build_type_under(&template, &profile)
    }

    fn build_type_under(&self, template: &Template, profile: &Profile) -> Result<Sourced<String>> {
        let from = |source| move |name| Sourced::new(name, source);
        let fixed = template.fixed_build_type().map(from(Source::Settings));
        // A profile's own build type is the point of it, so only a flag beats that.
        let mut own_arguments = profile.flags.iter().flatten().chain(&profile.extra);
        let profile_decides =
            fixed.is_some() && own_arguments.any(|word| word.contains("CMAKE_BUILD_TYPE"));
        let counts = |chosen: &Sourced<_>| !profile_decides || chosen.source == Source::Flag;
        let chosen = self.chosen_build_type.clone().filter(counts);
        let present = self.tree.build_type()?.map(from(Source::Tree));
        let purpose = match self.is_for_distribution {
            true => TemplateName::LlvmDist,
            false => self.template,
        };
        let default = Sourced::new(purpose.default_build_type().into(), Source::Default);
        Ok(chosen.or(fixed).or(present).unwrap_or(default))
    }

    fn template(&self, ctx: &Context) -> Result<(Template, Profile)> {
        let settings = ctx.settings()?;
        let template = settings.template(self.template, &ctx.env_for(&self.tree))?;
        let Some(name) = &self.profile else {
            return Ok((template, Profile::default()));
        };
        let profile = settings.profile(name)?;
        let (name, own) = (name.clone(), self.template);
        if let Some(wanted) = profile.template.filter(|&wanted| wanted != own) {
            return Err(Error::ProfileOfOtherProject(name, wanted, own));
        }
        let key = format!("profiles.{name}");
        let origin = format!("[{key}] of {}", settings.origin(&key));
        Ok((profile.apply(template, &origin)?, profile))
    }
}

/// The worktree of `kind` that `target` resolves to, if it resolves to one.
pub(crate) fn checkout(
    resolver: &Resolver,
    target: &Worktree,
    kind: Kind,
) -> Result<Option<Worktree>> {
    let found = resolver.dependency(target, kind)?;
    Ok(found.and_then(|found| found.value.worktree().cloned()))
}

//! The distribution of an LLVM worktree, and which tree compiles it.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::{Components, Configuration, LinkedDistribution, Placeholder, TemplateName};
use hlsl_resolve::{Resolver, Sourced, distribution_dir};
use hlsl_worktree::{Kind, Worktree};

use super::Project;
use super::job::{Job, checkout};
use crate::context::Context;
use crate::settings::DistTree;
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct OwnDistribution {
    pub(crate) prefix: Utf8PathBuf,
    /// The tree in `build-dist`. Its locks guard the prefix, whichever tree fills that.
    pub(crate) separate: Job,
    /// The worktree's own tree, unless the distribution is to have one apart.
    pub(crate) shared: Option<Job>,
    /// Why a separate tree is about to be made.
    pub(crate) why_separate: Option<String>,
    /// What the suite asks for, if that is known.
    components: Option<Components>,
    /// The checkout that says so.
    offload: Utf8PathBuf,
    /// Whether the tree that links against it lints with its clang-tidy.
    pub(crate) needs_clang_tidy: bool,
}

impl OwnDistribution {
    pub(super) fn resolve(
        ctx: &Context,
        (resolver, target): (&Resolver, &Worktree),
        llvm: &Worktree,
        prefix: Utf8PathBuf,
    ) -> Result<Self> {
        // Asked for from elsewhere, it is still built its own worktree's way.
        let own = resolver.for_prerequisite();
        let chooser = if llvm == target { resolver } else { &own };
        let mut separate = Job::new(ctx, TemplateName::LlvmDist, llvm, &distribution_dir(llvm))?;
        let asker = (target.kind() == Kind::Offload).then(|| target.clone());
        let offload = checkout(chooser, llvm, Kind::Offload)?
            .or(asker)
            .ok_or(Error::NoCheckout(Kind::Offload))?;
        separate.set(Placeholder::OffloadSrc, offload.path());
        separate.set(Placeholder::InstallPrefix, &prefix);
        separate.chosen_build_type = own.build_type(llvm)?;

        let settings = ctx.settings()?;
        let template = settings.template(TemplateName::LlvmDist, &ctx.env)?;
        let has_script =
            (template.arguments().words().iter()).any(|it| it.ends_with(Components::SCRIPT));
        let is_listed = has_script && !Components::are_set_by(template.arguments());
        let mut distribution = Self {
            components: Components::asked_by(offload.path()).filter(|_| is_listed),
            offload: offload.path().into(),
            prefix,
            separate,
            shared: None,
            why_separate: None,
            needs_clang_tidy: false,
        };
        if distribution.separate.tree.exists()? {
            return Ok(distribution);
        }
        distribution.why_separate = if settings.dist_tree == DistTree::Separate {
            Some(format!("{} asks for one", settings.origin("dist-tree")))
        } else if cfg!(windows) {
            Some("Windows cannot link it to the worktree's".into())
        } else if !template.is_default() {
            Some("the llvm-dist template has been changed".into())
        } else if distribution.components.is_none() {
            Some(distribution.unknown_script())
        } else {
            distribution.shared = Some(own_tree(ctx, &own, llvm)?);
            None
        };
        // To adopt a tree compiles it again, which a test elsewhere must not cause.
        if let Some(Job { tree, .. }) = &distribution.shared
            && tree.is_of_another_tool()?
        {
            let dir = tree.dir();
            distribution.make_separate(format!("another tool configured {dir}"));
        }
        Ok(distribution)
    }

    fn unknown_script(&self) -> String {
        format!(
            "{} does more than list components",
            self.offload.join(Components::SCRIPT)
        )
    }

    /// Takes in an edit to the suite's list, and tells whether there was one.
    pub(crate) fn read_components_again(&mut self) -> bool {
        let now = self
            .components
            .as_ref()
            .and_then(|_| Components::asked_by(&self.offload));
        if now.is_none() {
            self.make_separate(self.unknown_script());
        }
        std::mem::replace(&mut self.components, now) != self.components
    }

    /// The tree that compiles it.
    pub(crate) fn job(&self) -> &Job {
        self.shared.as_ref().unwrap_or(&self.separate)
    }

    pub(crate) fn make_separate(&mut self, why: impl Into<String>) {
        if self.shared.take().is_some() {
            self.why_separate = Some(why.into());
        }
    }

    /// A build type for the distribution alone does not change a tree that serves
    /// other work.
    pub(crate) fn choose_build_type(
        &mut self,
        ctx: &Context,
        chosen: Sourced<String>,
    ) -> Result<()> {
        if let Some(job) = &self.shared
            && job.tree.exists()?
            && job.build_type(ctx)?.value != chosen.value
        {
            self.make_separate(format!("{} is not {}", job.tree.dir(), chosen.value));
        }
        for job in self.shared.iter_mut().chain([&mut self.separate]) {
            job.chosen_build_type = Some(chosen.clone());
        }
        Ok(())
    }

    /// Those without clang-tidy, unless something uses it. One that is installed
    /// is kept up to date, since another worktree may.
    fn fewer_components(&self) -> Option<Components> {
        let is_used = self.needs_clang_tidy || Configuration::clang_tidy_in(&self.prefix).exists();
        self.components
            .as_ref()?
            .without_clang_tidy()
            .filter(|_| !is_used)
    }

    /// What the separate tree builds and installs.
    pub(crate) fn separate_components(&self) -> Result<Components> {
        let remembered = self.separate.tree.remembered()?.into_iter().collect();
        let fewer = self
            .fewer_components()
            .filter(|_| !Components::are_set_by(&remembered));
        Ok(fewer.unwrap_or_else(Components::whole))
    }

    /// The worktree's own tree, and what is taken from it.
    pub(crate) fn linked(&self) -> Option<(&Job, LinkedDistribution)> {
        let (job, home) = (self.shared.as_ref()?, &self.separate.tree);
        let components = self.fewer_components().or(self.components.clone())?;
        Some((
            job,
            LinkedDistribution::new(&job.tree, home, &self.prefix, &components),
        ))
    }
}

/// The worktree's own tree. It keeps a suite that it holds, so that a distribution
/// causes no configure. It takes in none, since an edit to that suite's build files
/// would then concern every other.
fn own_tree(ctx: &Context, resolver: &Resolver, llvm: &Worktree) -> Result<Job> {
    let mut job = Job::new(
        ctx,
        TemplateName::Llvm,
        llvm,
        &resolver.build_dir(llvm)?.value,
    )?;
    (job.chosen_build_type, job.is_for_distribution) = (resolver.build_type(llvm)?, true);
    let offload = held_suite(ctx, job.tree.offload_checkout()?.as_deref())?;
    // A broken pin of something that only its tests need is no reason to stop.
    let project = Project::of(llvm, job.clone()).with_suite(ctx, resolver, offload);
    Ok(project.map_or(job, |it| it.main))
}

fn held_suite(ctx: &Context, path: Option<&Utf8Path>) -> Result<Option<Worktree>> {
    let mut all = ctx.workspace()?.worktrees_of(Kind::Offload).iter();
    Ok(all
        .find(|it| Some(it.path()) == path && it.breakage().is_none())
        .cloned())
}

use std::num::NonZeroUsize;

use camino::Utf8Path;
use hlsl_fs::Environment;

use crate::cache_scripts::{self, script_digests};
use crate::distribution::{Components, Installation, LinkedDistribution};
use crate::inputs::Review;
use crate::ownership::{Guard, TreeContents, refuse_tracked, require_proof};
use crate::plan::Action;
use crate::staleness::{COMPILERS, findings, unset_options};
use crate::stamp::Stamp;
use crate::{
    Arguments, Changes, Configuration, Error, Plan, Result, Step, StepKind, Tracked, Tree,
    always_run, clang_tidy,
};

const MOST_NAMED_TARGETS: usize = 9;

/// When to run CMake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refresh {
    /// When the tree disagrees with the configuration.
    IfStale,
    /// In any case.
    Always,
    /// In any case, from an empty cache. Compiled objects are kept.
    EmptyCache,
    /// In any case, after deleting the tree.
    Fresh,
}

/// Makes the plans for one tree. Planning writes nothing.
#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) env: &'a Environment,
    tracked: Tracked<'a>,
    guard: Guard<'a>,
    pub(crate) jobs: Option<NonZeroUsize>,
}

impl<'a> Planner<'a> {
    /// A planner for `tree`, whose programs will run in `env`.
    pub fn new(tree: &'a Tree, env: &'a Environment, tracked: Tracked<'a>) -> Self {
        Self {
            tree,
            env,
            tracked,
            guard: &|_| Ok(()),
            jobs: None,
        }
    }

    /// Has `guard` asked before any plan deletes the tree, for what only git
    /// can tell. Its error comes back as [`Error::Guarded`].
    pub fn with_guard(mut self, guard: Guard<'a>) -> Self {
        self.guard = guard;
        self
    }

    /// Limits Ninja's and lit's parallel jobs.
    pub fn with_jobs(mut self, jobs: Option<NonZeroUsize>) -> Self {
        self.jobs = jobs;
        self
    }

    /// Brings the tree into agreement with `configuration`.
    pub fn configure(&self, configuration: &Configuration, refresh: Refresh) -> Result<Plan> {
        let (tree, dir) = (self.tree, self.tree.dir());
        let mut contents = TreeContents::of(tree)?;
        if let Some(stamp) = &mut contents.stamp {
            cache_scripts::complete(stamp, self.env)?;
        }
        let found = findings(tree, &contents, configuration)?;
        if found.is_empty() && refresh == Refresh::IfStale {
            return Ok(Plan::new());
        }
        let mut plan = Plan::new();
        // Sub-builds of a moved tree have caches of their own, which would build into the old place.
        let start_over = refresh == Refresh::Fresh || contents.moved_from.is_some();
        if start_over {
            plan.extend(self.remove()?);
        } else if contents.stamp.is_none() {
            refuse_tracked(tree, self.tracked)?;
        }
        let is_cached = |name: &str| {
            let cached = contents.cache.as_ref().and_then(|cache| cache.get(name));
            cached.is_some() && cached == configuration.arguments.value(name)
        };
        let empty_cache = refresh == Refresh::EmptyCache
            || found.iter().any(|it| it.needs_empty_cache(is_cached));
        let mut argv = Vec::from(
            [
                "cmake",
                "-S",
                configuration.source_dir.as_str(),
                "-B",
                dir.as_str(),
            ]
            .map(String::from),
        );
        match &contents.cache {
            _ if start_over => {}
            Some(cache) if !empty_cache => {
                argv.extend(unset_options(cache, contents.stamp.as_ref(), configuration))
            }
            _ => argv.extend(same_compilers(&contents, configuration)),
        }
        argv.extend(configuration.arguments.words());
        let mut reason = match found.first().filter(|_| refresh != Refresh::Fresh) {
            Some(why) => format!("configure {dir}: {why}"),
            None => format!("configure {dir}"),
        };
        if let Some(left_out) = clang_tidy::adapt(&mut argv, configuration, self.env) {
            reason += &format!("; {left_out}");
        }
        let stamp = Box::new(Stamp {
            complete: true,
            dir: dir.into(),
            source_dir: configuration.source_dir.clone(),
            arguments: configuration.arguments.words(),
            remembered: configuration.remembered.clone(),
            tools: configuration.tools.clone(),
            scripts: script_digests(configuration, dir)?,
            ..Stamp::default()
        });
        let tree = tree.clone();
        plan.push(
            Step::new(
                reason,
                Action::Configure {
                    tree,
                    empty_cache,
                    stamp,
                },
            )
            .running(argv, dir),
        );
        Ok(plan)
    }

    /// Builds `targets`, or with none the default ones, in a configured tree.
    pub fn build(&self, targets: &[String]) -> Step {
        // The step itself reports a tree that cannot be read.
        self.build_for(targets, self.tree.look().unwrap_or_default())
    }

    fn build_for(&self, targets: &[String], review: Review) -> Step {
        let dir = self.tree.dir();
        let reason = match targets {
            [] => format!("build {dir}"),
            [first, rest @ ..] if rest.len() > MOST_NAMED_TARGETS => {
                format!("build {first} and {} more targets in {dir}", rest.len())
            }
            _ => format!("build {} in {dir}", targets.join(", ")),
        };
        let reason = because(reason, &review.changes());
        let action = Action::Build {
            tree: self.tree.clone(),
            targets: targets.into(),
            review: review.into(),
        };
        Step::new(reason, action).running(self.ninja(targets), dir)
    }

    /// Configures and builds `targets`, with no step at all when they are up
    /// to date. This asks Ninja, so it suits a prerequisite.
    pub fn update(
        &self,
        configuration: &Configuration,
        refresh: Refresh,
        targets: &[String],
    ) -> Result<Plan> {
        let mut plan = self.configure(configuration, refresh)?;
        let review = match plan.first().map(Step::kind) {
            Some(StepKind::Remove) => Review::default(),
            _ => self.tree.look()?,
        };
        if !plan.is_empty() || !review.changes().is_empty() || self.has_work(targets)? {
            plan.push(self.build_for(targets, review));
        }
        Ok(plan)
    }

    /// As [`Self::update`], for an LLVM distribution installed in `prefix`.
    pub fn distribution(
        &self,
        configuration: &Configuration,
        refresh: Refresh,
        prefix: &Utf8Path,
    ) -> Result<Plan> {
        self.distribution_of(&Components::whole(), configuration, refresh, prefix)
    }

    /// The same for only some of the distribution.
    pub fn distribution_of(
        &self,
        components: &Components,
        configuration: &Configuration,
        refresh: Refresh,
        prefix: &Utf8Path,
    ) -> Result<Plan> {
        // `install-X` is never up to date; `X` builds the same and can be.
        let mut plan = self.update(configuration, refresh, components.targets())?;
        let installation = Installation::new(self.tree, prefix).of_only(components);
        if refresh != Refresh::Fresh
            && let Some(removal) = plan.first_mut().filter(|it| it.kind() == StepKind::Remove)
            && let Some(moved_from) = TreeContents::of(self.tree)?.moved_from
            && let (Ok(name), true) = (prefix.strip_prefix(self.tree.dir()), prefix.is_dir())
        {
            // Nobody asked for a deletion, and the prefix may hold the user's files.
            let action = Action::Empty {
                installation: installation.clone(),
                former_prefix: moved_from.join(name),
            };
            *removal = Step::new(
                format!("remove {}, all but its prefix", self.tree.dir()),
                action,
            );
        }
        if !plan.is_empty() || !installation.is_current()? {
            let reason = format!("install the LLVM distribution in {prefix}");
            let reason = because(reason, &installation.changes()?);
            let targets = components
                .targets()
                .iter()
                .map(|it| format!("install-{it}"));
            let argv = self.ninja(&Vec::from_iter(targets));
            plan.push(
                Step::new(reason, Action::Install(installation)).running(argv, self.tree.dir()),
            );
        }
        Ok(plan)
    }

    /// Builds what a distribution takes from this tree, and
    /// brings its prefix up to date.
    pub fn linked_distribution(
        &self,
        configuration: &Configuration,
        refresh: Refresh,
        distribution: &LinkedDistribution,
    ) -> Result<Plan> {
        let mut plan = self.update(configuration, refresh, distribution.targets())?;
        if !plan.is_empty() || !distribution.is_current()? {
            plan.push(distribution.install_step()?);
        }
        Ok(plan)
    }

    /// Deletes the tree. Refuses a directory that has tracked files, is no
    /// CMake build tree, or builds other sources, and whatever the
    /// [guard](Self::with_guard) refuses.
    pub fn remove(&self) -> Result<Plan> {
        refuse_tracked(self.tree, self.tracked)?;
        TreeContents::of(self.tree)?;
        let dir = self.tree.dir();
        require_proof(dir)?;
        (self.guard)(dir).map_err(Error::Guarded)?;
        let step = Step::new(format!("remove {dir}"), Action::Remove(self.tree.clone()));
        Ok(Plan::from_iter(hlsl_fs::is_removable(dir).then_some(step)))
    }

    fn ninja(&self, targets: &[String]) -> Vec<String> {
        let mut argv = vec!["ninja".into(), "-C".into(), self.tree.dir().to_string()];
        argv.extend(self.jobs.map(|jobs| format!("-j{jobs}")));
        argv.extend(
            targets
                .iter()
                .any(|target| target.starts_with('-'))
                .then(|| "--".into()),
        );
        argv.extend_from_slice(targets);
        argv
    }

    fn has_work(&self, targets: &[String]) -> Result<bool> {
        always_run::has_work(self.tree.dir(), targets, self.env)
    }
}

pub(crate) fn because(reason: String, changes: &Changes) -> String {
    match changes.is_empty() {
        true => reason,
        false => format!("{reason}: {changes} changed"),
    }
}

/// An empty cache must not cost the tree its compilers, or every object.
fn same_compilers(contents: &TreeContents, configuration: &Configuration) -> Vec<String> {
    let stamp = contents.stamp.as_ref();
    let old = stamp
        .map(|stamp| Arguments::from_iter(&stamp.arguments))
        .unwrap_or_default();
    let keep = |variable: &str| {
        let chooses = |arguments: &Arguments| {
            let toolchain = arguments
                .words()
                .iter()
                .any(|word| word.starts_with("--toolchain"));
            toolchain
                || [variable, "CMAKE_TOOLCHAIN_FILE"]
                    .iter()
                    .any(|name| arguments.value(name).is_some())
        };
        let path = match stamp {
            Some(stamp) if !stamp.complete => stamp.cached.get(variable)?,
            _ => contents.cache.as_ref()?.get(variable)?,
        };
        let unchosen = !chooses(&old) && !chooses(&configuration.arguments);
        (unchosen && Utf8Path::new(path).is_file()).then(|| format!("-D{variable}={path}"))
    };
    COMPILERS.into_iter().filter_map(keep).collect()
}

//! What one operation reads of its surroundings.

use std::cell::{OnceCell, RefCell};
use std::io;

use camino::Utf8Path;
use hlsl_bootstrap::{Offer, Store};
use hlsl_build::cache::CompilerCache;
use hlsl_build::{Arguments, Planner, Tree};
use hlsl_fs::Environment;
use hlsl_resolve::Resolver;
use hlsl_worktree::{Spec, Workspace, Worktree};

use crate::relay::Log;
use crate::settings::Settings;
use crate::{BuildFlags, Engine, Event, Result};

/// The workspace and the settings are read when first asked for, since some
/// operations work without them.
pub(crate) struct Context {
    engine: Engine,
    pub flags: BuildFlags,
    pub visual_studio: crate::visual_studio::Entry,
    /// The bootstrapped tools, which the engine's variables lead to.
    pub tools: Offer,
    /// Why their list cannot be read. That stops only what would run them.
    pub tools_fault: Option<hlsl_bootstrap::Error>,
    /// Whether the operation runs them, and so must keep them from being removed.
    pub runs_tools: bool,
    workspace: OnceCell<Workspace>,
    settings: OnceCell<Settings>,
    /// What builds run in, once the Vulkan driver has been applied.
    pub build_env: OnceCell<Environment>,
    /// The first choice of Vulkan driver that was made, and the flag that it was made for.
    pub driver: OnceCell<(Option<String>, hlsl_vk::Selection)>,
    /// Made for its first line. It holds `None` once it cannot be written.
    log: OnceCell<RefCell<Option<Log>>>,
}

impl std::ops::Deref for Context {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

impl Context {
    pub(crate) fn of(engine: &Engine) -> Self {
        let mut engine = engine.clone();
        let offer = Store::of_user(&engine.env).map(|store| store.offer(&mut engine.env));
        let (tools, tools_fault) = match offer.transpose() {
            Ok(tools) => (tools.unwrap_or_default(), None),
            Err(fault) => (Offer::default(), Some(fault)),
        };
        Self {
            engine,
            tools,
            tools_fault,
            runs_tools: false,
            flags: BuildFlags::default(),
            visual_studio: Default::default(),
            workspace: OnceCell::new(),
            settings: OnceCell::new(),
            build_env: OnceCell::new(),
            driver: OnceCell::new(),
            log: OnceCell::new(),
        }
    }

    /// For a workspace that discovery would not find.
    pub(crate) fn in_workspace(engine: &Engine, workspace: Workspace) -> Self {
        let ctx = Self::of(engine);
        ctx.keep(workspace);
        ctx
    }

    pub(crate) fn env_mut(&mut self) -> &mut Environment {
        &mut self.engine.env
    }

    /// The same workspace, with the tools and the settings as they are now.
    pub(crate) fn reread(&self) -> Self {
        let workspace = self.workspace.clone();
        Self {
            workspace,
            ..Self::of(self)
        }
    }

    fn keep(&self, workspace: Workspace) -> &Workspace {
        self.emit(Event::Workspace(workspace.root()));
        self.workspace.get_or_init(|| workspace)
    }

    pub(crate) fn workspace(&self) -> hlsl_worktree::Result<&Workspace> {
        match self.workspace.get() {
            Some(workspace) => Ok(workspace),
            None => Ok(self.keep(Workspace::discover(&self.cwd, &self.env)?)),
        }
    }

    /// The workspace, for an operation that also works outside one.
    pub(crate) fn workspace_if_any(&self) -> Result<Option<&Workspace>> {
        match self.workspace() {
            Err(hlsl_worktree::Error::NoWorkspace { .. }) => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    pub(crate) fn settings(&self) -> Result<&Settings> {
        if let Some(settings) = self.settings.get() {
            return Ok(settings);
        }
        let settings = Settings::load(self.workspace_if_any()?.map(Workspace::root), &self.env)?;
        Ok(self.settings.get_or_init(|| settings))
    }

    /// Adds a line to the operation's log. The work goes on without one.
    pub(crate) fn log(&self, line: &str) {
        let give_up = |error: &io::Error| self.warn(format!("the log is not kept: {error}"));
        let log = self.log.get_or_init(|| {
            let dir = self.workspace.get().map(|it| it.state_dir().join("logs"));
            let log = dir.and_then(|dir| Log::create(&dir).inspect_err(give_up).ok());
            RefCell::new(log.inspect(|log| self.emit(Event::Log(&log.path))))
        });
        (log.borrow_mut()).take_if(|log| log.add(line).inspect_err(give_up).is_err());
    }

    /// The compiler cache of a tree with these arguments.
    pub(crate) fn compiler_cache(&self, arguments: &Arguments) -> Result<CompilerCache> {
        self.settings()?.compiler_cache(arguments, &self.env)
    }

    /// A resolver with the variables and settings, and no flags.
    pub(crate) fn resolver(&self) -> Result<Resolver<'_>> {
        let resolver = Resolver::new(self.workspace()?, self.users_env(), &self.cwd);
        Ok(resolver.with_settings(self.settings()?.choices()))
    }

    /// The worktree that `spec` names, or with none the current one.
    pub(crate) fn find(&self, spec: Option<&str>) -> Result<Worktree> {
        Ok(self.resolver()?.target(spec.map(Spec::new).as_ref())?)
    }

    /// The same, but `None` when no worktree is named and none is current.
    pub(crate) fn find_if_any(&self, spec: Option<&str>) -> Result<Option<Worktree>> {
        match self.find(spec) {
            Err(_) if spec.or(self.env.get("HLSL_WT")).is_none() => Ok(None),
            found => found.map(Some),
        }
    }

    /// The tree that builds `worktree` in `dir`, under the workspace's lock for it.
    pub(crate) fn tree(&self, worktree: &Worktree, dir: &Utf8Path) -> Result<Tree> {
        let lock_file = self.workspace()?.lock_file(dir);
        Ok(Tree::new(dir, worktree.path(), lock_file))
    }

    /// Asks `tree`'s planner, which gets git's word on which files are tracked,
    /// and deletes nothing that the workspace's guard refuses.
    pub(crate) fn ask_planner<T>(
        &self,
        tree: &Tree,
        ask: impl FnOnce(Planner<'_>) -> hlsl_build::Result<T>,
    ) -> Result<T> {
        let workspace = self.workspace()?;
        let tracked = |dir: &Utf8Path| {
            let holding = |path| workspace.checkout_holding(path);
            let gone = || io::Error::other(format!("{} has been removed", tree.checkout()));
            let checkout = holding(dir).or_else(|| holding(tree.checkout()));
            let answer = checkout.ok_or_else(gone)?.has_tracked_files(dir, &self.env);
            answer.map_err(io::Error::other)
        };
        let jobs = self.parallel_jobs()?;
        let guard = |dir: &Utf8Path| Ok(workspace.check_tree_removal(dir)?);
        let planner = Planner::new(tree, &self.env, &tracked).with_guard(&guard);
        ask(planner.with_jobs(jobs)).map_err(crate::Error::of_guarded)
    }
}

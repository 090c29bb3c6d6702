//! Makes a workspace, or completes one.

use std::collections::BTreeMap;

use camino::Utf8Path;
use hlsl_fs::{Environment, resolve_path};

use super::history::{self, CloneDepth};
use super::submodules::{self, Existing};
use super::superproject::{self, WantedCheckout};
use super::{clone, remote};
use crate::bare::Bare;
use crate::git::Git;
use crate::gitmodules::{self, Module};
use crate::links::Links;
use crate::{Error, Kind, Plan, Result, Workspace, Worktree};

/// What [`Workspace::plan_setup`] makes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SetupOptions {
    /// The repositories to take. Empty means all four, and every other
    /// submodule that `.gitmodules` declares.
    pub only: Vec<Kind>,
    /// The depth of new clones. Given, it also deepens a shallow clone.
    pub history: Option<CloneDepth>,
    /// Where to clone from, for a repository that `.gitmodules` does not have.
    pub urls: BTreeMap<Kind, String>,
}

impl Workspace {
    /// Opens `root` as a workspace to set up. It need not exist yet, and is not
    /// created. A place inside one of the four repositories is refused.
    pub fn open_new(root: &Utf8Path, env: &Environment) -> Result<Self> {
        let path = resolve_path(root);
        if let Some(checkout) = path.ancestors().find_map(|dir| Worktree::inspect(dir, env)) {
            let checkout = checkout.path;
            return Err(Error::InsideCheckout { path, checkout });
        }
        if path.exists() && !path.is_dir() {
            return Err(Error::Occupied { path });
        }
        Ok(Self::list(path, env))
    }

    /// Where a repository is cloned from: the URL in `.gitmodules`, else
    /// `configured`, else upstream.
    pub fn url(&self, kind: Kind, configured: Option<&str>) -> Result<String> {
        match self.declared(kind).and_then(|module| module.url) {
            Some(url) => superproject::resolve_url(self, &url),
            None => Ok(configured.map_or_else(|| kind.upstream_url(), Into::into)),
        }
    }

    /// Plans what is missing from a superproject with the repositories as its
    /// submodules. Clones that are there already are adopted. After any
    /// interruption, a new plan holds what is left.
    pub fn plan_setup(&self, options: &SetupOptions) -> Result<Plan> {
        let mut plan = Plan::default();
        let has_superproject = self.root().join(".git").exists();
        if has_superproject {
            // Git names the line of a `.gitmodules` that cannot be parsed.
            let check = ["config", "--file=.gitmodules", "--list"];
            if self.root().join(".gitmodules").exists() {
                Git::new(self.root(), self.env()).read(check)?;
            }
        } else {
            let workspace = self.clone();
            plan.step("make the superproject", move |writer| {
                writer.change(workspace.root(), &["init", "--quiet"])?;
                workspace.create_state_dir().map(drop)
            });
        }
        let is_taken = |kind: &Kind| options.only.is_empty() || options.only.contains(kind);
        for kind in Kind::ALL.into_iter().filter(is_taken) {
            let configured = options.urls.get(&kind).map(String::as_str);
            let module = match self.declared(kind) {
                Some(module) => module,
                None => self.undeclared(kind, configured)?,
            };
            let wanted = self.wanted(module, self.url(kind, configured)?)?;
            self.complete(&mut plan, wanted, Some(kind), options.history)?;
        }
        let is_other =
            |module: &Module| Kind::ALL.iter().all(|kind| module.path != kind.directory());
        for module in gitmodules::read(self.root()).into_iter().filter(is_other) {
            let Some(url) = module.url.clone().filter(|_| options.only.is_empty()) else {
                continue;
            };
            let wanted = self.wanted(module, superproject::resolve_url(self, &url)?)?;
            // Git passes over an entry that the tree lacks, too.
            if wanted.commit.is_some() || !has_superproject {
                self.complete(&mut plan, wanted, None, options.history)?;
            }
        }
        Ok(plan)
    }

    fn declared(&self, kind: Kind) -> Option<Module> {
        let mut modules = gitmodules::read(self.root()).into_iter();
        modules.find(|module| module.path == kind.directory())
    }

    /// A clone that is adopted keeps the remote that it has.
    fn undeclared(&self, kind: Kind, configured: Option<&str>) -> Result<Module> {
        let mut url = configured.map(String::from);
        if let (None, Ok(clone)) = (&url, self.sound_root(kind)) {
            let git = Git::new(&clone.path, self.env());
            if let Some(remote) = remote::name(git)? {
                url = git.config(&format!("remote.{remote}.url"))?;
            }
        }
        Ok(Module {
            name: kind.directory().into(),
            path: kind.directory().into(),
            url,
        })
    }

    fn wanted(&self, mut module: Module, url: String) -> Result<WantedCheckout> {
        let root = self.root().to_owned();
        let is_same = |other: &Module| other.path == module.path && other.url.is_some();
        let declared = gitmodules::read(&root).iter().any(is_same);
        let commit = match root.join(".git").exists() {
            true => Git::new(&root, self.env()).gitlink(&module.path)?,
            false => None,
        };
        module.url.get_or_insert(url.clone());
        Ok(WantedCheckout {
            root,
            module,
            url,
            declared,
            commit,
        })
    }

    fn complete(
        &self,
        plan: &mut Plan,
        wanted: WantedCheckout,
        kind: Option<Kind>,
        history: Option<CloneDepth>,
    ) -> Result<()> {
        let (name, before) = (wanted.module.path.clone(), plan.steps().len());
        let place = wanted.place();
        if place.is_symlink() {
            plan.leave(&place, "it is a symbolic link, which no submodule can be");
            return Ok(());
        }
        let is_elsewhere = |kind| self.root_checkout(kind).is_none_or(|it| it.path != place);
        if kind.is_some_and(|it| is_elsewhere(it) && Bare::find(self.root(), it).is_some()) {
            kind.map(|kind| self.sound_root(kind)).transpose()?;
            plan.leave(&place, "it is a bare repository, which no submodule can be");
            return Ok(());
        }
        let is_there = match kind {
            Some(kind) if self.root_checkout(kind).is_some() => {
                self.sound_root(kind).map(|_| true)?
            }
            Some(_) => false,
            None => Links::of(&place).is_some_and(|links| links.git_dir.join("index").exists()),
        };
        superproject::sync_url(plan, &wanted, self.env())?;
        if !is_there {
            clone::plan(plan, self, &wanted, kind, history.unwrap_or_default())?;
        }
        superproject::register(plan, &wanted, is_there, history, self.env())?;
        if let Some(deeper) = history.filter(|history| *history != CloneDepth::Shallow)
            && is_there
            && history::is_shallow(Git::new(&place, self.env()))?
        {
            history::deepen(plan, &place, deeper, self.env())?;
        }
        if !is_there || !submodules::missing(&place).is_empty() {
            let place = place.clone();
            plan.step(format!("fill any submodules of {name}"), move |writer| {
                submodules::fill(&place, Existing::Keep, writer.env, writer.observer)
            });
        }
        if plan.steps().len() == before {
            let keeps_history = history == Some(CloneDepth::Shallow)
                && !history::is_shallow(Git::new(&place, self.env()))?;
            match keeps_history {
                true => plan.leave(&place, "it is set up, and keeps its full history"),
                false => plan.leave(&place, "it is set up"),
            }
        }
        Ok(())
    }
}

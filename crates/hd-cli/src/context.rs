use std::cell::OnceCell;
use std::io::IsTerminal;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::{Runner, Tree};
use hlsl_fs::Environment;
use hlsl_resolve::Resolver;
use hlsl_worktree::{Workspace, Worktree};

use crate::args::DryRun;
use crate::children::Display;
use crate::output::shell_line;
use crate::settings::Settings;
use crate::{Failure, Output, signals};

/// What every command starts from. The workspace and the settings are read
/// when first asked for, since some commands work without them.
pub struct Context<'a> {
    pub env: Environment,
    pub cwd: Utf8PathBuf,
    pub out: &'a Output,
    workspace: OnceCell<Workspace>,
    settings: OnceCell<Settings>,
}

impl<'a> Context<'a> {
    pub fn new(out: &'a Output) -> Result<Self, Failure> {
        let cwd = hlsl_fs::canonicalize(".").map_err(|error| {
            Failure::refused(
                "directory",
                format!("cannot use the current directory: {error}"),
            )
        })?;
        Ok(Self {
            env: Environment::from_env(),
            cwd,
            out,
            workspace: OnceCell::new(),
            settings: OnceCell::new(),
        })
    }

    pub fn workspace(&self) -> Result<&Workspace, Failure> {
        Ok(self.discover()?)
    }

    /// The workspace, for a command that also works outside one.
    pub fn workspace_if_any(&self) -> Result<Option<&Workspace>, Failure> {
        match self.discover() {
            Err(hlsl_worktree::Error::NoWorkspace { .. }) => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    fn discover(&self) -> hlsl_worktree::Result<&Workspace> {
        if let Some(workspace) = self.workspace.get() {
            return Ok(workspace);
        }
        let workspace = Workspace::discover(&self.cwd, &self.env)?;
        self.out.shorten_under(workspace.root());
        Ok(self.workspace.get_or_init(|| workspace))
    }

    pub fn settings(&self) -> Result<&Settings, Failure> {
        if let Some(settings) = self.settings.get() {
            return Ok(settings);
        }
        let settings = Settings::load(self.workspace_if_any()?.map(Workspace::root), &self.env)?;
        Ok(self.settings.get_or_init(|| settings))
    }

    /// A resolver with the variables and settings, and no flags.
    pub fn resolver(&self) -> Result<Resolver<'_>, Failure> {
        let resolver = Resolver::new(self.workspace()?, &self.env, &self.cwd);
        Ok(resolver.with_settings(self.settings()?.choices()))
    }

    /// The tree that builds `worktree` in `dir`, under the workspace's lock for it.
    pub fn tree(&self, worktree: &Worktree, dir: &Utf8Path) -> Result<Tree, Failure> {
        Ok(Tree::new(
            dir,
            worktree.path(),
            self.workspace()?.lock_file(dir),
        ))
    }

    /// Every change goes through a runner, which under `--dry-run` only lists
    /// it. End with [`Output::finish`].
    pub fn runner(&self, dry: DryRun) -> Runner<'a> {
        if dry.dry_run {
            return Runner::rehearsal();
        }
        let display = Display::new(self.out);
        Runner::new(self.holder(), move |event| display.show(event))
            .with_cancellation(|| signals::received().is_some())
            .with_lit_on_stdout(!self.out.is_json() && std::io::stdout().is_terminal())
    }

    /// How this command introduces itself to those who wait for its locks.
    pub fn holder(&self) -> String {
        let words = std::env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().into_owned());
        let line = shell_line(std::iter::once("hd".into()).chain(words));
        format!("`{line}` (pid {}, in {})", std::process::id(), self.cwd)
    }
}

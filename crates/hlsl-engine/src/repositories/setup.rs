use camino::Utf8PathBuf;
use hlsl_worktree::{CloneDepth, Kind, SetupOptions, Workspace};

use super::change::{RepositoryOutcome, plan_change};
use super::default_llvm;
use crate::context::Context;
use crate::project::SystemLlvm;
use crate::{BootstrapRequest, Engine, Error, Plan, Result, bootstrap};

/// Asks for a workspace to be made or completed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SetupRequest {
    /// Where; with none, the workspace that the engine is in, else its directory.
    pub dir: Option<Utf8PathBuf>,
    /// The repositories to take; with none, all.
    pub only: Vec<Kind>,
    /// How much history to clone; with none, little.
    pub history: Option<CloneDepth>,
    /// An installed LLVM, such as `system`, to record as the workspace's default.
    pub llvm: Option<String>,
    /// Whether to get the tools that this machine lacks too.
    pub bootstrap: bool,
}

impl Engine {
    /// Clones what the workspace lacks. The same request resumes after a failure.
    pub fn plan_setup(&self, request: &SetupRequest) -> Result<Plan<RepositoryOutcome>> {
        let root = match &request.dir {
            Some(dir) => self.cwd.join(dir),
            None => default_root(self)?,
        };
        let ctx = Context::in_workspace(self, Workspace::open_new(&root, &self.env)?);
        let mut options = SetupOptions::default();
        (options.only, options.history) = (request.only.clone(), request.history);
        for kind in Kind::ALL {
            let Some(url) = ctx.settings()?.url(kind) else {
                continue;
            };
            if ctx.workspace()?.url(kind, Some(url))? != url {
                let name = kind.directory();
                ctx.note(format!(
                    "the URL of {name} comes from .gitmodules, not from the settings"
                ));
            }
            options.urls.insert(kind, url.into());
        }
        let llvm = request.llvm.clone();
        if let Some(spec) = &llvm {
            SystemLlvm::check_spec(&ctx, spec)?;
        }
        let tools = request.bootstrap.then(|| BootstrapRequest {
            llvm: llvm.clone(),
            ..BootstrapRequest::default()
        });
        if let Some(tools) = &tools {
            bootstrap::check(&ctx, tools)?;
        }
        let plan = plan_change(ctx, |_| false, move |it| it.plan_setup(&options))?;
        Ok(plan.then(move |executor, mut outcome| {
            if let Some(spec) = &llvm {
                default_llvm::record(executor, spec)?;
            }
            let tools = tools.as_ref().map(|it| bootstrap::install(executor, it));
            outcome.bootstrap = tools.transpose()?;
            Ok(outcome)
        }))
    }
}

fn default_root(engine: &Engine) -> Result<Utf8PathBuf> {
    // In a dev shell, HLSL_DEV_ROOT would take a setup meant for here elsewhere.
    let mut env = engine.env.clone();
    env.remove("HLSL_DEV_ROOT");
    let found = Workspace::discover(&engine.cwd, &env).map(|found| found.root().to_owned());
    let root = found.as_ref().unwrap_or(&engine.cwd);
    let home = env.get("HOME").map(|it| hlsl_fs::resolve_path(it.as_ref()));
    let what = if home.as_ref() == Some(root) {
        "your home directory"
    } else if found.is_err() && root.join(".git").exists() && root.read_dir()?.count() > 1 {
        "another git repository"
    } else {
        return Ok(root.clone());
    };
    Err(Error::UnsuitableRoot(root.clone(), what))
}

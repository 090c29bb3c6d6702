//! Gets from conda-forge what the doctor finds missing or too old.

mod install;

use camino::Utf8PathBuf;
use hlsl_bootstrap::{Installed, Store, Tool};
use hlsl_build::Configuration;
use serde::Serialize;

pub(crate) use self::install::{check, install};
use crate::context::Context;
use crate::executor::Executor;
use crate::{Engine, Error, Plan, Result};

/// Asks for the tools that this machine lacks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BootstrapRequest {
    /// The tools to consider; with none, all.
    pub only: Vec<Tool>,
    /// An installed LLVM that is wanted too, such as `system`.
    pub llvm: Option<String>,
}

impl BootstrapRequest {
    pub(crate) fn covers(&self, tool: Tool) -> bool {
        self.only.is_empty() || self.only.contains(&tool)
    }
}

/// The bootstrapped tools, after an operation on them.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct BootstrapOutcome {
    /// Where they are kept.
    pub dir: Utf8PathBuf,
    /// Each that is there, or has just been removed.
    pub tools: Vec<ToolOutcome>,
}

/// One tool of a [`BootstrapOutcome`].
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ToolOutcome {
    /// Which.
    pub tool: Tool,
    /// What conda was asked for.
    pub packages: Vec<String>,
    /// Its conda prefix.
    pub prefix: Utf8PathBuf,
    /// What has become of it.
    pub effect: ToolEffect,
}

/// What has become of a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ToolEffect {
    /// It was lacking, and is used now.
    Installed,
    /// It is used, as it was before.
    Kept,
    /// It is there, and gives way to the user's own.
    Unused,
    /// It has been deleted.
    Removed,
}

impl ToolOutcome {
    fn of(installed: &Installed, effect: ToolEffect) -> Self {
        Self {
            tool: installed.tool(),
            packages: installed.packages().into(),
            prefix: installed.prefix().into(),
            effect,
        }
    }
}

impl Engine {
    /// Installs what [`Self::doctor`] finds missing or too old, for all the user's
    /// workspaces. The same request resumes after a failure.
    pub fn plan_bootstrap(&self, request: &BootstrapRequest) -> Result<Plan<BootstrapOutcome>> {
        let (ctx, request) = (Context::of(self), request.clone());
        ctx.settings()?;
        check(&ctx, &request)?;
        Ok(Plan::new(ctx, move |executor| install(executor, &request)))
    }

    /// Removes these bootstrapped tools, or with none all, once no command uses any.
    pub fn plan_remove_tools(&self, only: &[Tool]) -> Result<Plan<BootstrapOutcome>> {
        let (ctx, only) = (Context::of(self), only.to_vec());
        let store = store(&ctx)?;
        if !only.is_empty() {
            // A damaged list would be begun anew, and the other tools lost with it.
            store.installed()?;
        }
        Ok(Plan::new(ctx, move |executor| remove(executor, &only)))
    }
}

fn store(ctx: &Context) -> Result<Store> {
    Store::of_user(&ctx.env).ok_or(Error::NoHomeForTools)
}

/// `None` if the list is damaged, which a change to the store mends.
fn installed(store: &Store) -> Result<Option<Vec<Installed>>> {
    match store.installed() {
        Err(hlsl_bootstrap::Error::Damaged(..)) => Ok(None),
        installed => Ok(Some(installed?)),
    }
}

fn remove(executor: &Executor, only: &[Tool]) -> Result<BootstrapOutcome> {
    let (ctx, store) = (executor.ctx, store(executor.ctx)?);
    let (dir, listed) = (store.dir(), installed(&store)?);
    let has_rubbish = listed.is_none() || !store.leftovers()?.is_empty();
    let mut doomed = listed.unwrap_or_default();
    doomed.retain(|it| only.is_empty() || only.contains(&it.tool()));
    if has_rubbish || !doomed.is_empty() {
        let what = match Vec::from_iter(doomed.iter().map(|it| it.tool().name())) {
            none if none.is_empty() => "what is left over".into(),
            names => names.join(", "),
        };
        executor.step(format!("remove {what} from {dir}"), || {
            let on_wait = |holders: &[String]| ctx.waiting(dir.as_str(), holders);
            let editor = store.edit(&ctx.holder(), on_wait, &ctx.cancel)?;
            Ok(editor.remove(only, on_wait)?)
        })?;
    }
    let removed = doomed
        .iter()
        .map(|it| ToolOutcome::of(it, ToolEffect::Removed));
    Ok(BootstrapOutcome {
        dir: dir.into(),
        tools: removed.collect(),
    })
}

/// Ties a tree to the tools whose paths CMake will keep. It keeps its compiler whatever is
/// offered, until that has gone; and the other tools are named in its arguments, or not at all.
pub(crate) fn declare_tools(ctx: &Context, configuration: &mut Configuration) {
    use Tool::{Cmake, Lld, Ninja, Python, Vulkan, Zlib};
    for installed in ctx.tools.tools() {
        if let tool @ (Cmake | Ninja | Python | Lld | Zlib | Vulkan) = installed.tool() {
            configuration.finds_tool(tool.name(), installed.prefix());
        }
    }
}

//! `--llvm system`: a distribution assembled from an installed LLVM.

use camino::Utf8Path;
use hlsl_build::installed::{Error::BadRequest, Installation, SOURCE_PATHS, Toolchain};
use hlsl_worktree::{Kind, fetch_tag_files_until};

use crate::context::Context;
use crate::executor::Executor;
use crate::{Error, Result};

/// In the workspace's state directory.
const STORE: &str = "system-llvm";

#[derive(Clone)]
pub(crate) struct SystemLlvm(Box<Toolchain>);

impl SystemLlvm {
    /// Starts no process, and writes nothing.
    pub(crate) fn find(ctx: &Context, which: Option<&str>) -> Result<Self> {
        let installation = Installation::find(which, &ctx.env)?;
        let store = ctx.workspace()?.state_dir().join(STORE);
        let toolchain = Toolchain::new(installation, &store);
        Ok(Self(toolchain.with_cancel_token(ctx.cancel.clone()).into()))
    }

    /// Refuses a spec that could never name an installation. One may yet be installed.
    pub(crate) fn check_spec(ctx: &Context, spec: &str) -> Result<()> {
        let which = installed_llvm_in(spec).ok_or_else(|| {
            Error::setting(format!(
                "here the LLVM is `system`, `system:VERSION` or `system:PREFIX`, not `{spec}`"
            ))
        })?;
        match Installation::find(which, &ctx.env) {
            Err(error @ BadRequest { .. }) => Err(error.into()),
            _ => Ok(()),
        }
    }

    pub(crate) fn prefix(&self) -> &Utf8Path {
        self.0.prefix()
    }

    /// What stands for the top of llvm-project.
    pub(crate) fn sources(&self) -> &Utf8Path {
        self.0.sources()
    }

    /// What this toolchain cannot do, for `hd info`.
    pub(crate) fn limits(&self) -> Vec<String> {
        let limits = self.0.installation().limits().into_iter();
        let describe = |limit| format!("{} has {limit}", self.name());
        limits.map(describe).collect()
    }

    /// Does what is still to do. A prefix never changes, so using it takes no lock.
    pub(crate) fn provide(&self, executor: &Executor) -> Result<()> {
        let (ctx, toolchain) = (executor.ctx, &self.0);
        if toolchain.has_sources() && toolchain.has_prefix() {
            return Ok(());
        }
        let url = upstream(ctx)?;
        let mut reason = format!("assemble a distribution from {}", self.name());
        if !toolchain.has_sources() {
            let tag = toolchain.installation().tag();
            reason += &format!(", with a few files of {tag} from {url}");
        }
        executor.step(reason, || {
            ctx.workspace()?.create_state_dir()?;
            let on_wait = |holders: &[String]| ctx.waiting(self.prefix().as_str(), holders);
            let fetch = |dir: &Utf8Path| self.fetch(ctx, &url, dir);
            toolchain.complete(&ctx.env, &ctx.holder(), on_wait, fetch)
        })
    }

    fn name(&self) -> String {
        let installation = self.0.installation();
        format!("LLVM {} in {}", installation.version(), installation.root())
    }

    fn fetch(&self, ctx: &Context, url: &str, dir: &Utf8Path) -> Result<()> {
        let (tag, env) = (self.0.installation().tag(), &ctx.env);
        let fetched = fetch_tag_files_until(url, &tag, SOURCE_PATHS, dir, env, &ctx.cancel);
        fetched.map_err(|error| match error {
            hlsl_worktree::Error::Git { stderr, .. } => {
                Error::CannotFetchRelease(tag, url.into(), stderr)
            }
            other => other.into(),
        })
    }
}

/// What a spec such as `system:22` asks of the installation, if it names one.
pub(crate) fn installed_llvm_in(spec: &str) -> Option<Option<&str>> {
    match spec.strip_prefix("system")? {
        "" => Some(None),
        rest => rest.strip_prefix(':').map(Some),
    }
}

fn upstream(ctx: &Context) -> Result<String> {
    let workspace = ctx.workspace()?;
    let url = workspace.url(Kind::Llvm, ctx.settings()?.url(Kind::Llvm))?;
    // A relative path starts at the workspace, as it does for `hd setup`.
    let local = workspace.root().join(&url);
    Ok(if local.exists() { local.into() } else { url })
}

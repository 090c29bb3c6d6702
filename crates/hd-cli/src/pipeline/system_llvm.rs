//! `--llvm system`: a distribution assembled from an installed LLVM.

use camino::Utf8Path;
use hlsl_build::Guard;
use hlsl_build::installed::{Installation, SOURCE_PATHS, Toolchain};
use hlsl_worktree::Kind;

use crate::pipeline::Session;
use crate::{Context, Failure, Outcome};

/// In the workspace's state directory.
const STORE: &str = "system-llvm";

#[derive(Clone)]
pub struct SystemLlvm(Box<Toolchain>);

impl SystemLlvm {
    /// Starts no process, and writes nothing.
    pub fn find(ctx: &Context, which: Option<&str>) -> Result<Self, Failure> {
        let installation = Installation::find(which, &ctx.env)?;
        let store = ctx.workspace()?.state_dir().join(STORE);
        Ok(Self(Toolchain::new(installation, &store).into()))
    }

    pub fn prefix(&self) -> &Utf8Path {
        self.0.prefix()
    }

    /// What stands for the top of llvm-project.
    pub fn sources(&self) -> &Utf8Path {
        self.0.sources()
    }

    /// What this toolchain cannot do, for `hd info`.
    pub fn limits(&self) -> Vec<String> {
        let limits = self.0.installation().limits().into_iter();
        let describe = |limit| format!("{} has {limit}", self.name());
        limits.map(describe).collect()
    }

    /// Does what is still to do, through the session's runner. A prefix never
    /// changes, so using it takes no lock.
    pub fn provide(&self, session: &Session) -> Result<Option<Guard>, Failure> {
        let (ctx, toolchain) = (session.ctx, &self.0);
        if toolchain.has_sources() && toolchain.has_prefix() {
            return Ok(None);
        }
        let url = upstream(ctx)?;
        let mut reason = format!("assemble a distribution from {}", self.name());
        if !toolchain.has_sources() {
            let tag = toolchain.installation().tag();
            reason += &format!(", with a few files of {tag} from {url}");
        }
        session.runner.run_own(reason, || {
            ctx.workspace()?.create_state_dir()?;
            let on_wait = |holders: &[String]| {
                let holders = holders.join(" and ");
                ctx.out
                    .note(format!("waiting for {holders} to assemble it"));
            };
            let fetch = |dir: &Utf8Path| self.fetch(ctx, &url, dir);
            toolchain.complete(&ctx.env, &ctx.holder(), on_wait, fetch)
        })?;
        Ok(None)
    }

    fn name(&self) -> String {
        let installation = self.0.installation();
        format!("LLVM {} in {}", installation.version(), installation.root())
    }

    fn fetch(&self, ctx: &Context, url: &str, dir: &Utf8Path) -> Outcome {
        let tag = self.0.installation().tag();
        hlsl_worktree::fetch_tag_files(url, &tag, SOURCE_PATHS, dir, &ctx.env).map_err(|error| {
            let cause = match error {
                hlsl_worktree::Error::Git { stderr, .. } => stderr,
                other => return other.into(),
            };
            Failure::failed("git", format!("cannot fetch {tag} from {url}\n{cause}")).hint(
                "the URL is llvm-project's in .gitmodules, else `[repos.llvm] url` in the \
                 settings; it must have the release tags, which a fork may lack",
            )
        })
    }
}

fn upstream(ctx: &Context) -> Result<String, Failure> {
    let workspace = ctx.workspace()?;
    let url = workspace.url(Kind::Llvm, ctx.settings()?.url(Kind::Llvm))?;
    // A relative path starts at the workspace, as it does for `hd setup`.
    let local = workspace.root().join(&url);
    Ok(if local.exists() { local.into() } else { url })
}

//! The compiler cache, as the settings and this machine make it.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::TemplateName;
use hlsl_build::cache::{Choice, CompilerCache, Distributor, Statistics, Tool};

use crate::context::Context;
use crate::{Engine, Result, disk};

/// The compiler cache that builds use.
#[derive(Debug)]
#[non_exhaustive]
pub struct CacheInfo {
    /// The cache, its program, and what it says of itself.
    pub tool: Option<(Tool, Utf8PathBuf, Statistics)>,
    /// How well it serves a second worktree.
    pub sharing: CacheSharing,
    /// The URL of the team's storage, less any password or token.
    pub team_cache: Option<String>,
    /// What sends compiles to other machines.
    pub distributor: Option<Distributor>,
}

/// How well the cache serves a second worktree.
#[derive(Debug)]
#[non_exhaustive]
pub struct CacheSharing {
    /// In words.
    pub message: String,
    /// What would make it share, when it does not.
    pub remedy: Option<&'static str>,
}

impl Engine {
    /// Asks the cache for its statistics.
    pub fn cache(&self) -> Result<CacheInfo> {
        let ctx = &Context::of(self);
        let (cache, settings) = (for_llvm(ctx)?, ctx.settings()?.cache()?);
        let mut statistics = cache.statistics(&ctx.env)?;
        let team_cache = cache.tool().and(settings.team_cache.as_deref());
        if let Some(local) = statistics.as_mut().filter(|it| !it.remote) {
            let on_disk = || disk::size_of_dir(local.location.as_str().into());
            local.size.get_or_insert_with(on_disk);
            if team_cache.is_some() && cache.tool() == Some(Tool::Sccache) {
                ctx.warn(
                    "sccache's server began without the team cache; run `sccache --stop-server`",
                );
            }
        }
        Ok(CacheInfo {
            tool: statistics.and_then(|it| Some((cache.tool()?, cache.program()?.into(), it))),
            sharing: sharing(ctx, None)?,
            team_cache: team_cache.map(without_secrets),
            distributor: Some(settings.distributor)
                .filter(|&chosen| chosen != Distributor::None && cache.own_launcher().is_none()),
        })
    }
}

/// `compiler` is the C++ compiler that builds would use, if it is known.
pub(crate) fn sharing(ctx: &Context, compiler: Option<&Utf8Path>) -> Result<CacheSharing> {
    let (cache, settings) = (for_llvm(ctx)?, ctx.settings()?);
    let unshared = compiler.filter(|compiler| !cache.shares_with(compiler, &ctx.env));
    let (message, remedy) = match (cache.tool(), cache.own_launcher(), unshared) {
        (None, Some(own), _) => (format!("left to your launcher ({own})"), None),
        (None, ..) if settings.cache()?.choice == Choice::None => {
            (format!("turned off by {}", settings.origin("cache")), None)
        }
        (None, ..) => (
            "none, so each new worktree compiles everything".into(),
            Some("install ccache"),
        ),
        (Some(tool), _, None) => (format!("{tool}, shared by all worktrees"), None),
        (Some(tool), ..) if cfg!(windows) => {
            (format!("{tool}; on Windows, worktrees share nothing"), None)
        }
        (Some(tool), _, Some(compiler)) => (
            format!(
                "{tool} cannot share between worktrees with GCC ({compiler}): \
                 builds are correct, but each new worktree compiles everything"
            ),
            Some("use ccache, or Clang (CC=clang CXX=clang++)"),
        ),
    };
    Ok(CacheSharing { message, remedy })
}

/// The cache as the largest template has it.
pub(crate) fn for_llvm(ctx: &Context) -> Result<CompilerCache> {
    let template = ctx.settings()?.template(TemplateName::Llvm, &ctx.env)?;
    ctx.compiler_cache(template.arguments())
}

/// The URL less its user and password, and ccache's options, which may hold a token.
fn without_secrets(url: &str) -> String {
    let url = url.split('|').next().unwrap_or_default();
    match (url.split_once("://"), url.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, server))) => format!("{scheme}://{server}"),
        _ => url.into(),
    }
}

//! `hd cache`, and the cache's line in `hd doctor`.

use camino::Utf8Path;
use hlsl_build::TemplateName;
use hlsl_build::cache::{Choice, CompilerCache, Distributor, Statistics};
use serde_json::json;

use crate::output::{DIM, columns};
use crate::pipeline::caching::select;
use crate::{Context, Failure, Outcome, disk};

/// How well the cache serves a second worktree.
pub struct Diagnosis {
    pub message: String,
    /// What would make it share, when it does not.
    pub remedy: Option<String>,
}

/// `compiler` is the C++ compiler that builds would use, if there is one.
pub fn diagnose(ctx: &Context, compiler: Option<&Utf8Path>) -> Result<Diagnosis, Failure> {
    let cache = for_llvm(ctx)?;
    let unshared = compiler.filter(|compiler| !cache.shares_with(compiler, &ctx.env));
    let (message, remedy) = match (cache.tool(), unshared) {
        (None, _) => return without_cache(ctx, &cache),
        (Some(tool), None) => (format!("{tool}, shared by all worktrees"), None),
        (Some(tool), Some(_)) if cfg!(windows) => {
            (format!("{tool}; on Windows, worktrees share nothing"), None)
        }
        (Some(tool), Some(compiler)) => (
            format!(
                "{tool} cannot share between worktrees with GCC ({compiler}): \
                 builds are correct, but each new worktree compiles everything"
            ),
            Some("use ccache, or Clang (CC=clang CXX=clang++)".into()),
        ),
    };
    Ok(Diagnosis { message, remedy })
}

fn without_cache(ctx: &Context, cache: &CompilerCache) -> Result<Diagnosis, Failure> {
    let settings = ctx.settings()?;
    let (message, remedy) = match (cache.own_launcher(), settings.cache()?.choice) {
        (Some(own), _) => (format!("left to your launcher ({own})"), None),
        (None, Choice::None) => (format!("turned off by {}", settings.origin("cache")), None),
        (None, _) => (
            "none, so each new worktree compiles everything".into(),
            Some("install ccache".into()),
        ),
    };
    Ok(Diagnosis { message, remedy })
}

/// The cache as the largest template has it.
fn for_llvm(ctx: &Context) -> Result<CompilerCache, Failure> {
    let template = ctx.settings()?.template(TemplateName::Llvm, &ctx.env)?;
    select(ctx, template.arguments())
}

pub fn show(ctx: &Context) -> Outcome {
    let (cache, settings) = (for_llvm(ctx)?, ctx.settings()?.cache()?);
    let mut statistics = cache.statistics(&ctx.env)?;
    if let Some(local) = statistics.as_mut().filter(|it| !it.remote) {
        let on_disk = || disk::size_of_dir(local.location.as_str().into());
        local.size.get_or_insert_with(on_disk);
    }
    let tool = cache.tool().map(|tool| tool.name());
    let team_cache = tool
        .and(settings.team_cache.as_deref())
        .map(without_secrets);
    let distributor = Some(settings.distributor)
        .filter(|&chosen| chosen != Distributor::None && cache.own_launcher().is_none());

    let mut rows = match (tool.zip(cache.program()), &statistics) {
        (Some((tool, program)), Some(statistics)) => vec![
            ("tool", format!("{tool} {DIM}({program}){DIM:#}")),
            ("place", statistics.location.clone()),
            ("size", size(statistics)),
            ("hit rate", hit_rate(statistics)),
        ],
        _ => {
            let Diagnosis { message, remedy } = without_cache(ctx, &cache)?;
            let remedy = remedy.map(|remedy| format!("; {remedy}"));
            vec![("cache", message + &remedy.unwrap_or_default())]
        }
    };
    rows.extend(team_cache.clone().map(|url| ("team cache", url)));
    rows.extend(distributor.map(|name| ("distribute", name.to_string())));
    let statistics = statistics.as_ref();
    if team_cache.is_some() && tool == Some("sccache") && statistics.is_some_and(|it| !it.remote) {
        ctx.out
            .warn("sccache's server began without the team cache; run `sccache --stop-server`");
    }
    let document = json!({
        "tool": tool,
        "program": cache.program(),
        "location": statistics.map(|it| &it.location),
        "size": statistics.and_then(|it| it.size),
        "max_size": statistics.and_then(|it| it.max_size),
        "hits": statistics.map(|it| it.hits),
        "misses": statistics.map(|it| it.misses),
        "hit_rate": statistics.and_then(share_of_hits),
        "team_cache": team_cache,
        "distribute": distributor.map(Distributor::name),
    });
    let row = |(label, value)| vec![format!("{DIM}{label}{DIM:#}"), value];
    let rows: Vec<_> = rows.into_iter().map(row).collect();
    ctx.out.result(document, || columns(&rows))
}

fn size(statistics: &Statistics) -> String {
    let used = statistics.size.map_or("unknown".into(), disk::size);
    match statistics.max_size {
        Some(limit) => format!("{used}, of at most {}", disk::size(limit)),
        None => used,
    }
}

fn share_of_hits(statistics: &Statistics) -> Option<f64> {
    let all = statistics.hits + statistics.misses;
    (all > 0).then(|| statistics.hits as f64 / all as f64)
}

fn hit_rate(statistics: &Statistics) -> String {
    let Statistics { hits, misses, .. } = statistics;
    share_of_hits(statistics).map_or("no compiles yet".into(), |share| {
        format!("{:.1}% ({hits} of {})", 100.0 * share, hits + misses)
    })
}

/// The URL less its user and password, and ccache's options, which may hold a token.
fn without_secrets(url: &str) -> String {
    let url = url.split('|').next().unwrap_or_default();
    match (url.split_once("://"), url.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, server))) => format!("{scheme}://{server}"),
        _ => url.into(),
    }
}

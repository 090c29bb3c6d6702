//! `hd cache`.

use hlsl_build::cache::{Distributor, Statistics};
use serde_json::json;

use crate::output::{self, DIM, columns};
use crate::{Context, Outcome};

pub fn show(ctx: &Context) -> Outcome {
    let cache = ctx.engine.cache()?;
    let mut rows = match (&cache.tool, cache.sharing.remedy) {
        (Some((tool, program, statistics)), _) => vec![
            ("tool", format!("{tool} {DIM}({program}){DIM:#}")),
            ("place", statistics.location.clone()),
            ("size", size(statistics)),
            ("hit rate", hit_rate(statistics)),
        ],
        (None, Some(remedy)) => vec![("cache", format!("{}; {remedy}", cache.sharing.message))],
        (None, None) => vec![("cache", cache.sharing.message)],
    };
    rows.extend(cache.team_cache.clone().map(|url| ("team cache", url)));
    rows.extend(cache.distributor.map(|it| ("distribute", it.to_string())));
    let statistics = cache.tool.as_ref().map(|(.., statistics)| statistics);
    let document = json!({
        "tool": cache.tool.as_ref().map(|(tool, ..)| tool.name()),
        "program": cache.tool.as_ref().map(|(_, program, _)| program),
        "location": statistics.map(|it| &it.location),
        "size": statistics.and_then(|it| it.size),
        "max_size": statistics.and_then(|it| it.max_size),
        "hits": statistics.map(|it| it.hits),
        "misses": statistics.map(|it| it.misses),
        "hit_rate": statistics.and_then(share_of_hits),
        "team_cache": cache.team_cache,
        "distribute": cache.distributor.map(Distributor::name),
    });
    let row = |(label, value)| vec![format!("{DIM}{label}{DIM:#}"), value];
    let rows: Vec<_> = rows.into_iter().map(row).collect();
    ctx.out.result(document, || columns(&rows))
}

fn size(statistics: &Statistics) -> String {
    let used = statistics.size.map_or("unknown".into(), output::size);
    match statistics.max_size {
        Some(limit) => format!("{used}, of at most {}", output::size(limit)),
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

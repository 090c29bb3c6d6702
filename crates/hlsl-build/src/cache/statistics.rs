use std::collections::BTreeMap;

use bytesize::ByteSize;
use camino::Utf8Path;
use hlsl_fs::Environment;
use hlsl_process::Process;
use serde::Deserialize;

use super::{CompilerCache, Error, Result, Tool};

/// What a cache says of itself, over all the builds that use it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Statistics {
    /// Its directory, or sccache's name for its remote storage.
    pub location: String,
    /// Whether `location` is remote.
    pub remote: bool,
    /// The bytes it holds. sccache knows only once its server has used it.
    pub size: Option<u64>,
    /// The bytes it may hold.
    pub max_size: Option<u64>,
    /// Compiles that it served. sccache counts from its server's start.
    pub hits: u64,
    /// Compiles that it could not serve.
    pub misses: u64,
}

impl CompilerCache {
    /// Asks the cache for its statistics. `None` when there is no cache.
    pub fn statistics(&self, env: &Environment) -> Result<Option<Statistics>> {
        let Some((tool, program)) = &self.tool else {
            return Ok(None);
        };
        let mut env = env.clone();
        self.variables.apply(&mut env);
        let statistics = match tool {
            Tool::Ccache => of_ccache(program, &env),
            Tool::Sccache => of_sccache(program, &env),
        };
        statistics.map(Some).map_err(|cause| Error::Statistics {
            program: program.clone(),
            cause,
        })
    }
}

fn of_ccache(program: &Utf8Path, env: &Environment) -> Result<Statistics, String> {
    let printed = ask(program, &["--print-stats"], env)?;
    let counters: BTreeMap<&str, &str> = printed
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .collect();
    let counter = |name| counters.get(name).map_or(0, |n| n.parse().unwrap_or(0));
    let max_size = ask(program, &["--get-config", "max_size"], env)?.parse::<ByteSize>();
    Ok(Statistics {
        location: ask(program, &["--get-config", "cache_dir"], env)?,
        remote: false,
        size: Some(counter("cache_size_kibibyte") * 1024),
        max_size: max_size.ok().map(|size| size.0).filter(|&size| size > 0),
        hits: counter("direct_cache_hit") + counter("preprocessed_cache_hit"),
        misses: counter("cache_miss"),
    })
}

#[derive(Deserialize)]
struct SccacheReport {
    stats: SccacheCounters,
    cache_location: String,
    cache_size: Option<u64>,
    max_cache_size: Option<u64>,
}

#[derive(Deserialize)]
struct SccacheCounters {
    cache_hits: PerLanguage,
    cache_misses: PerLanguage,
}

#[derive(Deserialize)]
struct PerLanguage {
    counts: BTreeMap<String, u64>,
}

fn of_sccache(program: &Utf8Path, env: &Environment) -> Result<Statistics, String> {
    let printed = ask(program, &["--show-stats", "--stats-format=json"], env)?;
    let report: SccacheReport =
        serde_json::from_str(&printed).map_err(|cause| cause.to_string())?;
    let directory = report.cache_location.strip_prefix("Local disk: ");
    let directory: Option<String> = directory.and_then(|quoted| serde_json::from_str(quoted).ok());
    Ok(Statistics {
        remote: directory.is_none(),
        location: directory.unwrap_or(report.cache_location),
        size: report.cache_size,
        max_size: report.max_cache_size,
        hits: report.stats.cache_hits.counts.values().sum(),
        misses: report.stats.cache_misses.counts.values().sum(),
    })
}

fn ask(program: &Utf8Path, arguments: &[&str], env: &Environment) -> Result<String, String> {
    let output = Process::new(env.command(program).args(arguments)).output();
    let output = output.map_err(|cause| cause.to_string())?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(text(&output.stderr))
    }
}

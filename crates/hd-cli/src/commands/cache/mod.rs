//! The compiler cache, memory and disk space.

pub mod disk;
mod status;
mod steps;
mod sweep;

use hlsl_build::Arguments;
use hlsl_build::cache::{self, CompilerCache, Error};

use crate::settings::Settings;
use crate::{Context, Failure, Outcome};

pub use status::diagnose;
pub use steps::{extend, run_step};
pub use sweep::Sweep;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the compiler cache: its tool, place, size and hit rate
    Cache,
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        match self {
            Self::Cache => status::show(ctx),
        }
    }
}

pub fn check_settings(settings: &Settings) -> Outcome {
    cache_settings(settings).map(drop)
}

fn cache_settings(settings: &Settings) -> Result<cache::Settings, Failure> {
    // Empty, so that a workspace can turn off what the user's own file sets.
    let unless_empty = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
    let mut wanted = cache::Settings::default();
    wanted.choice = settings.parsed("cache")?.unwrap_or_default();
    wanted.distributor = settings.parsed("distribute")?.unwrap_or_default();
    wanted.team_cache = unless_empty(&settings.team_cache);
    wanted.distcc_hosts = unless_empty(&settings.distcc_hosts);
    Ok(wanted)
}

fn select(ctx: &Context, arguments: &Arguments) -> Result<CompilerCache, Failure> {
    let settings = ctx.settings()?;
    CompilerCache::select(&cache_settings(settings)?, arguments, &ctx.env).map_err(|error| {
        let key = match error {
            Error::NotInstalled { program } if program.ends_with("cache") => "cache",
            Error::NotInstalled { .. } | Error::SccacheCannotDistribute { .. } => "distribute",
            _ => "team-cache",
        };
        let origin = settings.origin(key);
        Failure::from(error).hint(format!("`{key}` is set by {origin}"))
    })
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Fs(error) => error.into(),
            Error::Statistics { .. } => Self::failed("tool", error),
            Error::NotInstalled { .. } | Error::TeamCacheWithoutTool => {
                Self::refused("setting", error).hint("install it, or change the setting")
            }
            Error::SccacheCannotDistribute { .. } => {
                Self::refused("setting", error).hint("set `cache` to ccache or none")
            }
            _ => Self::refused("setting", error),
        }
    }
}

/// `1 compile`, `2 compiles`.
fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

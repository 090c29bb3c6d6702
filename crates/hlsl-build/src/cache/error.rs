use camino::Utf8PathBuf;

use super::{Distributor, Tool};

/// The result of working with a compiler cache.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a compiler cache cannot be used as asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error(transparent)]
    Fs(#[from] hlsl_fs::Error),
    #[error("`{value}` is not one of {}", choices.join(", "))]
    UnknownValue {
        value: String,
        choices: Vec<&'static str>,
    },
    #[error("{program} was asked for, but is not on PATH")]
    NotInstalled { program: &'static str },
    #[error("a team cache needs ccache or sccache, and neither is on PATH")]
    TeamCacheWithoutTool,
    #[error("for {tool}, the team cache's URL must start with one of {}", schemes.join(", "))]
    UnsupportedTeamCache {
        tool: Tool,
        schemes: &'static [&'static str],
    },
    #[error("sccache cannot compile through {distributor}")]
    SccacheCannotDistribute { distributor: Distributor },
    #[error("a setting of the compiler cache holds a NUL character")]
    NulInSetting,
    #[error("cannot read the statistics of {program}: {cause}")]
    Statistics { program: Utf8PathBuf, cause: String },
}

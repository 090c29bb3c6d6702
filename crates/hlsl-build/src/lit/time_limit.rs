//! The offload suite limits a test's time only where lit's own limit is 0. From
//! lit 23 on that is `None`, so a GPU hang would stop the whole run.

use camino::Utf8Path;
use hlsl_fs::Environment;
use hlsl_process::Process;

use super::Options;
use super::command::{configured_options, external_lit, python};
use crate::cmake_cache::CmakeCache;
use crate::{Result, Tree};

const OWN_LIT: &str = "llvm/utils/lit/lit.py";

/// What the offload suite needs so that no test runs for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeLimit {
    /// Nothing: it has the limit that it, or the user, means it to have.
    Settled,
    /// [`Options::with_time_limit`], with these seconds.
    Needed(u32),
    /// The same, but lit would refuse that, since its Python lacks psutil.
    LacksPsutil(u32),
}

impl TimeLimit {
    /// For the offload `checkout`, as `tree` runs it with these options.
    pub fn of(
        tree: &Tree,
        checkout: &Utf8Path,
        options: &Options,
        env: &Environment,
    ) -> Result<Self> {
        let config = hlsl_fs::read_text(&checkout.join("test/lit.cfg.py"))?;
        let Some(seconds) = intended_seconds(&config.unwrap_or_default()) else {
            return Ok(Self::Settled);
        };
        let cache = CmakeCache::read(tree.dir())?.unwrap_or_default();
        if options.has_time_limit()
            || configured_options(&cache, tree)?.has_time_limit()
            || lit_version(&cache, tree).is_some_and(|major| major < 23)
        {
            return Ok(Self::Settled);
        }
        let mut python = env.command(python(&cache));
        let found = Process::new(python.args(["-c", "import psutil"])).output();
        Ok(match found.is_ok_and(|it| it.status.success()) {
            true => Self::Needed(seconds),
            false => Self::LacksPsutil(seconds),
        })
    }
}

/// Whether the suite sets its limit under this LLVM's lit, which then needs psutil.
pub(crate) fn stops_without_psutil(offload: &Utf8Path, llvm: &Utf8Path) -> bool {
    let config = hlsl_fs::read_text(&offload.join("test/lit.cfg.py"));
    config.is_ok_and(|it| intended_seconds(&it.unwrap_or_default()).is_some())
        && version_of(&llvm.join(OWN_LIT)).is_some_and(|major| major < 23)
}

fn intended_seconds(config: &str) -> Option<u32> {
    let (_, guarded) = config.split_once("lit_config.maxIndividualTestTime == 0")?;
    number_after(guarded, "lit_config.maxIndividualTestTime = ")
}

/// Under an older lit the limit does no harm, so this only saves starting Python.
fn lit_version(cache: &CmakeCache, tree: &Tree) -> Option<u32> {
    let own = tree.checkout().join(OWN_LIT);
    version_of(external_lit(cache).map_or(&own, Utf8Path::new))
}

fn version_of(lit: &Utf8Path) -> Option<u32> {
    let lit = hlsl_fs::resolve_path(lit);
    let text = hlsl_fs::read_text(&lit.with_file_name("lit/__init__.py")).ok()??;
    number_after(&text, "__versioninfo__ = (")
}

fn number_after(text: &str, start: &str) -> Option<u32> {
    let (_, rest) = text.split_once(start)?;
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

//! The script in front of lit, which gives each result as it comes, and holds each
//! test to the machine's budget.

use camino::Utf8PathBuf;
use hlsl_fs::Environment;

use crate::cache::SLOTS_VARIABLE;
use crate::{Result, Tree};

/// Set in a lit step's environment, it names a file that gets a line of JSON for
/// each test as it ends. DXC's lit is too old to write any.
pub const JOURNAL_VARIABLE: &str = "HD_LIT_JOURNAL";

const SCRIPT: &str = include_str!("runner.py");

/// Gives the script that Python is to run in front of lit's, if `env` gives it work.
pub(crate) fn runner_for(tree: &Tree, env: &Environment) -> Result<Option<Utf8PathBuf>> {
    if env
        .get(JOURNAL_VARIABLE)
        .or(env.get(SLOTS_VARIABLE))
        .is_none()
    {
        return Ok(None);
    }
    let path = tree.dir().join("hd-lit.py");
    if !std::fs::read(&path).is_ok_and(|it| it == SCRIPT.as_bytes()) {
        hlsl_fs::replace(&path, SCRIPT)?;
    }
    Ok(Some(path))
}

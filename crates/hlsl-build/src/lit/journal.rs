//! Has lit give each result as it comes, so that a kill loses none.

use camino::Utf8PathBuf;

use crate::{Result, Tree};

/// Set in a lit step's environment, it names a file that gets a line of JSON for
/// each test as it ends. DXC's lit is too old to write any.
pub const JOURNAL_VARIABLE: &str = "HD_LIT_JOURNAL";

const SCRIPT: &str = include_str!("journal.py");

/// Gives the script that Python is to run in front of lit's.
pub(crate) fn install_journal_script(tree: &Tree) -> Result<Utf8PathBuf> {
    let path = tree.dir().join("hd-journal.py");
    if !std::fs::read(&path).is_ok_and(|it| it == SCRIPT.as_bytes()) {
        hlsl_fs::replace(&path, SCRIPT)?;
    }
    Ok(path)
}

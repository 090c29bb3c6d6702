//! The list of installed tools.

use std::collections::BTreeMap;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const FILE: &str = "tools.json";
const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// By name, so that the tools of a later release are kept.
    pub tools: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The name of its directory.
    pub prefix: Utf8PathBuf,
    /// What conda was asked for.
    pub packages: Vec<String>,
    /// The program, library or manifest that it is used by, below the prefix.
    pub file: Utf8PathBuf,
    /// The user's programs or drivers that were found wanting, and that it is taken in place of.
    pub displaces: Vec<Utf8PathBuf>,
}

impl Record {
    pub(crate) fn read(store: &Utf8Path) -> Result<Self> {
        let path = store.join(FILE);
        let record: Self = hlsl_fs::read_state(&path, FORMAT)?.unwrap_or_default();
        let is_name = |it: &Utf8Path| {
            matches!(
                Vec::from_iter(it.components())[..],
                [Utf8Component::Normal(_)]
            )
        };
        match record.tools.values().find(|it| !is_name(&it.prefix)) {
            Some(entry) => Err(Error::Damaged(
                path,
                format!("`{}` is no directory's name", entry.prefix),
            )),
            None => Ok(record),
        }
    }

    pub(crate) fn write(&self, store: &Utf8Path) -> Result<()> {
        Ok(hlsl_fs::write_state(&store.join(FILE), FORMAT, self)?)
    }
}

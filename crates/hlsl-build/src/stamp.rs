use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use crate::{Result, Tree};

pub(crate) const FILE: &str = "hd-tree.json";
const FORMAT: u32 = 1;

/// The record of a tree's last successful configure. It lives in the tree, so
/// that it goes when the tree does.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stamp {
    /// False from the start of a configure until it has succeeded.
    pub complete: bool,
    /// Where the tree was, which shows that it has been moved or copied.
    pub dir: Utf8PathBuf,
    pub source_dir: Utf8PathBuf,
    pub arguments: Vec<String>,
    pub remembered: Vec<String>,
    /// A digest of each `-C` file.
    pub scripts: BTreeMap<String, String>,
    /// A digest of each file that those include. `None` in an older stamp.
    pub included: Option<BTreeMap<Utf8PathBuf, String>>,
    /// What the cache held afterwards, for the compilers and each `-D`.
    pub cached: BTreeMap<String, String>,
    /// Where each declared tool was.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tools: BTreeMap<String, Utf8PathBuf>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_prefix_alone: bool,
}

impl Stamp {
    /// For a directory that holds a distribution's prefix, and no tree.
    pub(crate) fn of_prefix_alone(home: &Tree) -> Self {
        Self {
            dir: home.dir().into(),
            source_dir: home.checkout().into(),
            is_prefix_alone: true,
            ..Self::default()
        }
    }

    /// A damaged stamp reads as an unfinished configure, which the next one mends.
    pub(crate) fn read(dir: &Utf8Path) -> Result<Option<Self>> {
        match hlsl_fs::read_state(&dir.join(FILE), FORMAT) {
            Err(hlsl_fs::Error::Damaged { .. }) => Ok(Some(Self::default())),
            read => Ok(read?),
        }
    }

    pub(crate) fn write(&self, dir: &Utf8Path) -> Result<()> {
        Ok(hlsl_fs::write_state(&dir.join(FILE), FORMAT, self)?)
    }
}

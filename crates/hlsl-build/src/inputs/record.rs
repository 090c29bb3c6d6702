//! What a tree was built from. Everything in Ninja's log was made from the
//! content that this record has, or was made after the record.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::graph::MANIFEST;
use super::ninja_log::LOG;
use crate::Result;
use crate::fingerprint::{Fingerprint, Status, Statuses, Time, modified};
use crate::state::read_if_intact;

const FILE: &str = "hd-inputs.json";
const FORMAT: u32 = 1;

/// A larger input is a library, which is quicker to link again than to read.
const MOST_BYTES: u64 = 8 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub ninja: NinjaFiles,
    /// No recorded file had changed later than this.
    pub latest_change: Time,
    pub sources: BTreeMap<String, Source>,
    /// Where a new file could take part in the build unseen by Ninja.
    pub directories: BTreeMap<String, Fingerprint>,
    /// What the commands made, by its path from the tree.
    #[serde(default)]
    pub products: BTreeMap<String, Product>,
    /// The other files that Ninja looks at: what CMake wrote in the tree, and what
    /// a command wrote outside it.
    #[serde(default)]
    pub generated: BTreeMap<String, Fingerprint>,
    /// The targets for which Ninja has once had nothing to do with this manifest.
    /// None has a command that always runs, but for those of DXC's version.
    #[serde(default)]
    pub settling: BTreeSet<String>,
    /// Those of them that are up to date for as long as this record is current.
    #[serde(default)]
    pub built: BTreeSet<String>,
}

/// Whoever builds or configures the tree changes these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct NinjaFiles {
    pub manifest: Fingerprint,
    pub log: Fingerprint,
    pub log_time: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Source {
    pub fingerprint: Fingerprint,
    pub digest: Option<String>,
}

/// A file as one run of a command left it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Product {
    fingerprint: Fingerprint,
    span: [Time; 2],
}

impl Product {
    pub(super) fn of(path: &Utf8Path, span: [Time; 2]) -> Option<Self> {
        let file = path.symlink_metadata().ok().filter(|it| !it.is_dir())?;
        let fingerprint = Fingerprint::new(path, &file);
        Some(Self { fingerprint, span })
    }

    /// Whether the file changed although its command did not run again.
    pub(super) fn replaces(&self, old: &Self) -> bool {
        self.span == old.span && !self.fingerprint.resembles(&old.fingerprint)
    }
}

impl NinjaFiles {
    pub(super) fn of(dir: &Utf8Path) -> Self {
        let path = dir.join(LOG);
        let log = path.metadata().ok();
        Self {
            manifest: Fingerprint::of(&dir.join(MANIFEST)),
            log: log
                .as_ref()
                .map(|it| Fingerprint::new(&path, it))
                .unwrap_or_default(),
            log_time: log.as_ref().map_or(0, modified),
        }
    }
}

impl Source {
    /// Has no digest unless the file still has `fingerprint` once it is read.
    pub(super) fn read(path: &Utf8Path, fingerprint: &Fingerprint) -> Self {
        let is_small = |file: std::fs::Metadata| file.is_file() && file.len() <= MOST_BYTES;
        let bytes = path
            .metadata()
            .is_ok_and(is_small)
            .then(|| std::fs::read(path).ok());
        let bytes = bytes
            .flatten()
            .filter(|_| Fingerprint::of(path) == *fingerprint);
        Self {
            fingerprint: fingerprint.clone(),
            digest: bytes.map(|bytes| sha1_smol::Sha1::from(bytes).hexdigest()),
        }
    }

    pub(super) fn has_content_of(&self, other: &Self) -> bool {
        self.digest.is_some() && self.digest == other.digest
    }
}

impl Record {
    /// A missing or damaged record is an empty one, which vouches for nothing.
    pub(super) fn read(dir: &Utf8Path) -> Result<Self> {
        Ok(read_if_intact(&dir.join(FILE), FORMAT)?.unwrap_or_default())
    }

    pub(super) fn write(&self, dir: &Utf8Path) -> Result<()> {
        Ok(hlsl_fs::write_state(&dir.join(FILE), FORMAT, self)?)
    }

    /// Whether a path that was recorded with `fingerprint` has been left alone.
    pub(super) fn is_untouched(&self, fingerprint: &Fingerprint, now: &Status) -> bool {
        now.fingerprint == *fingerprint && now.changed <= self.latest_change
    }

    /// Whether nothing at all has happened since. This reads no file.
    pub(super) fn is_current(&self, dir: &Utf8Path) -> bool {
        self.ninja == NinjaFiles::of(dir) && self.files_are_unchanged(dir)
    }

    /// Whether at most other things have been built since.
    pub(super) fn files_are_unchanged(&self, dir: &Utf8Path) -> bool {
        let sources = self.sources.iter();
        let sources = sources.map(|(path, source)| (path, &source.fingerprint));
        let (paths, recorded): (Vec<_>, Vec<_>) = (sources.chain(&self.directories))
            .map(|(path, old)| (Utf8Path::new(path), old))
            .unzip();
        let mut pairs = recorded.into_iter().zip(Statuses::of_all(dir, &paths));
        pairs.all(|(old, now)| self.is_untouched(old, &now))
            && self.products.iter().all(|(name, old)| {
                Product::of(&dir.join(name), old.span).is_some_and(|now| !now.replaces(old))
            })
            && (self.generated.iter()).all(|(name, old)| Fingerprint::of(&dir.join(name)) == *old)
    }

    /// The sources that have other content now.
    pub(super) fn edited(&self, dir: &Utf8Path) -> Vec<Utf8PathBuf> {
        let mut statuses = Statuses::new(dir);
        let edited = self.sources.iter().filter(|(path, old)| {
            let now = statuses.of(path.as_ref());
            !self.is_untouched(&old.fingerprint, &now)
                && !Source::read(path.as_ref(), &now.fingerprint).has_content_of(old)
        });
        edited.map(|(path, _)| path.into()).collect()
    }
}

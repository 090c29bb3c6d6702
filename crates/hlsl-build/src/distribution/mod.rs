//! Keeps an installed distribution the same as what its tree would install now.

mod components;
mod installed_files;
mod layout;
mod linked;
mod scripts;

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

pub use self::components::Components;
use self::installed_files::InstalledFiles;
pub(crate) use self::installed_files::Journal;
pub use self::linked::LinkedDistribution;
use self::scripts::Scripts;
use crate::fingerprint::{SECOND, Status, Statuses, Time, modified, nanoseconds, now_in};
use crate::inputs::NINJA_LOG;
use crate::state::read_if_intact;
use crate::watch::files_at;
use crate::{Changes, Error, Result, Tree, stamp};

const STAMP_FILE: &str = "hd-install.json";
/// Of both stamps.
const FORMAT: u32 = 1;

/// What is installed straight from the checkout, for a stamp that does not say.
const USUAL_SOURCES: [&str; 4] = [
    "llvm/include",
    "llvm/cmake/modules",
    "clang/include",
    "clang/lib/Headers",
];

/// CMake compares and copies file times to the second.
const CMAKE_TIME_SLACK: Time = 2 * SECOND;

/// Whether `prefix` holds an LLVM distribution.
pub fn is_installed(prefix: &Utf8Path) -> bool {
    prefix.join("lib/cmake/llvm/LLVMConfig.cmake").is_file()
}

#[derive(Clone, Debug)]
pub(crate) struct Installation {
    pub tree: Tree,
    pub prefix: Utf8PathBuf,
    /// `None` for the whole distribution.
    components: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
struct InstallStamp {
    /// Of the fingerprints of the scripts' sources. With no `scripts`, of the
    /// sizes and times of the usual ones.
    sources: String,
    products: String,
    started: SystemTime,
    scripts: Option<Scripts>,
    components: Option<Vec<String>>,
}

impl Installation {
    pub(crate) fn new(tree: &Tree, prefix: &Utf8Path) -> Self {
        Self {
            tree: tree.clone(),
            prefix: prefix.into(),
            components: None,
        }
    }

    pub(crate) fn of_only(mut self, components: &Components) -> Self {
        self.components = (*components != Components::whole()).then(|| components.targets().into());
        self
    }

    pub(crate) fn is_current(&self) -> Result<bool> {
        let is_built = |stamp: InstallStamp| {
            let has_all = stamp.components.is_none() || stamp.components == self.components;
            has_all && stamp.products == self.products()
        };
        Ok(is_installed(&self.prefix)
            && self.stamp()?.is_some_and(is_built)
            && self.changes()?.is_empty())
    }

    /// What has changed since the last install, in the checkout or in the prefix.
    pub(crate) fn changes(&self) -> Result<Changes> {
        let altered = InstalledFiles::read(&self.prefix)?.altered();
        Ok(Changes::from_iter(
            self.changed_sources()?.into_iter().chain(altered),
        ))
    }

    /// The changed files among those that are installed unseen by Ninja.
    pub(crate) fn changed_sources(&self) -> Result<Vec<Utf8PathBuf>> {
        let Some(stamp) = self.stamp()? else {
            return Ok(Vec::new());
        };
        let usual = USUAL_SOURCES.map(|dir| self.tree.checkout().join(dir));
        let sources = self.survey(stamp.scripts.as_ref().map_or(&usual, |it| &it.sources));
        let (is_same, since) = match stamp.scripts {
            Some(_) if fingerprints(&sources) == stamp.sources => return Ok(Vec::new()),
            Some(_) => (false, nanoseconds(stamp.started)),
            // Such a stamp is blind to a file that was replaced and kept its size and time.
            None => (
                sizes_and_times(usual.iter().flat_map(|dir| files_under(dir))) == stamp.sources,
                modified(&fs_err::metadata(self.prefix.join(STAMP_FILE))?) + 1,
            ),
        };
        let changed = sources.into_iter().filter(|(_, it)| it.changed >= since);
        let mut changed = Vec::from_iter(changed.map(|(path, _)| path));
        if changed.is_empty() && !is_same {
            changed.push(self.tree.checkout().into());
        }
        Ok(changed)
    }

    /// Calls `install`, removes what that no longer installs, and stamps the
    /// prefix. `install` is told whether every file must be copied, and passes
    /// what it prints to the journal.
    pub(crate) fn install(&self, install: impl FnOnce(bool, &Journal) -> Result<()>) -> Result<()> {
        let (dir, old) = (self.tree.dir(), self.stamp()?);
        let scripts = Scripts::read(dir, &self.prefix)?;
        let (sources, started) = (self.survey(&scripts.sources), now_in(dir)?);
        let mut files = InstalledFiles::read(&self.prefix)?;
        let copy_all = (old.is_none() && is_installed(&self.prefix)) || files.has_edits();
        let in_doubt = old.map(|old| self.times_in_doubt(&old, &scripts, &sources));

        self.remove_stamps()?;
        let journal = files.begin(dir)?;
        // CMake skips a file whose time is close to that of the installed one.
        files.remove_for_reinstall(|time| match &in_doubt {
            Some(Some(times)) => {
                let close = time - CMAKE_TIME_SLACK..time + CMAKE_TIME_SLACK;
                times.range(close).next().is_some()
            }
            Some(None) => true,
            None => false,
        })?;
        install(copy_all, &journal)?;
        files.finish(dir, journal, started)?;
        if !is_installed(&self.prefix) {
            return Err(Error::NothingInstalled {
                prefix: self.prefix.clone(),
            });
        }
        let stamp = InstallStamp {
            sources: fingerprints(&sources),
            products: self.products(),
            started: SystemTime::UNIX_EPOCH + Duration::from_nanos(started.unsigned_abs()),
            scripts: Some(scripts),
            components: self.components.clone(),
        };
        Ok(hlsl_fs::write_state(
            &self.prefix.join(STAMP_FILE),
            FORMAT,
            &stamp,
        )?)
    }

    /// Empties a tree that was moved, all but the prefix, which the next install
    /// renews. The tree's stamp stays too, so that a kill leaves it known as moved.
    pub(crate) fn empty_tree(&self, former_prefix: &Utf8Path) -> Result<()> {
        let dir = self.tree.dir();
        hlsl_fs::create_ignored_dir(dir)?;
        self.remove_stamps()?;
        InstalledFiles::read(&self.prefix)?.follow_move(dir, former_prefix)?;
        for entry in fs_err::read_dir(dir)? {
            let entry = entry?;
            let (path, name) = (entry.path(), entry.file_name());
            if self.prefix.starts_with(&path) || name == stamp::FILE || name == ".gitignore" {
                continue;
            }
            match entry.file_type()?.is_dir() {
                true => fs_err::remove_dir_all(path)?,
                false => fs_err::remove_file(path)?,
            }
        }
        Ok(())
    }

    /// Of either way to install, since each undoes what the other vouched for.
    fn remove_stamps(&self) -> Result<()> {
        let files = [STAMP_FILE, linked::STAMP_FILE].map(|name| self.prefix.join(name));
        for file in &files {
            let read = hlsl_fs::read_state::<serde::de::IgnoredAny>(file, FORMAT);
            if let Err(newer @ hlsl_fs::Error::NewerFormat { .. }) = read {
                return Err(newer.into());
            }
        }
        let mut present = files.iter().filter(|file| file.exists());
        Ok(present.try_for_each(fs_err::remove_file)?)
    }

    /// The modification times of what has changed since the `old` install.
    /// `None` when any installed file might now come from another.
    fn times_in_doubt(
        &self,
        old: &InstallStamp,
        scripts: &Scripts,
        sources: &[(Utf8PathBuf, Status)],
    ) -> Option<BTreeSet<Time>> {
        let is_new = |status: &Status| status.changed >= nanoseconds(old.started);
        let is_explained =
            sources.iter().any(|it| is_new(&it.1)) || fingerprints(sources) == old.sources;
        let products = self.survey(&scripts.products);
        let changed = sources.iter().chain(&products).filter(|it| is_new(&it.1));
        let is_same_rules = old
            .scripts
            .as_ref()
            .is_some_and(|old| old.digest == scripts.digest);
        (is_same_rules && is_explained).then(|| changed.map(|it| it.1.modified).collect())
    }

    fn stamp(&self) -> Result<Option<InstallStamp>> {
        read_if_intact(&self.prefix.join(STAMP_FILE), FORMAT)
    }

    fn survey(&self, paths: &[Utf8PathBuf]) -> Vec<(Utf8PathBuf, Status)> {
        let files = BTreeSet::from_iter(files_at(paths));
        let paths = Vec::from_iter(files.iter().map(AsRef::as_ref));
        let statuses = Statuses::settled(self.tree.dir(), &paths);
        files.into_iter().zip(statuses).collect()
    }

    /// A digest of every file that Ninja has made, of the manifest, which a
    /// configure rewrites, and of the installed programs.
    fn products(&self) -> String {
        let dir = self.tree.dir().as_std_path();
        let log = std::fs::read_to_string(dir.join(NINJA_LOG)).unwrap_or_default();
        let logged = log.lines().filter_map(|line| line.split('\t').nth(3));
        let outputs = BTreeSet::from_iter(logged.chain(["build.ninja"]).map(|it| dir.join(it)));
        sizes_and_times(
            outputs
                .into_iter()
                .chain(files_under(&self.prefix.join("bin"))),
        )
    }
}

fn fingerprints(files: &[(Utf8PathBuf, Status)]) -> String {
    let mut digest = sha1_smol::Sha1::new();
    for (path, status) in files {
        digest.update(format!("{path}\0{}\0", status.fingerprint.as_str()).as_bytes());
    }
    digest.hexdigest()
}

fn sizes_and_times(paths: impl IntoIterator<Item = std::path::PathBuf>) -> String {
    let mut digest = sha1_smol::Sha1::new();
    for path in paths {
        if let Some(file) = path.metadata().ok().filter(|file| file.is_file()) {
            let time = file.modified().unwrap_or(SystemTime::UNIX_EPOCH);
            digest.update(format!("{path:?} {} {time:?}", file.len()).as_bytes());
        }
    }
    digest.hexdigest()
}

fn files_under(dir: &Utf8Path) -> impl Iterator<Item = std::path::PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(dir).sort_by_file_name().into_iter();
    entries.flatten().map(walkdir::DirEntry::into_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_is_read() {
        let dir = tempfile::tempdir().unwrap();
        let prefix = Utf8Path::from_path(dir.path()).unwrap();
        let stored = include_str!("../../tests/fixtures/hd-install-1.json");
        hlsl_fs::replace(&prefix.join(STAMP_FILE), stored).unwrap();
        hlsl_fs::replace(&prefix.join("lib/cmake/llvm/LLVMConfig.cmake"), "").unwrap();
        let installation = Installation::new(&Tree::new(prefix, prefix, ""), prefix);
        assert!(installation.is_current().unwrap());
        hlsl_fs::replace(&prefix.join("llvm/include/new.h"), "").unwrap();
        assert!(!installation.is_current().unwrap());
    }
}

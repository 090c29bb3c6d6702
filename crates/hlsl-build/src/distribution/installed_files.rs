//! Which files of a prefix came from an install. Any other is the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use crate::fingerprint::{Fingerprint, Time, modified};
use crate::state::read_if_intact;
use crate::{Result, watch};

const FILE: &str = "hd-install-files.json";
const FORMAT: u32 = 1;
const JOURNAL: &str = "hd-install.log";
const INSTALLING: &str = "-- Installing: ";

/// CMake writes one for each component, once all of that is installed.
const MANIFEST_START: &str = "install_manifest";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct InstalledFiles {
    #[serde(skip)]
    prefix: Utf8PathBuf,
    /// Where manifests from before a move say that the prefix is.
    #[serde(skip)]
    former_prefix: Option<Utf8PathBuf>,
    /// Each file by its path from the prefix, as it was installed.
    files: BTreeMap<Utf8PathBuf, Fingerprint>,
}

/// What an install has printed. After a kill, only this names what it copied.
pub(crate) struct Journal(fs_err::File);

impl Journal {
    pub(crate) fn append(&self, output: &[u8]) {
        // With a full disk the install fails too, and says so.
        let _ = self.0.file().write_all(output);
    }

    /// Names a file that is about to be written, as CMake would.
    pub(super) fn announce(&self, path: &Utf8Path) {
        self.append(format!("{INSTALLING}{path}\n").as_bytes());
    }
}

impl InstalledFiles {
    pub(super) fn read(prefix: &Utf8Path) -> Result<Self> {
        let mut list: Self = read_if_intact(&prefix.join(FILE), FORMAT)?.unwrap_or_default();
        list.files.retain(|name, _| stays_inside(name));
        list.prefix = prefix.into();
        Ok(list)
    }

    /// The installed files that somebody has since written to or removed.
    pub(super) fn altered(&self) -> Vec<Utf8PathBuf> {
        let altered = self
            .files
            .iter()
            .filter(|(name, old)| self.now(name) != **old);
        altered.map(|(name, _)| self.prefix.join(name)).collect()
    }

    /// Whether the file is there as it was installed.
    pub(super) fn is_intact(&self, name: &Utf8Path) -> bool {
        self.files.get(name) == Some(&self.now(name))
    }

    /// Takes in what installs that are not on the list have left, such as a
    /// killed one, and clears the way for the next one's manifests.
    pub(super) fn begin(&mut self, tree: &Utf8Path) -> Result<Journal> {
        let journal = self.prefix.join(JOURNAL);
        let printed = text(&journal);
        let copied = printed
            .lines()
            .filter_map(|line| Some(line.split_once(INSTALLING)?.1));
        let mut names = Vec::from_iter(copied.filter_map(|path| self.name_of(path)));
        let manifests = manifests(tree)?;
        for manifest in &manifests {
            let written = modified(&fs_err::metadata(manifest)?);
            let is_as_listed = |name: &Utf8PathBuf| {
                let file = self.prefix.join(name).symlink_metadata();
                file.is_ok_and(|file| modified(&file) <= written)
            };
            let listed = self.listed_in(manifest).into_iter();
            names.extend(
                listed
                    .filter(|name| !self.files.contains_key(name))
                    .filter(is_as_listed),
            );
        }
        self.add(names);
        self.write()?;
        manifests.into_iter().try_for_each(fs_err::remove_file)?;
        Ok(Journal(fs_err::File::create(journal)?))
    }

    /// Lists all that was installed before the prefix was moved or copied, as it
    /// is now: a copy has new times.
    pub(super) fn follow_move(mut self, tree: &Utf8Path, former_prefix: &Utf8Path) -> Result<()> {
        self.former_prefix = Some(former_prefix.into());
        self.add(Vec::from_iter(self.files.keys().cloned()));
        self.begin(tree).map(drop)
    }

    /// Removes the files whose time `is_in_doubt`, and those that were altered
    /// in a way that their time does not show. Links go too: CMake leaves one that
    /// is already right out of its manifest, as if it were no longer installed.
    pub(super) fn remove_for_reinstall(&self, is_in_doubt: impl Fn(Time) -> bool) -> Result<()> {
        for (name, installed) in &self.files {
            let path = self.prefix.join(name);
            let Ok(file) = path.symlink_metadata() else {
                continue;
            };
            let now = Fingerprint::new(&path, &file);
            let is_doubtful = now != *installed || is_in_doubt(modified(&file));
            if now.resembles(installed) && (is_doubtful || file.is_symlink()) {
                fs_err::remove_file(path)?;
            }
        }
        Ok(())
    }

    /// Whether any was edited. CMake might take such a one for up to date.
    pub(super) fn has_edits(&self) -> bool {
        let mut files = self
            .files
            .iter()
            .map(|(name, installed)| (self.now(name), installed));
        files.any(|(now, installed)| !now.is_missing() && !now.resembles(installed))
    }

    /// Ends the install that `started` then, by its manifests.
    pub(super) fn finish(self, tree: &Utf8Path, journal: Journal, started: Time) -> Result<()> {
        let manifests = manifests(tree)?;
        let mut names = BTreeSet::from_iter(manifests.iter().flat_map(|it| self.listed_in(it)));
        // LLVM makes links such as `clang-dxc` with code of its own, so no manifest has them.
        let links = watch::walk(&self.prefix).filter(|(_, kind)| kind.is_symlink());
        let new_links = links.filter(|(path, _)| {
            path.symlink_metadata()
                .is_ok_and(|link| modified(&link) >= started)
        });
        names.extend(new_links.filter_map(|(path, _)| self.name_of(path.as_str())));
        if manifests.is_empty() {
            names.extend(self.files.keys().cloned());
        }
        self.finish_with(names, journal)
    }

    /// Lists `names`, and removes what was installed besides, unless the user has
    /// made it their own by editing it.
    pub(super) fn finish_with(
        mut self,
        names: BTreeSet<Utf8PathBuf>,
        journal: Journal,
    ) -> Result<()> {
        for (name, installed) in std::mem::take(&mut self.files) {
            if !names.contains(&name) {
                self.remove(&name, &installed)?;
            }
        }
        self.add(names);
        self.write()?;
        drop(journal);
        Ok(fs_err::remove_file(self.prefix.join(JOURNAL))?)
    }

    fn remove(&self, name: &Utf8Path, installed: &Fingerprint) -> Result<()> {
        if self.now(name).resembles(installed) {
            fs_err::remove_file(self.prefix.join(name))?;
        }
        let mut dirs = name.ancestors().skip(1).filter(|dir| *dir != "");
        // Up to the first directory that still holds something.
        let _ = dirs.try_for_each(|dir| std::fs::remove_dir(self.prefix.join(dir)));
        Ok(())
    }

    fn add(&mut self, names: impl IntoIterator<Item = Utf8PathBuf>) {
        for name in names {
            let now = self.now(&name);
            if !now.is_missing() {
                self.files.insert(name, now);
            }
        }
    }

    /// Of the file or link itself. A directory counts as missing.
    fn now(&self, name: &Utf8Path) -> Fingerprint {
        let path = self.prefix.join(name);
        let file = path.symlink_metadata().ok().filter(|it| !it.is_dir());
        file.map(|it| Fingerprint::new(&path, &it))
            .unwrap_or_default()
    }

    fn listed_in(&self, manifest: &Utf8Path) -> Vec<Utf8PathBuf> {
        text(manifest)
            .lines()
            .filter_map(|path| self.name_of(path))
            .collect()
    }

    fn name_of(&self, path: &str) -> Option<Utf8PathBuf> {
        let mut prefixes = std::iter::once(&self.prefix).chain(&self.former_prefix);
        let name = prefixes.find_map(|it| Utf8Path::new(path).strip_prefix(it).ok())?;
        Some(name.components().collect()).filter(|name: &Utf8PathBuf| stays_inside(name))
    }

    fn write(&self) -> Result<()> {
        Ok(hlsl_fs::write_state(&self.prefix.join(FILE), FORMAT, self)?)
    }
}

fn stays_inside(name: &Utf8Path) -> bool {
    name.components()
        .all(|part| matches!(part, Utf8Component::Normal(_)))
}

fn manifests(tree: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    let entries = tree.read_dir_utf8()?.flatten();
    let manifests = entries.filter(|entry| entry.file_name().starts_with(MANIFEST_START));
    Ok(manifests.map(|entry| entry.into_path()).collect())
}

fn text(file: &Utf8Path) -> String {
    String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into()
}

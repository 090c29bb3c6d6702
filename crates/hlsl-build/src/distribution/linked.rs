//! A distribution that is taken from an LLVM worktree's own build tree.
//!
//! Its programs and libraries are hard links to the tree's, so nothing large is
//! copied. Most linkers write a new file, and so a test that is running keeps the old.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use serde::{Deserialize, Serialize};

use super::installed_files::InstalledFiles;
use super::layout::{Entry, Layout};
use super::scripts::Scripts;
use super::{Components, FORMAT, Installation, is_installed};
use crate::cmake_cache::{CmakeCache, is_on};
use crate::fingerprint::{Fingerprint, Statuses};
use crate::ownership::TreeContents;
use crate::plan::Action;
use crate::planner::because;
use crate::stamp::Stamp;
use crate::state::read_if_intact;
use crate::{Arguments, Changes, Error, Result, Step, Tree};

pub(super) const STAMP_FILE: &str = "hd-links.json";

/// With one of these, the libraries need more than a distribution holds, or more
/// than the suite links with.
const UNFIT_OPTIONS: [&str; 7] = [
    "BUILD_SHARED_LIBS",
    "LLVM_LINK_LLVM_DYLIB",
    "CLANG_LINK_CLANG_DYLIB",
    "LLVM_USE_SANITIZER",
    "LLVM_ENABLE_LTO",
    "LLVM_BUILD_INSTRUMENTED",
    "LLVM_BUILD_INSTRUMENTED_COVERAGE",
];

/// These write their output in place, and so through a hard link.
const OVERWRITING_LINKERS: [&str; 2] = ["mold", "wild"];
const LINKER_VARIABLES: [&str; 3] = [
    "LLVM_USE_LINKER",
    "CMAKE_LINKER_TYPE",
    "CMAKE_EXE_LINKER_FLAGS",
];

/// A larger file is quicker to copy than to compare.
const MOST_COMPARED_BYTES: u64 = 8 << 20;

/// Some components of a tree that serves other work too, in a prefix outside it.
#[derive(Clone, Debug)]
pub struct LinkedDistribution {
    tree: Tree,
    /// The directory that holds the prefix. Its locks are the distribution's.
    pub(crate) home: Tree,
    prefix: Utf8PathBuf,
    components: Components,
}

#[derive(Default, Serialize, Deserialize)]
struct LinkStamp {
    layout: Layout,
    /// Each file that the prefix has, as it was when it was taken.
    taken: BTreeMap<Utf8PathBuf, Fingerprint>,
}

impl LinkedDistribution {
    /// `prefix` lies in `home`, where a separate tree for it would be.
    pub fn new(tree: &Tree, home: &Tree, prefix: &Utf8Path, components: &Components) -> Self {
        Self {
            tree: tree.clone(),
            home: home.clone(),
            prefix: prefix.into(),
            components: components.clone(),
        }
    }

    /// What it needs built in the tree.
    pub fn targets(&self) -> &[String] {
        self.components.targets()
    }

    /// Why a tree with these arguments could give no distribution.
    pub fn unfit_arguments(arguments: &Arguments) -> Option<String> {
        unfit_option(|name| arguments.value(name))
    }

    /// Why the tree, as it is configured now, cannot give this distribution.
    pub fn unfit_tree(&self) -> Result<Option<String>> {
        if (self.stamp()?).is_some_and(|it| it.layout.is_of(&self.tree, self.targets())) {
            return Ok(None);
        }
        let dir = self.tree.dir();
        let cache = CmakeCache::read(dir)?.unwrap_or_default();
        let (targets, scripts) = (
            self.tree.targets()?,
            Scripts::of_components(dir, self.targets())?,
        );
        let is_missing = |name: &&String| {
            !targets.iter().any(|it| it.0 == **name)
                || !scripts.components.iter().any(|it| it.0 == **name)
        };
        let missing = self.targets().iter().find(is_missing);
        let missing = missing.map(|name| format!("does not install {name}"));
        Ok(unfit_option(|name| cache.get(name)).or(missing))
    }

    /// Whether the prefix holds what the tree has now. Starts no process.
    pub fn is_current(&self) -> Result<bool> {
        let is_whole = |stamp: LinkStamp| {
            stamp.layout.holds(&self.tree, self.targets()) && self.changed(&stamp).is_empty()
        };
        Ok(is_installed(&self.prefix)
            && self.stamp()?.is_some_and(is_whole)
            && InstalledFiles::read(&self.prefix)?.altered().is_empty())
    }

    /// The step that brings the prefix up to date, once the tree is.
    pub fn install_step(&self) -> Result<Step> {
        let altered = InstalledFiles::read(&self.prefix)?.altered();
        let changes = Changes::from_iter(self.changed_sources()?.into_iter().chain(altered));
        let reason = format!("install the LLVM distribution in {}", self.prefix);
        Ok(Step::new(
            because(reason, &changes),
            Action::InstallLinked(self.clone()),
        ))
    }

    /// The changed files among those that are installed unseen by Ninja.
    pub(crate) fn changed_sources(&self) -> Result<Vec<Utf8PathBuf>> {
        let mut changed = self.changed(&self.stamp()?.unwrap_or_default());
        changed.retain(|file| !file.starts_with(self.tree.dir()));
        Ok(changed)
    }

    fn changed(&self, stamp: &LinkStamp) -> Vec<Utf8PathBuf> {
        let changed = (stamp.taken.iter()).filter(|(file, old)| Fingerprint::of(file) != **old);
        changed.map(|(file, _)| file.clone()).collect()
    }

    /// Makes the prefix hold what the tree has, and no more.
    pub(crate) fn refresh(&self, env: &Environment, cancelled: &dyn Fn() -> bool) -> Result<()> {
        let old = self.stamp()?.unwrap_or_default();
        let layout = match old.layout.holds(&self.tree, self.targets()) {
            true => old.layout,
            false => Layout::find(&self.tree, self.targets(), env, cancelled)?,
        };
        self.claim_home()?;
        Installation::new(&self.home, &self.prefix).remove_stamps()?;
        let mut files = InstalledFiles::read(&self.prefix)?;
        let journal = files.begin(self.home.dir())?;
        let sources = Vec::from_iter(layout.entries.values().filter_map(|entry| match entry {
            Entry::File(source) => Some(source.as_path()),
            Entry::Symlink(_) => None,
        }));
        let statuses = Statuses::settled(self.tree.dir(), &sources).into_iter();
        let paths = sources.iter().map(|&it| it.to_owned());
        let mut taken = BTreeMap::from_iter(paths.zip(statuses.map(|it| it.fingerprint)));
        let links_programs = !self.has_overwriting_linker()?;
        for (name, entry) in &layout.entries {
            let path = self.prefix.join(name);
            let is_same = match entry {
                Entry::File(it) => files.is_intact(name) && old.taken.get(it) == taken.get(it),
                Entry::Symlink(target) => path.read_link_utf8().is_ok_and(|it| it == *target),
            };
            if is_same {
                continue;
            }
            journal.announce(&path);
            fs_err::create_dir_all(path.parent().unwrap_or(&path))?;
            match entry {
                Entry::Symlink(target) => hlsl_fs::symlink(target, vacant(&path)?)?,
                // To link a file changes its fingerprint.
                Entry::File(source) if self.link(source, &path, links_programs)? => {
                    taken.insert(source.clone(), Fingerprint::of(source));
                }
                Entry::File(source) => copy(source, &path)?,
            }
        }
        files.finish_with(layout.entries.keys().cloned().collect(), journal)?;
        if !is_installed(&self.prefix) {
            let prefix = self.prefix.clone();
            return Err(Error::NothingInstalled { prefix });
        }
        let stamp = LinkStamp { layout, taken };
        Ok(hlsl_fs::write_state(
            &self.prefix.join(STAMP_FILE),
            FORMAT,
            &stamp,
        )?)
    }

    /// Links a program or library of the tree, if the two are on one file system.
    /// Other files may be written in place, and so under a running test.
    fn link(&self, source: &Utf8Path, path: &Utf8Path, links_programs: bool) -> Result<bool> {
        let is_binary = (is_program(path) && links_programs) || path.extension() == Some("a");
        let is_linkable = is_binary && source.starts_with(self.tree.dir());
        Ok(is_linkable && std::fs::hard_link(source, vacant(path)?).is_ok())
    }

    fn has_overwriting_linker(&self) -> Result<bool> {
        let cache = CmakeCache::read(self.tree.dir())?.unwrap_or_default();
        let mut values = LINKER_VARIABLES.iter().filter_map(|it| cache.get(it));
        Ok(values.any(|it| {
            OVERWRITING_LINKERS
                .iter()
                .any(|name| it.to_lowercase().contains(name))
        }))
    }

    /// Stamps the home, which shows that it may be deleted like any build tree.
    fn claim_home(&self) -> Result<()> {
        let (dir, contents) = (self.home.dir(), TreeContents::of(&self.home)?);
        if contents.moved_from.is_some() && self.prefix.is_dir() {
            InstalledFiles::read(&self.prefix)?.follow_move(dir, &self.prefix)?;
        }
        if contents.stamp.is_none_or(|stamp| stamp.dir != dir) {
            hlsl_fs::create_ignored_dir(dir)?;
            Stamp::of_prefix_alone(&self.home).write(dir)?;
        }
        Ok(())
    }

    fn stamp(&self) -> Result<Option<LinkStamp>> {
        read_if_intact(&self.prefix.join(STAMP_FILE), FORMAT)
    }
}

fn unfit_option<'a>(value: impl Fn(&str) -> Option<&'a str>) -> Option<String> {
    let names = [
        "LLVM_TARGETS_TO_BUILD",
        "LLVM_EXPERIMENTAL_TARGETS_TO_BUILD",
    ];
    let mut targets = names
        .iter()
        .filter_map(|it| value(it))
        .flat_map(|it| it.split(';'));
    if value(names[0]).is_some() && !targets.any(|it| it == "SPIRV" || it == "all") {
        return Some("has no SPIR-V back end".into());
    }
    let name = UNFIT_OPTIONS
        .iter()
        .find(|it| value(it).is_some_and(is_on))?;
    Some(format!("has {name}"))
}

/// Leaves a file that is right alone, since a new time would have it compiled again.
fn copy(source: &Utf8Path, path: &Utf8Path) -> Result<()> {
    let size = |file: &Utf8Path| file.symlink_metadata().map(|it| it.len()).ok();
    let is_comparable = size(source) == size(path) && size(path) <= Some(MOST_COMPARED_BYTES);
    // A program may have been a hard link until now.
    if !is_comparable || is_program(path) || std::fs::read(path).ok() != Some(fs_err::read(source)?)
    {
        fs_err::copy(source, vacant(path)?)?;
    }
    Ok(())
}

fn is_program(installed: &Utf8Path) -> bool {
    installed.parent().is_some_and(|dir| dir.ends_with("bin"))
}

fn vacant(path: &Utf8Path) -> Result<&Utf8Path> {
    if path.symlink_metadata().is_ok() {
        fs_err::remove_file(path)?;
    }
    Ok(path)
}

#[test]
fn format_1_is_read() {
    let stored = include_str!("../../tests/fixtures/hd-links-1.json");
    let stamp: LinkStamp = serde_json::from_str(stored).unwrap();
    let entries = Vec::from_iter(stamp.layout.entries.values());
    let [Entry::File(program), Entry::Symlink(link)] = entries[..] else {
        panic!("other entries");
    };
    assert_eq!(link, "clang");
    assert!(!stamp.taken[program].is_missing());
}

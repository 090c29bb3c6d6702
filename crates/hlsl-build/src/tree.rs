use std::io::ErrorKind;

use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use crate::Result;
use crate::cmake_cache::CmakeCache;
use crate::configuration::OFFLOAD_SOURCE_VARIABLE;
use crate::stamp::Stamp;

/// Empty from the start of a build, and not empty once it has succeeded.
const LAST_BUILD_FILE: &str = "hd-last-build";

/// Longer than the header, which is all that a configure puts in Ninja's log.
const NINJA_LOG_HEADER_BYTES: u64 = 20;

const TARGETS_FILE: &str = "CMakeFiles/TargetDirectories.txt";

/// How far a tree has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// There is nothing that Ninja could build.
    Unconfigured,
    /// Not built, or the last build failed.
    Configured,
    /// The last build succeeded. For a tree that another tool built, Ninja has
    /// logged output.
    Built,
}

impl State {
    /// The state of the build directory `dir`. Reads no file's contents.
    pub fn of(dir: &Utf8Path) -> Self {
        let size = |name| dir.join(name).metadata().map(|file| file.len()).ok();
        if size("build.ninja").is_none() || size(crate::cmake_cache::FILE).is_none() {
            return Self::Unconfigured;
        }
        let built = match size(LAST_BUILD_FILE) {
            Some(size) => size > 0,
            None => size(".ninja_log") > Some(NINJA_LOG_HEADER_BYTES),
        };
        if built { Self::Built } else { Self::Configured }
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(["unconfigured", "configured", "built"][*self as usize])
    }
}

/// A build directory, which need not exist yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    dir: Utf8PathBuf,
    checkout: Utf8PathBuf,
    lock_file: Utf8PathBuf,
}

impl Tree {
    /// The tree in `dir` that builds `checkout`; both are real, absolute
    /// paths. Its writers lock `lock_file`, which lies outside it.
    pub fn new(
        dir: impl Into<Utf8PathBuf>,
        checkout: impl Into<Utf8PathBuf>,
        lock_file: impl Into<Utf8PathBuf>,
    ) -> Self {
        Self {
            dir: dir.into(),
            checkout: checkout.into(),
            lock_file: lock_file.into(),
        }
    }

    /// The build directory.
    pub fn dir(&self) -> &Utf8Path {
        &self.dir
    }

    /// The checkout that it builds.
    pub fn checkout(&self) -> &Utf8Path {
        &self.checkout
    }

    /// The lock of whoever writes to the tree.
    pub fn lock_file(&self) -> &Utf8Path {
        &self.lock_file
    }

    /// The lock that is shared by those who use the tree's products from
    /// elsewhere, and held alone to reinstall or remove them.
    pub(crate) fn users_lock_file(&self) -> Utf8PathBuf {
        self.lock_file.with_extension("users")
    }

    /// The user's own CMake arguments, from the last successful configure.
    pub fn remembered(&self) -> Result<Vec<String>> {
        Ok(Stamp::read(&self.dir)?
            .map(|stamp| stamp.remembered)
            .unwrap_or_default())
    }

    /// The arguments of the last successful configure, if this library ran it.
    pub fn configured_arguments(&self) -> Result<Vec<String>> {
        Ok(Stamp::read(&self.dir)?
            .map(|stamp| stamp.arguments)
            .unwrap_or_default())
    }

    /// Whether CMake has ever been started in the directory.
    pub fn exists(&self) -> Result<bool> {
        let is_stamped =
            Stamp::read(&self.dir)?.is_some_and(|it| !it.is_prefix_alone && it.dir != "");
        Ok(is_stamped || self.dir.join(crate::cmake_cache::FILE).exists())
    }

    /// Whether CMake has been run there, but never by this library.
    pub fn is_of_another_tool(&self) -> Result<bool> {
        Ok(self.exists()? && Stamp::read(&self.dir)?.is_none())
    }

    /// The build type that the tree has.
    pub fn build_type(&self) -> Result<Option<String>> {
        self.cached("CMAKE_BUILD_TYPE")
    }

    /// The offload checkout that an LLVM tree holds at present.
    pub fn offload_checkout(&self) -> Result<Option<Utf8PathBuf>> {
        Ok(self.cached(OFFLOAD_SOURCE_VARIABLE)?.map(Utf8PathBuf::from))
    }

    /// A variable's value. What a failed configure left in the cache does not count.
    fn cached(&self, variable: &str) -> Result<Option<String>> {
        let value = match Stamp::read(&self.dir)? {
            Some(mut stamp) if !stamp.complete => stamp.cached.remove(variable),
            _ => CmakeCache::read(&self.dir)?.and_then(|cache| cache.get(variable).map(Into::into)),
        };
        Ok(value.filter(|value| !value.is_empty()))
    }

    /// Whether all that a configure leaves for us to read is there.
    pub(crate) fn is_usable(&self) -> bool {
        State::of(&self.dir) != State::Unconfigured && self.dir.join(TARGETS_FILE).exists()
    }

    /// Whether the tree is configured, and has each of these targets.
    pub fn has_targets(&self, names: &[String]) -> bool {
        let has_all =
            |all: Vec<(String, _)>| names.iter().all(|name| all.iter().any(|it| it.0 == *name));
        self.targets().is_ok_and(has_all)
    }

    /// Each target's name, with the directory that defines it.
    pub(crate) fn targets(&self) -> Result<Vec<(String, Utf8PathBuf)>> {
        let not_configured = || crate::Error::NotConfigured {
            dir: self.dir.clone(),
        };
        if !self.is_usable() {
            return Err(not_configured());
        }
        let listing = match fs_err::read_to_string(self.dir.join(TARGETS_FILE)) {
            // Another command has just removed the tree.
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(not_configured()),
            read => read?,
        };
        let target = |line| {
            let (dir, name) = str::rsplit_once(line, "/CMakeFiles/")?;
            Some((name.strip_suffix(".dir")?.into(), dir.into()))
        };
        Ok(listing.lines().filter_map(target).collect())
    }

    pub(crate) fn record_build(&self, succeeded: bool) -> Result<()> {
        let text = if succeeded { "succeeded\n" } else { "" };
        Ok(fs_err::write(self.dir.join(LAST_BUILD_FILE), text)?)
    }
}

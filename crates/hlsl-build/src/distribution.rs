//! Whether an installed distribution is what its tree would install now.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Tree};

const STAMP_FILE: &str = "hd-install.json";
const FORMAT: u32 = 1;

/// What is installed straight from the checkout, unseen by Ninja.
const INSTALLED_SOURCES: [&str; 4] = [
    "llvm/include",
    "llvm/cmake/modules",
    "clang/include",
    "clang/lib/Headers",
];

/// CMake compares and copies file times to the second.
const CMAKE_TIME_SLACK: Duration = Duration::from_secs(2);

/// Whether `prefix` holds an LLVM distribution.
pub fn is_installed(prefix: &Utf8Path) -> bool {
    prefix.join("lib/cmake/llvm/LLVMConfig.cmake").is_file()
}

#[derive(Clone, Debug)]
pub(crate) struct Installation {
    pub tree: Tree,
    prefix: Utf8PathBuf,
}

#[derive(Serialize, Deserialize)]
struct InstallStamp {
    sources: String,
    products: String,
    started: SystemTime,
}

/// The names, sizes and times of some files.
struct Survey {
    digest: String,
    times: Vec<SystemTime>,
}

impl Survey {
    fn of(paths: impl IntoIterator<Item = std::path::PathBuf>) -> Self {
        let (mut digest, mut times) = (sha1_smol::Sha1::new(), Vec::new());
        for path in paths {
            let Some(file) = path.metadata().ok().filter(|file| file.is_file()) else {
                continue;
            };
            let time = file.modified().unwrap_or(SystemTime::UNIX_EPOCH);
            digest.update(format!("{path:?} {} {time:?}", file.len()).as_bytes());
            times.push(time);
        }
        Self {
            digest: digest.hexdigest(),
            times,
        }
    }
}

impl Installation {
    pub(crate) fn new(tree: &Tree, prefix: &Utf8Path) -> Self {
        Self {
            tree: tree.clone(),
            prefix: prefix.into(),
        }
    }

    pub(crate) fn is_current(&self) -> Result<bool> {
        Ok(self.stamp()?.is_some_and(|stamp| {
            is_installed(&self.prefix)
                && stamp.products == self.products().digest
                && stamp.sources == self.sources().digest
        }))
    }

    /// Calls `install`, and stamps the prefix if that succeeds. `install` is
    /// told whether every file must be copied, with the time of the copy.
    ///
    /// CMake skips a file whose time is within a second of the installed one's,
    /// and gives a copy its source's time. So a change made before `last_use`
    /// of the prefix would be skipped, or look older than what was built on it.
    pub(crate) fn install(
        &self,
        last_use: SystemTime,
        install: impl FnOnce(bool) -> Result<()>,
    ) -> Result<()> {
        let (started, sources) = (SystemTime::now(), self.sources());
        let copy_all = self.stamp()?.is_none_or(|stamp| {
            let unsafe_times = stamp.started..last_use + CMAKE_TIME_SLACK;
            let outputs = Survey::of(self.outputs());
            sources
                .times
                .iter()
                .chain(&outputs.times)
                .any(|time| unsafe_times.contains(time))
        });
        let stamp_file = self.prefix.join(STAMP_FILE);
        let was_installed = is_installed(&self.prefix);
        if stamp_file.exists() {
            fs_err::remove_file(&stamp_file)?;
        }
        install(copy_all && was_installed)?;
        if !is_installed(&self.prefix) {
            return Err(Error::NothingInstalled {
                prefix: self.prefix.clone(),
            });
        }
        let stamp = InstallStamp {
            sources: sources.digest,
            products: self.products().digest,
            started,
        };
        Ok(hlsl_fs::write_state(&stamp_file, FORMAT, &stamp)?)
    }

    fn stamp(&self) -> Result<Option<InstallStamp>> {
        match hlsl_fs::read_state(&self.prefix.join(STAMP_FILE), FORMAT) {
            Err(hlsl_fs::Error::Damaged { .. }) => Ok(None),
            read => Ok(read?),
        }
    }

    fn sources(&self) -> Survey {
        Survey::of(
            INSTALLED_SOURCES
                .iter()
                .flat_map(|dir| files_under(&self.tree.checkout().join(dir))),
        )
    }

    /// What was built, and the installed programs, so that a deleted one comes back.
    fn products(&self) -> Survey {
        Survey::of(
            self.outputs()
                .into_iter()
                .chain(files_under(&self.prefix.join("bin"))),
        )
    }

    /// Every file that Ninja has made, and the manifest, which a configure rewrites.
    fn outputs(&self) -> BTreeSet<std::path::PathBuf> {
        let dir = self.tree.dir().as_std_path();
        let log = std::fs::read_to_string(dir.join(".ninja_log")).unwrap_or_default();
        let logged = log.lines().filter_map(|line| line.split('\t').nth(3));
        logged
            .chain(["build.ninja"])
            .map(|output| dir.join(output))
            .collect()
    }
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
        let stored = include_str!("../tests/fixtures/hd-install-1.json");
        hlsl_fs::replace(&prefix.join(STAMP_FILE), stored).unwrap();
        hlsl_fs::replace(&prefix.join("lib/cmake/llvm/LLVMConfig.cmake"), "").unwrap();
        let installation = Installation::new(&Tree::new(prefix, prefix, ""), prefix);
        assert!(installation.is_current().unwrap());
        hlsl_fs::replace(&prefix.join("llvm/include/new.h"), "").unwrap();
        assert!(!installation.is_current().unwrap());
    }
}

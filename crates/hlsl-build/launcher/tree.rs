//! The build tree that this copy of the launcher serves.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::settings::{CACHE_LOG, DIRECTORY, SETTINGS_SUFFIX, key};

pub(crate) struct Tree {
    pub launcher: PathBuf,
    settings: String,
}

impl Tree {
    pub(crate) fn read(launcher: &Path) -> io::Result<Self> {
        let file = with_suffix(launcher, SETTINGS_SUFFIX);
        let settings = std::fs::read_to_string(&file).map_err(|error| {
            let file = file.display();
            io::Error::other(format!("{file}: {error}; `hd build` writes it again"))
        })?;
        let launcher = std::path::absolute(launcher)?;
        Ok(Self { launcher, settings })
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        let mut fields = self.settings.split('\0');
        let pairs = std::iter::from_fn(move || fields.next().zip(fields.next()));
        pairs.filter(move |pair| pair.0 == key).map(|pair| pair.1)
    }

    /// Empty when it is not set.
    pub(crate) fn value(&self, key: &str) -> &str {
        self.values(key).next().unwrap_or_default()
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.values(key).next().is_some()
    }

    pub(crate) fn build(&self) -> &Path {
        self.value(key::BUILD).as_ref()
    }

    /// A file in the launcher's directory.
    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.build().join(DIRECTORY).join(name)
    }

    /// The variables that take every compile to the same cache.
    pub(crate) fn variables(&self) -> Vec<(OsString, OsString)> {
        let pairs = |key| self.values(key).filter_map(|it| it.split_once('='));
        let is_unset = |pair: &(&str, &str)| variable(pair.0).is_none();
        let all = pairs(key::DEFAULT)
            .filter(is_unset)
            .chain(pairs(key::FIXED));
        Vec::from_iter(all.map(|(name, value)| (name.into(), value.into())))
    }

    /// The log, which exists for the length of a build that is reported on.
    pub(crate) fn log(&self) -> Option<PathBuf> {
        Some(self.file(CACHE_LOG)).filter(|log| log.is_file())
    }

    pub(crate) fn record(&self, event: &str) {
        if let Ok(mut log) = (std::fs::File::options().append(true)).open(self.file(CACHE_LOG)) {
            let _ = log.write_all(format!("{event}\n").as_bytes());
        }
    }
}

/// An empty variable counts as unset.
pub(crate) fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

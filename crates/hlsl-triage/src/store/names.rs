use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Store, file_names};
use crate::{Error, Result, Run};

#[derive(Serialize, Deserialize)]
struct Named {
    run: u64,
}

impl Store {
    /// Refuses a name that could be taken for an id, an option or a path.
    pub fn check_name(name: &str) -> Result<()> {
        let valid = name.len() <= 100
            && name.starts_with(char::is_alphanumeric)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "._+-/".contains(c))
            && !name.chars().all(|c| c.is_ascii_digit());
        valid
            .then_some(())
            .ok_or_else(|| Error::InvalidName { name: name.into() })
    }

    /// Names a run, which keeps it from being pruned. A name in use moves, and
    /// the id that it stood for is returned.
    pub fn set_name(&self, name: &str, id: u64) -> Result<Option<u64>> {
        let file = self.name_file(name)?;
        let _lock = self.lock()?;
        self.read_record(id)?;
        let previous = self.id_named(name).ok();
        hlsl_fs::write_state(&file, FORMAT, &Named { run: id })?;
        Ok(previous)
    }

    /// Takes a name away, so that its run ages out like any other.
    pub fn forget_name(&self, name: &str) -> Result<()> {
        match self.id_named(name) {
            Ok(_) | Err(Error::Fs(hlsl_fs::Error::Damaged { .. })) => {
                Ok(fs_err::remove_file(self.name_file(name)?)?)
            }
            Err(other) => Err(other),
        }
    }

    /// The run with this name.
    pub fn named(&self, name: &str) -> Result<Run> {
        self.run(self.id_named(name)?)
    }

    pub(super) fn id_named(&self, name: &str) -> Result<u64> {
        let named: Option<Named> = match self.name_file(name) {
            Ok(file) => hlsl_fs::read_state(&file, FORMAT)?,
            Err(_) => None,
        };
        named
            .map(|named| named.run)
            .ok_or_else(|| Error::NoSuchName {
                name: name.into(),
                near: hlsl_fs::near_misses(name, self.names().unwrap_or_default()),
            })
    }

    pub(super) fn names(&self) -> Result<Vec<String>> {
        let files = file_names(&self.dir.join("names"))?;
        let stems = files.iter().filter_map(|file| file.strip_suffix(".json"));
        let mut names: Vec<_> = stems.map(|stem| stem.replace('%', "/")).collect();
        names.retain(|name| Self::check_name(name).is_ok());
        names.sort();
        Ok(names)
    }

    fn name_file(&self, name: &str) -> Result<Utf8PathBuf> {
        Self::check_name(name)?;
        Ok(self
            .dir
            .join("names")
            .join(format!("{}.json", name.replace('/', "%"))))
    }
}

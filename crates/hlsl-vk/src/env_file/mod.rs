mod syntax;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Access, Environment, Lock};

use crate::{CHOICE, Error, Result};

/// A `.env` file, as the place where `HLSL_VK_DRIVER` is recorded. It need not
/// exist.
#[derive(Clone, Debug)]
pub struct EnvFile {
    path: Utf8PathBuf,
}

impl EnvFile {
    /// The file at an absolute path.
    pub fn new(path: impl Into<Utf8PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Its path.
    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    pub(crate) fn directory(&self) -> &Utf8Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The driver that it names, as direnv reads it: the last assignment wins,
    /// and `$NAME` comes from an earlier line or from `env`.
    pub fn driver(&self, env: &Environment) -> Result<Option<String>> {
        let text = hlsl_fs::read_text(&self.path)?.unwrap_or_default();
        syntax::value_of(CHOICE, &text, env).map_err(|_| Error::ExpandsTooFar {
            path: self.path.clone(),
            limit: syntax::EXPANDED_LIMIT,
        })
    }

    /// Whether [`record`](Self::record) would change the file. Fails where that
    /// would fail to read it or to spell `driver`.
    pub fn would_change(&self, driver: &str) -> Result<bool> {
        Ok(self.edited(driver)?.is_some())
    }

    /// Records `driver`, changing no other byte. The file is replaced whole, a
    /// symlink is followed, and the edit is made under `lock_file`.
    pub fn record(&self, driver: &str, lock_file: &Utf8Path) -> Result<()> {
        let holder = format!("recording {CHOICE}");
        let mut lock = Lock::acquire(lock_file, Access::Exclusive, &holder, |_| {})?;
        if lock.was_abandoned() {
            self.remove_unfinished_copies();
            lock.mark_recovered()?;
        }
        match self.edited(driver)? {
            Some(text) => Ok(hlsl_fs::replace(&self.path, text)?),
            None => Ok(()),
        }
    }

    fn edited(&self, driver: &str) -> Result<Option<String>> {
        self.driver(&Environment::default())?;
        let old = hlsl_fs::read_text_exactly(&self.path)?.unwrap_or_default();
        let new = syntax::assign(CHOICE, driver, &old).ok_or_else(|| Error::Unrecordable {
            path: self.path.clone(),
            value: driver.into(),
        })?;
        Ok((new != old).then_some(new))
    }

    /// A killed writer's copy may hold the file's secrets.
    fn remove_unfinished_copies(&self) {
        let directory = hlsl_fs::resolve_path(&self.path).with_file_name("");
        for entry in directory.read_dir_utf8().into_iter().flatten().flatten() {
            if entry.file_name().starts_with(".hd-tmp-") {
                let _ = std::fs::remove_file(entry.path());
            }
        }
    }
}

//! Finds tests where lit would.

use std::collections::BTreeSet;
use std::io::Read;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Config, Names, Test};
use crate::script::MOST_BYTES;
use crate::{Error, Result, Script};

const MAIN: &str = "lit.cfg.py";
const LOCAL: &str = "lit.local.cfg";

pub(super) struct Walk {
    pub(super) tests: Vec<Test>,
    pub(super) names: Names,
    /// Real paths, so that a link leads neither in a circle nor to a test twice.
    seen: BTreeSet<Utf8PathBuf>,
    /// How many tests were met, new or not.
    met: usize,
}

/// A file or directory under its three names.
struct Place {
    shown: Utf8PathBuf,
    real: Utf8PathBuf,
    /// Below the suite's root, with `/`.
    name: String,
}

/// Reads enough of a file to tell that it is too large.
pub(crate) fn read(path: &Utf8Path) -> Result<Vec<u8>> {
    let file = fs_err::File::open(path)?;
    let limit = MOST_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize + 1);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Walk {
    pub(super) fn new() -> Self {
        Self {
            tests: Vec::new(),
            names: Names::built_in(),
            seen: BTreeSet::new(),
            met: 0,
        }
    }

    pub(super) fn add(&mut self, path: &Utf8Path) -> Result<()> {
        let is_checkout = !path.join(MAIN).is_file() && path.join("test").join(MAIN).is_file();
        let shown = if is_checkout {
            path.join("test")
        } else {
            path.into()
        };
        let real = hlsl_fs::canonicalize(&shown)?;
        let root = real.ancestors().find(|dir| dir.join(MAIN).is_file());
        let mut config = Config::assumed();
        let mut name = real
            .file_name()
            .filter(|_| !real.is_dir())
            .unwrap_or_default()
            .into();
        if let Some(root) = root {
            let above = real
                .ancestors()
                .skip(1)
                .take_while(|dir| dir.starts_with(root));
            for dir in above.collect::<Vec<_>>().into_iter().rev() {
                self.configure(&mut config, dir)?;
            }
            let below = real.strip_prefix(root).unwrap_or(&real);
            name = below.iter().collect::<Vec<_>>().join("/");
        } else {
            self.names.assume_the_suites_own();
        }

        let met = self.met;
        let place = Place { shown, real, name };
        if place.real.is_dir() {
            self.directory(place, config)?;
        } else if place.real.is_file() && config.takes(path.file_name().unwrap_or_default()) {
            self.file(place, &Arc::new(config))?;
        } else {
            return Err(Error::NotATest { path: path.into() });
        }
        if self.met == met {
            return Err(Error::NoTests { path: path.into() });
        }
        Ok(())
    }

    fn configure(&mut self, config: &mut Config, dir: &Utf8Path) -> Result<()> {
        for name in [MAIN, LOCAL] {
            let file = dir.join(name);
            if !file.is_file() {
                continue;
            }
            if name == MAIN {
                *config = Config::assumed();
                config.is_unsure = false;
            }
            let bytes = read(&file)?;
            let python = String::from_utf8_lossy(&bytes);
            config.read(&file, &python);
            self.names.read(&python);
        }
        Ok(())
    }

    fn directory(&mut self, mut dir: Place, mut config: Config) -> Result<()> {
        if !self.seen.insert(dir.real.clone()) {
            self.met += 1;
            return Ok(());
        }
        if dir.real.join(MAIN).is_file() {
            dir.name.clear();
        }
        self.configure(&mut config, &dir.shown)?;
        let config = Arc::new(config);
        let mut entries = fs_err::read_dir(&dir.shown)?.collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_cached_key(fs_err::DirEntry::file_name);
        for entry in entries {
            let file_name = entry.file_name();
            let Some(name) = file_name.to_str() else {
                if config.takes(&file_name.to_string_lossy()) {
                    return Err(hlsl_fs::Error::NonUtf8Path { path: entry.path() }.into());
                }
                continue;
            };
            let mut place = Place {
                shown: dir.shown.join(name),
                real: dir.real.join(name),
                name: format!("{}/{name}", dir.name)
                    .trim_start_matches('/')
                    .into(),
            };
            let mut kind = entry.file_type()?;
            if kind.is_symlink() {
                let Ok(target) = place.real.metadata() else {
                    continue;
                };
                kind = target.file_type();
                place.real = hlsl_fs::canonicalize(&place.real)?;
            }
            if kind.is_file() && config.takes(name) {
                self.file(place, &config)?;
            } else if kind.is_dir()
                && !["Output", ".git", ".svn"].contains(&name)
                && !config.excludes(name)
            {
                self.directory(place, Config::clone(&config))?;
            }
        }
        Ok(())
    }

    fn file(&mut self, place: Place, config: &Arc<Config>) -> Result<()> {
        self.met += 1;
        if self.seen.insert(place.real) {
            self.tests.push(Test {
                script: Script::parse(read(&place.shown)?),
                path: place.shown,
                name: place.name,
                config: Arc::clone(config),
            });
        }
        Ok(())
    }
}

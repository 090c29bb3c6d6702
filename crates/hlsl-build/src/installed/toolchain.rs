use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Access, Environment, Lock};
use hlsl_process::CancelToken;

use super::error::{Error, Result};
use super::installation::Installation;
use super::{config, prefix};

/// The files and directories of llvm-project that a [`Toolchain`] needs.
pub const SOURCE_PATHS: &[&str] = &[
    "clang/lib/Headers/hlsl",
    "clang/lib/Headers/hlsl.h",
    "llvm/utils/lit",
    "llvm/utils/llvm-lit",
    "third-party/unittest",
];

/// The version of what is in a prefix. It is part of the prefix's name, so
/// raising it has every prefix made again.
const LAYOUT: u32 = 1;

/// Starts the name of a directory that is still being filled.
const PARTIAL: &str = ".partial-";

/// An [`Installation`] made fit for a standalone offload build: a prefix to
/// build against, and the few LLVM sources that the build reads.
///
/// Both are kept in a store, a directory that any number of toolchains and
/// processes may share. Each appears there whole, by a rename, and never
/// changes: an upgraded installation gets a prefix with another name. The
/// installation itself is only read.
#[derive(Clone, Debug)]
pub struct Toolchain {
    installation: Installation,
    store: Utf8PathBuf,
    prefix: Utf8PathBuf,
    sources: Utf8PathBuf,
    cancel: CancelToken,
}

impl Toolchain {
    /// Names the toolchain's directories in `store`, writing nothing.
    pub fn new(installation: Installation, store: &Utf8Path) -> Self {
        let name = format!("{}-{}", installation.version, fingerprint(&installation));
        Self {
            store: store.into(),
            prefix: store.join(name),
            sources: store.join(installation.tag()),
            installation,
            cancel: CancelToken::default(),
        }
    }

    /// Lets `cancel` end the wait for the store's lock.
    pub fn with_cancel_token(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// What it is made from.
    pub fn installation(&self) -> &Installation {
        &self.installation
    }

    /// The distribution's prefix.
    pub fn prefix(&self) -> &Utf8Path {
        &self.prefix
    }

    /// What stands in for the top of an llvm-project checkout.
    pub fn sources(&self) -> &Utf8Path {
        &self.sources
    }

    /// Whether the sources are there.
    pub fn has_sources(&self) -> bool {
        missing_source(&self.sources).is_none()
    }

    /// Whether the prefix is there, made from the installation as it is now.
    pub fn has_prefix(&self) -> bool {
        prefix::is_complete(&self.prefix)
    }

    /// Makes whichever of the two is missing, under the store's lock.
    ///
    /// `fetch` must fill the empty directory that it is given with the
    /// [`SOURCE_PATHS`] of the [release's tag](Installation::tag). `holder`
    /// and `on_wait` are as for [`Lock::acquire`].
    pub fn complete<E: From<Error>>(
        &self,
        env: &Environment,
        holder: &str,
        on_wait: impl FnOnce(&[String]),
        fetch: impl FnOnce(&Utf8Path) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.has_sources() && self.has_prefix() {
            return Ok(());
        }
        let _lock = self.lock(holder, on_wait)?;
        if !self.has_sources() {
            self.publish(&self.sources, |dir| -> Result<(), E> {
                fetch(dir)?;
                let tag = self.installation.tag();
                let missing = missing_source(dir);
                Ok(missing.map_or(Ok(()), |path| Err(Error::IncompleteSources { tag, path }))?)
            })?;
        }
        if !self.has_prefix() {
            self.publish(&self.prefix, |dir| {
                prefix::assemble(&self.installation, &self.sources, dir, env)
            })?;
        }
        Ok(())
    }

    fn lock(&self, holder: &str, on_wait: impl FnOnce(&[String])) -> Result<Lock> {
        let file = self.store.join("lock");
        let is_cancelled = || self.cancel.is_cancelled();
        let mut lock = Lock::wait(&file, Access::Exclusive, holder, on_wait, is_cancelled)?;
        for entry in self.store.read_dir_utf8()?.flatten() {
            if self.is_obsolete(entry.path()) {
                // A killed command's git may still be writing there. Nothing
                // reads that directory, so it can wait for the next sweep.
                let _ = hlsl_fs::remove_tree(entry.path());
            }
        }
        lock.mark_recovered()?;
        Ok(lock)
    }

    /// What a killed command left, and prefixes whose installation has been
    /// upgraded or removed.
    fn is_obsolete(&self, dir: &Utf8Path) -> bool {
        let name = dir.file_name().unwrap_or_default();
        let left_over = name.starts_with(PARTIAL) || name.starts_with(".hd-trash-");
        let origin = prefix::origin(dir);
        let superseded = |root: Utf8PathBuf| root == self.installation.root() || !root.exists();
        left_over || (dir != self.prefix && origin.is_ok_and(superseded))
    }

    /// Has `fill` make a directory aside, then renames that to `target`.
    fn publish<E: From<Error>>(
        &self,
        target: &Utf8Path,
        fill: impl FnOnce(&Utf8Path) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut builder = tempfile::Builder::new();
        let aside = builder.prefix(PARTIAL).tempdir_in(&self.store);
        let aside = aside.map_err(Error::from)?;
        let dir = hlsl_fs::canonicalize(&aside)
            .map_err(Error::from)?
            .join("new");
        fs_err::create_dir(&dir).map_err(Error::from)?;
        fill(&dir)?;
        hlsl_fs::remove_tree(target).map_err(Error::from)?;
        Ok(hlsl_fs::rename(dir, target).map_err(Error::from)?)
    }
}

fn missing_source(sources: &Utf8Path) -> Option<&'static str> {
    let mut paths = SOURCE_PATHS.iter().copied();
    paths.find(|path| !sources.join(path).exists())
}

/// Differs between installations, and after an upgrade that keeps the version.
fn fingerprint(installation: &Installation) -> String {
    let config = installation.config.dir.join(config::FILE_NAME);
    let mut facts = format!("{LAYOUT} {}", installation.root());
    for file in [&config, &installation.clang]
        .into_iter()
        .chain(&installation.tools)
    {
        let (size, seconds) = size_and_time(file).unwrap_or_default();
        facts += &format!("\n{file} {size} {seconds}");
    }
    sha1_smol::Sha1::from(facts).hexdigest()[..8].into()
}

fn size_and_time(file: &Utf8Path) -> Option<(u64, u64)> {
    let metadata = file.metadata().ok()?;
    let modified = metadata.modified().ok()?;
    let modified = modified.duration_since(std::time::UNIX_EPOCH).ok()?;
    Some((metadata.len(), modified.as_secs()))
}

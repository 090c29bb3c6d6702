//! The choices that are not checkouts: mode, build type, directory and prefix.

use camino::Utf8PathBuf;
use hlsl_worktree::{Kind, Worktree};

use crate::resolver::{Named, Rank};
use crate::{Error, Key, Mode, Pin, Pins, Provider, Resolver, Result, Source, Sourced};

/// The installed LLVM that a standalone offload build links against.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distribution {
    /// Built from an LLVM worktree, in its [`distribution_dir`].
    Own {
        /// Whose sources it is built from.
        llvm: Worktree,
        /// Where it is installed.
        prefix: Utf8PathBuf,
    },
    /// Somebody else's prefix, only ever read.
    Outside(Utf8PathBuf),
    /// To be assembled from an installed LLVM; see [`Provider::System`].
    System(Option<String>),
}

/// The build tree of an LLVM worktree's own distribution.
pub fn distribution_dir(llvm: &Worktree) -> Utf8PathBuf {
    hlsl_fs::resolve_path(&llvm.path().join("build-dist"))
}

/// Where an LLVM worktree's own distribution is installed.
pub fn distribution_prefix(llvm: &Worktree) -> Utf8PathBuf {
    distribution_dir(llvm).join("install")
}

impl Resolver<'_> {
    /// Where an offload worktree is built.
    pub fn mode(&self, target: &Worktree) -> Result<Sourced<Mode>> {
        Ok(match self.word(target, Key::Mode)? {
            Some(mode) if mode.value == "integrated" => Sourced::new(Mode::Integrated, mode.source),
            Some(mode) => Sourced::new(Mode::Standalone, mode.source),
            None => Sourced::new(Mode::Standalone, Source::Default),
        })
    }

    /// The build type that was chosen, if any was.
    pub fn build_type(&self, target: &Worktree) -> Result<Option<Sourced<String>>> {
        self.word(target, Key::BuildType)
    }

    /// The real path of the worktree's own build directory.
    pub fn build_dir(&self, target: &Worktree) -> Result<Sourced<Utf8PathBuf>> {
        let Some(named) = self.named(target, Key::BuildDir)? else {
            let dir = hlsl_fs::resolve_path(&target.path().join("build"));
            return Ok(Sourced::new(dir, Source::Default));
        };
        let dir = self.directory(target, &named)?;
        let in_distribution =
            target.kind() == Kind::Llvm && dir.starts_with(distribution_dir(target));
        if target.path().starts_with(&dir) || in_distribution {
            return Err(named.unresolved(Error::BadBuildDir { dir }));
        }
        Ok(Sourced::new(dir, named.source()))
    }

    /// The distribution that an offload worktree links against, or an LLVM
    /// worktree's own. `None` when there is neither a prefix nor an LLVM.
    ///
    /// Between a prefix and a choice of LLVM, the one from the higher step
    /// decides, and the prefix on a tie.
    pub fn distribution(&self, target: &Worktree) -> Result<Option<Sourced<Distribution>>> {
        let llvm = match target.kind() {
            Kind::Llvm => Some(Sourced::new(
                Provider::Worktree(target.clone()),
                Source::Default,
            )),
            _ => self.dependency(target, Kind::Llvm)?,
        };
        let worktree = llvm.as_ref().and_then(|llvm| llvm.value.worktree());
        let named = match (self.deciding_prefix(target)?, worktree) {
            (None, Some(llvm)) if llvm != target => self.prefix_pinned_on(llvm, target)?,
            (named, _) => named,
        };
        if let Some(named) = named {
            let prefix = self.directory(target, &named)?;
            let distribution = match worktree {
                Some(llvm) if prefix.starts_with(distribution_dir(llvm)) => Distribution::Own {
                    llvm: llvm.clone(),
                    prefix,
                },
                _ => Distribution::Outside(prefix),
            };
            return Ok(Some(Sourced::new(distribution, named.source())));
        }
        Ok(llvm.and_then(|Sourced { value, source }| match value {
            Provider::Worktree(llvm) => {
                let prefix = distribution_prefix(&llvm);
                Some(Sourced::new(Distribution::Own { llvm, prefix }, source))
            }
            Provider::System(which) => Some(Sourced::new(Distribution::System(which), source)),
            Provider::Directory(_) => None,
        }))
    }

    /// An outside prefix belongs to the worktree that named it. The `mask` tasks
    /// keep theirs in the LLVM's pins, so that one holds until hd is told an LLVM.
    fn prefix_pinned_on(&self, llvm: &Worktree, target: &Worktree) -> Result<Option<Named>> {
        let pinned = self.for_prerequisite().named(llvm, Key::DistPrefix)?;
        let Some(pinned) = pinned.filter(|pinned| pinned.rank == Rank::Pin) else {
            return Ok(None);
        };
        let of_mask =
            |worktree| Ok::<_, Error>(Pins::stored(self.workspace, worktree)?.are_inherited());
        let is_told = match self.named(target, Key::Llvm)? {
            Some(named) => named.rank != Rank::Pin || !of_mask(target)?,
            None => false,
        };
        let is_own = self
            .directory(llvm, &pinned)?
            .starts_with(distribution_dir(llvm));
        Ok((is_own || (!is_told && of_mask(llvm)?)).then_some(pinned))
    }

    /// The prefix that was named, unless an LLVM was named at a higher step.
    pub(crate) fn deciding_prefix(&self, target: &Worktree) -> Result<Option<Named>> {
        let llvm = match target.kind() {
            Kind::Llvm => None,
            _ => self.named(target, Key::Llvm)?.map(|llvm| llvm.rank),
        };
        let prefix = self.named(target, Key::DistPrefix)?;
        Ok(prefix.filter(|prefix| Some(prefix.rank) >= llvm))
    }

    pub(crate) fn directory(&self, target: &Worktree, named: &Named) -> Result<Utf8PathBuf> {
        (named.pin.check_surroundings(self.workspace)).map_err(|cause| named.unresolved(cause))?;
        let root = self.workspace.root();
        Ok(hlsl_fs::resolve_path(
            &match (&named.pin, named.key, named.rank) {
                (Pin::Path { path, .. }, ..) => root.join(path),
                (Pin::Text(path), Key::BuildDir, _) => target.path().join(path),
                (Pin::Text(path), _, Rank::Flag | Rank::Env) => self.cwd.join(path),
                (Pin::Text(path), ..) => root.join(path),
            },
        ))
    }

    fn word(&self, target: &Worktree, key: Key) -> Result<Option<Sourced<String>>> {
        let Some(named) = self.named(target, key)? else {
            return Ok(None);
        };
        let word = key.check(&named.pin.to_string(), named.source())?;
        Ok(Some(Sourced::new(word, named.source())))
    }
}

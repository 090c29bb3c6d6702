//! The five-step chain.

use std::env::consts::EXE_SUFFIX;
use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_worktree::{Kind, Spec, Worktree};

use crate::resolver::{Named, Rank, sound};
use crate::{Error, Pin, Resolver, Result, Source, Sourced};

pub(crate) const PREBUILT_WORDS: [&str; 3] = ["prebuilt", "nix", "system"];

/// What stands for a dependency.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Provider {
    /// A checkout.
    Worktree(Worktree),
    /// A directory that holds `dxc`, used as it is.
    Directory(Utf8PathBuf),
    /// An installed LLVM, with what followed `system:`, a version or a prefix.
    System(Option<String>),
}

impl Provider {
    /// The checkout, if it is one.
    pub fn worktree(&self) -> Option<&Worktree> {
        match self {
            Self::Worktree(worktree) => Some(worktree),
            _ => None,
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Worktree(worktree) => f.pad(worktree.path().as_str()),
            Self::Directory(dir) => f.pad(dir.as_str()),
            Self::System(None) => f.pad("system"),
            Self::System(Some(which)) => f.pad(&format!("system:{which}")),
        }
    }
}

impl Resolver<'_> {
    /// What `target` uses for `kind`, or `None` when there is nothing to use.
    /// A name that does not resolve is an error; it never falls through to a
    /// lower step.
    pub fn dependency(&self, target: &Worktree, kind: Kind) -> Result<Option<Sourced<Provider>>> {
        if let (Kind::Dxc, Some(dxc)) = (kind, &self.dxc_under_test) {
            return Ok(Some(Sourced::new(
                Provider::Worktree(dxc.clone()),
                Source::Flag,
            )));
        }
        if let Some(named) = self.named(target, kind.into())? {
            return Ok(Some(Sourced::new(
                self.look_up(kind, &named)?,
                named.source(),
            )));
        }
        match self.nearby(target, kind)? {
            Some(found) if kind != Kind::Dxc || holds_dxc(&self.dxc_bin_dir(&found.value)?) => Ok(
                Some(Sourced::new(Provider::Worktree(found.value), found.source)),
            ),
            _ if kind == Kind::Dxc => Ok(self
                .prebuilt_dxc()?
                .map(|dir| Sourced::new(Provider::Directory(dir), Source::Prebuilt))),
            _ => Ok(None),
        }
    }

    /// What the last two steps find: a worktree on the same branch, else the
    /// root checkout. For DXC this may be one that gave way for not being built.
    pub fn nearby(&self, target: &Worktree, kind: Kind) -> Result<Option<Sourced<Worktree>>> {
        let found = match self.on_same_branch(target, kind)? {
            Some(worktree) => Some((worktree, Source::Branch)),
            None => self
                .workspace
                .root_checkout(kind)
                .map(|root| (root, Source::Root)),
        };
        found
            .map(|(worktree, source)| Ok(Sourced::new(sound(worktree)?, source)))
            .transpose()
    }

    /// Whether a worktree of `kind` belongs with `target`. Sharing `main` is no sign of it.
    pub(crate) fn is_paired(&self, target: &Worktree, kind: Kind) -> Result<bool> {
        let is_on_default = matches!(target.working_branch().as_deref(), Some("main" | "master"));
        let is_namesake = |other: &Worktree| !other.is_root() && other.suffix() == target.suffix();
        let other = self.on_same_branch(target, kind)?;
        Ok(other.is_some_and(|other| !is_on_default || is_namesake(other)))
    }

    fn on_same_branch(&self, target: &Worktree, kind: Kind) -> Result<Option<&Worktree>> {
        let Some(branch) = target.working_branch() else {
            return Ok(None);
        };
        let all = self.workspace.worktrees().iter();
        let matches: Vec<_> = all
            .filter(|other| {
                other.kind() == kind && other.working_branch().as_ref() == Some(&branch)
            })
            .collect();
        if matches.len() < 2 {
            return Ok(matches.first().copied());
        }
        // Plain clones can share a branch; the one named like the target is its pair.
        let mut namesakes = matches
            .iter()
            .filter(|other| other.suffix() == target.suffix());
        match (namesakes.next(), namesakes.next()) {
            (Some(namesake), None) => Ok(Some(namesake)),
            _ => Err(Error::SeveralOnBranch {
                kind,
                branch,
                matches: matches.iter().map(|other| other.path().into()).collect(),
            }),
        }
    }

    pub(crate) fn look_up(&self, kind: Kind, named: &Named) -> Result<Provider> {
        match &named.pin {
            Pin::Text(spec) if named.rank == Rank::Settings => {
                let mut at_root = self.clone();
                at_root.cwd = self.workspace.root();
                at_root.look_up_spec(kind, spec)
            }
            Pin::Text(spec) => self.look_up_spec(kind, spec),
            Pin::Path { path, identity, .. } => {
                let path = self.workspace.root().join(path);
                (named.pin.check_surroundings(self.workspace))
                    .and_then(|()| self.look_up_pinned(kind, &path, identity.as_deref()))
            }
        }
        .map_err(|cause| named.unresolved(cause))
    }

    fn look_up_spec(&self, kind: Kind, spec: &str) -> Result<Provider> {
        if kind == Kind::Llvm && spec == "system" {
            return Ok(Provider::System(None));
        }
        if let (Kind::Llvm, Some(which)) = (kind, spec.strip_prefix("system:")) {
            // A prefix must mean the same from wherever its pin is next read.
            let is_version = which.chars().all(|c| c.is_ascii_digit() || c == '.');
            let which = match is_version && !which.starts_with('.') {
                true => which.into(),
                false => self.cwd.join(which).into_string(),
            };
            return Ok(Provider::System(Some(which)));
        }
        if kind == Kind::Dxc && PREBUILT_WORDS.contains(&spec) {
            return Ok(Provider::Directory(
                self.prebuilt_dxc()?.ok_or(Error::NoPrebuiltDxc)?,
            ));
        }
        let dir = self.cwd.join(spec);
        match self.workspace.find(kind, &Spec::new(spec), self.cwd) {
            // A path inside a DXC worktree, such as an old build's `bin`, means that very compiler.
            Ok(found) if kind == Kind::Dxc && is_bin_dir_below(&dir, &found) => Ok(directory(&dir)),
            Err(_) if kind == Kind::Dxc && holds_dxc(&dir) => Ok(directory(&dir)),
            found => Ok(Provider::Worktree(found?)),
        }
    }

    fn look_up_pinned(
        &self,
        kind: Kind,
        path: &Utf8Path,
        identity: Option<&str>,
    ) -> Result<Provider> {
        if kind == Kind::Dxc && identity.is_none() {
            // The `mask` tasks pin a worktree by its `bin` directory.
            let around = self
                .workspace
                .containing(path)
                .filter(|found| found.kind() == kind);
            match around {
                Some(worktree) if self.dxc_bin_dir(worktree)? == path => {
                    return sound(worktree).map(Provider::Worktree);
                }
                _ if holds_dxc(path) => return Ok(directory(path)),
                _ => {}
            }
        }
        if Kind::of_checkout(path) != Some(kind) {
            return Err(Error::Gone { path: path.into() });
        }
        let worktree = self
            .workspace
            .find(kind, &Spec::new(path.as_str()), self.cwd)?;
        if identity.is_some() && worktree.identity().as_deref() != identity {
            return Err(Error::Replaced { path: path.into() });
        }
        Ok(Provider::Worktree(worktree))
    }

    fn dxc_bin_dir(&self, dxc: &Worktree) -> Result<Utf8PathBuf> {
        Ok(self.for_prerequisite().build_dir(dxc)?.value.join("bin"))
    }

    fn prebuilt_dxc(&self) -> Result<Option<Utf8PathBuf>> {
        match self
            .env
            .get("HLSL_DXC_PREBUILT_DIR")
            .map(|dir| self.cwd.join(dir))
        {
            Some(dir) if holds_dxc(&dir) => Ok(Some(dir)),
            Some(dir) => Err(Error::BadPrebuiltDir { dir }),
            None => Ok(self
                .env
                .which("dxc")
                .and_then(|dxc| Some(dxc.parent()?.into()))),
        }
    }
}

fn directory(dir: &Utf8Path) -> Provider {
    Provider::Directory(hlsl_fs::resolve_path(dir))
}

fn holds_dxc(dir: &Utf8Path) -> bool {
    dir.join(format!("dxc{EXE_SUFFIX}")).is_file()
}

fn is_bin_dir_below(dir: &Utf8Path, worktree: &Worktree) -> bool {
    let dir = hlsl_fs::resolve_path(dir);
    holds_dxc(&dir) && dir != worktree.path() && dir.starts_with(worktree.path())
}

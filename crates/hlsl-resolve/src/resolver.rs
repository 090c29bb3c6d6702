use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_worktree::{Kind, Spec, Workspace, Worktree};

use crate::{Choices, Error, Key, Mode, Pin, Pins, Result, Source};

/// The choices that belong to one build tree, not to a run across several.
const TREE_KEYS: [Key; 2] = [Key::BuildType, Key::BuildDir];

/// Answers what a worktree builds against, given what the user chose.
#[derive(Clone, Debug)]
pub struct Resolver<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) env: &'a Environment,
    pub(crate) cwd: &'a Utf8Path,
    pub(crate) flags: Choices,
    pub(crate) variables: Choices,
    settings: Choices,
    /// The DXC worktree on whose behalf an offload worktree is resolved.
    pub(crate) dxc_under_test: Option<Worktree>,
}

/// The steps at which a user names a value, the strongest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Settings,
    Pin,
    PinOfDxcUnderTest,
    Env,
    Flag,
}

/// A value that a user named, not yet looked up.
pub(crate) struct Named {
    pub key: Key,
    pub pin: Pin,
    pub rank: Rank,
    pub owner: Utf8PathBuf,
}

impl Named {
    pub(crate) fn source(&self) -> Source {
        match self.rank {
            Rank::Settings => Source::Settings,
            Rank::Pin | Rank::PinOfDxcUnderTest => Source::Pin,
            Rank::Env => Source::Env,
            Rank::Flag => Source::Flag,
        }
    }

    pub(crate) fn unresolved(&self, cause: Error) -> Error {
        Error::Unresolved {
            key: self.key,
            value: self.pin.to_string(),
            from: self.source(),
            owner: self.owner.clone(),
            cause: cause.into(),
        }
    }
}

impl<'a> Resolver<'a> {
    /// A resolver that reads its variables from `env`, and takes relative
    /// paths from `cwd`.
    pub fn new(workspace: &'a Workspace, env: &'a Environment, cwd: &'a Utf8Path) -> Self {
        let variable = |&key: &Key| Some((key, env.get(&key.variable())?.into()));
        Self {
            workspace,
            env,
            cwd,
            flags: Choices::new(),
            variables: Key::ALL.iter().filter_map(variable).collect(),
            settings: Choices::new(),
            dxc_under_test: None,
        }
    }

    /// Sets the choices that beat all others.
    pub fn with_flags(mut self, flags: Choices) -> Self {
        self.flags = flags;
        self
    }

    /// Sets the choices of settings files, which a pin beats. A relative path among
    /// them starts at the workspace root. Their LLVM also gives way to one that is on
    /// the target's branch, unless that is `main`.
    pub fn with_settings(mut self, settings: Choices) -> Self {
        self.settings = settings;
        self
    }

    /// The resolver for a prerequisite's own tree, a distribution or a DXC,
    /// which is built the same way whoever asks for it.
    pub fn for_prerequisite(&self) -> Self {
        let mut resolver = self.clone();
        resolver.flags.clear();
        resolver.variables.retain(|key, _| key.kind().is_some());
        resolver.dxc_under_test = None;
        resolver
    }

    /// The resolver for the offload worktree in which a DXC worktree is
    /// tested. `dxc` is the compiler, and its pins beat the offload worktree's.
    pub fn testing_dxc(&self, dxc: &Worktree) -> Self {
        let mut resolver = self.clone();
        resolver.flags.retain(|key, _| !TREE_KEYS.contains(key));
        resolver.variables.retain(|key, _| !TREE_KEYS.contains(key));
        resolver.dxc_under_test = Some(dxc.clone());
        resolver
    }

    /// The worktree that a command is about: `spec`, else `HLSL_WT`, else the
    /// checkout that holds the current directory.
    pub fn target(&self, spec: Option<&Spec>) -> Result<Worktree> {
        let variable = self.env.get("HLSL_WT").map(Spec::new);
        if let Some(spec) = spec.or(variable.as_ref()) {
            return Ok(self.workspace.find_any(spec, self.cwd)?);
        }
        let here = self.workspace.checkout_holding(self.cwd);
        sound(&here.ok_or_else(|| Error::NoTarget {
            dir: self.cwd.into(),
        })?)
    }

    /// Refuses a flag that would have no effect on `target`.
    pub fn check_flags(&self, target: &Worktree) -> Result<()> {
        let kind = target.kind();
        for (&key, value) in &self.flags {
            if value.is_empty() {
                return Err(Error::Empty { key });
            }
            let value = key.check(value, Source::Flag)?;
            // An LLVM tree is integrated by nature, so asking for that is no mistake.
            let redundant = (kind, key) == (Kind::Llvm, Key::Mode) && value == "integrated";
            if !key.applies_to(kind) && !redundant {
                return Err(Error::NotApplicable { key, kind });
            }
        }
        if kind == Kind::Dxc
            && self.flags.contains_key(&Key::DistPrefix)
            && let Some(offload) = self.dependency(target, Kind::Offload)?
            && let Some(offload) = offload.value.worktree()
            && self.testing_dxc(target).mode(offload)?.value == Mode::Integrated
        {
            return Err(Error::NotInIntegratedMode {
                key: Key::DistPrefix,
            });
        }
        let own_tree_keys = [Key::BuildDir, Key::DistPrefix];
        match own_tree_keys
            .into_iter()
            .find(|key| self.flags.contains_key(key))
        {
            Some(key) if kind == Kind::Offload && self.mode(target)?.value == Mode::Integrated => {
                Err(Error::NotInIntegratedMode { key })
            }
            _ => Ok(()),
        }
    }

    /// What the user named for `key`, at the strongest step that names it.
    pub(crate) fn named(&self, target: &Worktree, key: Key) -> Result<Option<Named>> {
        let named = |pin, rank, owner: &Worktree| Named {
            key,
            pin,
            rank,
            owner: owner.path().into(),
        };
        let typed = |choices: &Choices, rank| {
            Some(named(Pin::Text(choices.get(&key)?.clone()), rank, target))
        };
        if let Some(found) = typed(&self.flags, Rank::Flag).or(typed(&self.variables, Rank::Env)) {
            return Ok(Some(found));
        }
        let dxc = self
            .dxc_under_test
            .as_ref()
            .filter(|_| !TREE_KEYS.contains(&key));
        let dxc = dxc.map(|dxc| (dxc, Rank::PinOfDxcUnderTest));
        for (owner, rank) in dxc.into_iter().chain([(target, Rank::Pin)]) {
            if let Some(pin) = Pins::stored(self.workspace, owner)?.followed(self.workspace, key) {
                return Ok(Some(named(pin, rank, owner)));
            }
        }
        let default = typed(&self.settings, Rank::Settings);
        // A default LLVM stands in for the root checkout, never for the other half of a pair.
        if key == Key::Llvm && default.is_some() && self.is_paired(target, Kind::Llvm)? {
            return Ok(None);
        }
        Ok(default)
    }
}

/// The worktree, unless git's links to it are broken.
pub(crate) fn sound(worktree: &Worktree) -> Result<Worktree> {
    match worktree.breakage() {
        None => Ok(worktree.clone()),
        Some(breakage) => Err(Error::Worktree(hlsl_worktree::Error::Broken {
            path: worktree.path().into(),
            breakage: breakage.clone(),
        })),
    }
}

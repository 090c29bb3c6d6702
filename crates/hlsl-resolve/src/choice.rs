use std::collections::BTreeMap;
use std::fmt;

use hlsl_worktree::Kind;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Source};

const BUILD_TYPES: [&str; 4] = ["Debug", "Release", "RelWithDebInfo", "MinSizeRel"];
const MODES: [&str; 2] = ["standalone", "integrated"];

/// Something that a user can choose for a worktree, and pin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Key {
    /// The LLVM to build against.
    Llvm,
    /// The DXC to test.
    Dxc,
    /// The offload test suite to run.
    Offload,
    /// The golden images to compare with.
    Golden,
    /// Where the offload suite is built; see [`Mode`].
    Mode,
    /// CMake's build type.
    BuildType,
    /// The build directory.
    BuildDir,
    /// The installed LLVM distribution.
    DistPrefix,
}

impl Key {
    /// Every key, dependencies first.
    pub const ALL: &[Self] = &[
        Self::Llvm,
        Self::Dxc,
        Self::Offload,
        Self::Golden,
        Self::Mode,
        Self::BuildType,
        Self::BuildDir,
        Self::DistPrefix,
    ];

    /// The key as it is stored and shown: `llvm`, `build-type`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Llvm => "llvm",
            Self::Dxc => "dxc",
            Self::Offload => "offload",
            Self::Golden => "golden",
            Self::Mode => "mode",
            Self::BuildType => "build-type",
            Self::BuildDir => "build-dir",
            Self::DistPrefix => "dist-prefix",
        }
    }

    /// The environment variable that chooses it.
    pub fn variable(self) -> String {
        format!("HLSL_{}", self.name().to_uppercase().replace('-', "_"))
    }

    /// The repository that this key chooses a checkout of, if it does.
    pub fn kind(self) -> Option<Kind> {
        Kind::ALL
            .iter()
            .copied()
            .find(|&kind| Self::from(kind) == self)
    }

    /// Whether this choice can change what a worktree of `kind` builds or tests.
    pub(crate) fn applies_to(self, kind: Kind) -> bool {
        match (kind, self) {
            (Kind::Golden, _) | (Kind::Llvm, Self::Mode) => false,
            _ => self != Self::from(kind),
        }
    }

    /// Checks a value of a key that has a fixed set of them, and gives its
    /// usual spelling. Any other key's value comes back as it is.
    pub fn check(self, value: &str, source: Source) -> Result<String> {
        let allowed: &'static [&str] = match self {
            Self::Mode => &MODES,
            Self::BuildType => &BUILD_TYPES,
            _ => return Ok(value.into()),
        };
        let known = allowed.iter().find(|name| name.eq_ignore_ascii_case(value));
        known
            .map(|&name| name.into())
            .ok_or_else(|| Error::InvalidValue {
                key: self,
                value: value.into(),
                from: source,
                allowed,
            })
    }
}

impl From<Kind> for Key {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Llvm => Self::Llvm,
            Kind::Dxc => Self::Dxc,
            Kind::Offload => Self::Offload,
            Kind::Golden => Self::Golden,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a user chose at one step, as it was typed.
pub type Choices = BTreeMap<Key, String>;

/// Where an offload worktree is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// In its own tree, against an installed LLVM distribution.
    Standalone,
    /// In the LLVM worktree's tree, as an external project.
    Integrated,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(MODES[*self as usize])
    }
}

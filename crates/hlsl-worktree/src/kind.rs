use std::fmt;
use std::str::FromStr;

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use crate::Error;

/// One of the four repositories of a workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// llvm/llvm-project.
    Llvm,
    /// microsoft/DirectXShaderCompiler.
    Dxc,
    /// llvm/offload-test-suite.
    Offload,
    /// llvm/offload-golden-images.
    Golden,
}

impl Kind {
    /// Every kind, in listing order.
    pub const ALL: [Self; 4] = [Self::Llvm, Self::Dxc, Self::Offload, Self::Golden];

    /// The short name, such as `llvm`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Llvm => "llvm",
            Self::Dxc => "dxc",
            Self::Offload => "offload",
            Self::Golden => "golden",
        }
    }

    /// The name of its checkout in the workspace root, such as `llvm-project`.
    pub fn directory(self) -> &'static str {
        match self {
            Self::Llvm => "llvm-project",
            Self::Dxc => "DirectXShaderCompiler",
            Self::Offload => "offload-test-suite",
            Self::Golden => "offload-golden-images",
        }
    }

    /// Its `owner/repository` on GitHub.
    pub(crate) fn project(self) -> &'static str {
        match self {
            Self::Llvm => "llvm/llvm-project",
            Self::Dxc => "microsoft/DirectXShaderCompiler",
            Self::Offload => "llvm/offload-test-suite",
            Self::Golden => "llvm/offload-golden-images",
        }
    }

    /// Where it is cloned from unless the workspace says otherwise.
    pub(crate) fn upstream_url(self) -> String {
        format!("https://github.com/{}.git", self.project())
    }

    /// The kind whose files are at the top of `dir`, whatever its name. Only a
    /// sparse checkout that lacks those files is known by name.
    pub fn of_checkout(dir: &Utf8Path) -> Option<Self> {
        let by_files = Self::ALL.into_iter().find(|kind| kind.has_files_at(dir));
        by_files.or_else(|| crate::left_out::kind_by_name(dir))
    }

    pub(crate) fn is_at(self, dir: &Utf8Path) -> bool {
        self.has_files_at(dir) || Self::of_checkout(dir) == Some(self)
    }

    fn has_files_at(self, dir: &Utf8Path) -> bool {
        let file = |name| dir.join(name).is_file();
        let folder = |name| dir.join(name).is_dir();
        match self {
            Self::Llvm => file("llvm/CMakeLists.txt") && folder("clang"),
            Self::Dxc => file("cmake/caches/PredefinedParams.cmake") && folder("tools/clang"),
            Self::Offload => folder("tools/offloader") && folder("lib/API"),
            Self::Golden => folder("hlsl") && file("README.md") && !file("CMakeLists.txt"),
        }
    }

    /// The `<anything>` of a directory named `<directory>.<anything>`.
    pub(crate) fn suffix_of(self, name: &str) -> Option<&str> {
        let suffix = name.strip_prefix(self.directory())?.strip_prefix('.')?;
        (!suffix.is_empty()).then_some(suffix)
    }

    /// The kind that a directory in the workspace root is named after.
    pub(crate) fn of_name(name: &str) -> Option<Self> {
        let names = |kind: &Self| name == kind.directory() || kind.suffix_of(name).is_some();
        Self::ALL.into_iter().find(names)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Parses a short name or a directory name.
impl FromStr for Kind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let spellings = |kind: &Self| [kind.name(), kind.directory()];
        let typed = text.trim_end_matches('/');
        let mut kinds = Self::ALL.into_iter();
        kinds
            .find(|kind| spellings(kind).contains(&typed))
            .ok_or_else(|| Error::UnknownKind {
                name: text.into(),
                near: hlsl_fs::near_misses(text, Self::ALL.iter().flat_map(spellings)),
            })
    }
}

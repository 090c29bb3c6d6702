//! Which files are indexed, and as what language.

use std::collections::BTreeMap;

use camino::Utf8Path;
use hlsl_worktree::{Kind, Worktree};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The kinds of checkout that have an index.
pub const KINDS: [Kind; 3] = [Kind::Llvm, Kind::Dxc, Kind::Offload];

/// The keys of `codegraph.json` that CodeGraph reads.
const KEYS: [&str; 4] = ["exclude", "extensions", "include", "includeIgnored"];

/// Changes to the scopes: the `[codegraph]` table of `hd.toml`, from any serde
/// format. The default changes nothing.
///
/// ```toml
/// [llvm]
/// extra = ["!/lld/"]                # added to the exclude patterns
/// # exclude = ["/*", "!/llvm/"]     # replaces them
/// extensions = { ".hlsli" = "cpp" } # added to the languages
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    llvm: Changes,
    dxc: Changes,
    offload: Changes,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Changes {
    #[serde(skip_serializing_if = "Option::is_none")]
    exclude: Option<Vec<String>>,
    extra: Vec<String>,
    extensions: BTreeMap<String, String>,
}

/// The contents of a `codegraph.json`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, expecting = "an object")]
pub(crate) struct Scope {
    pub(crate) exclude: Vec<String>,
    pub(crate) extensions: BTreeMap<String, String>,
    /// Passed on to CodeGraph as they are.
    #[serde(flatten)]
    pub(crate) other: BTreeMap<String, serde_json::Value>,
}

impl Scope {
    /// The workspace's `scripts/codegraph-<kind>.json`, else the built-in scope.
    pub(crate) fn base(root: &Utf8Path, worktree: &Worktree) -> Result<Self> {
        let kind = worktree.kind();
        let built_in = match kind {
            Kind::Llvm => include_str!("../scopes/llvm.json"),
            Kind::Dxc => include_str!("../scopes/dxc.json"),
            Kind::Offload => include_str!("../scopes/offload.json"),
            _ => {
                let path = worktree.path().into();
                return Err(Error::NoCode { path, kind });
            }
        };
        let path = root.join(format!("scripts/codegraph-{kind}.json"));
        let text = hlsl_fs::read_text(&path)?;
        Self::parse(&path, text.as_deref().unwrap_or(built_in))
    }

    /// CodeGraph ignores a file or a key that it cannot read, and then indexes
    /// everything. Keys that resemble none of its own may be comments.
    pub(crate) fn parse(path: &Utf8Path, text: &str) -> Result<Self> {
        hlsl_fs::check_nesting(text.as_bytes(), path)?;
        let scope: Self = serde_json::from_str(text).map_err(|cause| Error::InvalidScope {
            path: path.into(),
            cause: cause.to_string(),
        })?;
        for key in scope.other.keys() {
            let near = hlsl_fs::near_misses(key, KEYS);
            let is_word = key.starts_with(char::is_alphabetic);
            if is_word && !near.is_empty() && !KEYS.contains(&key.as_str()) {
                let (path, key) = (path.into(), key.clone());
                return Err(Error::MisspeltKey { path, key, near });
            }
        }
        Ok(scope)
    }

    pub(crate) fn changed_by(mut self, settings: &Settings, kind: Kind) -> Self {
        let changes = match kind {
            Kind::Llvm => settings.llvm.clone(),
            Kind::Dxc => settings.dxc.clone(),
            _ => settings.offload.clone(),
        };
        self.exclude = changes.exclude.unwrap_or(self.exclude);
        self.exclude.extend(changes.extra);
        self.extensions.extend(changes.extensions);
        self
    }
}

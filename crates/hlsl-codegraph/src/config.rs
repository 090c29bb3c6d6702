//! A worktree's `codegraph.json`: ours to write, or the user's to keep.

use camino::{Utf8Path, Utf8PathBuf};
use serde::de::IgnoredAny;

use crate::Result;
use crate::git::Git;
use crate::scope::{Scope, Settings};

pub(crate) const FILE_NAME: &str = "codegraph.json";
const FORMAT: u32 = 1;

/// Holds a digest of the rest, so a file of ours that the user edits is theirs.
const SIGNATURE_KEY: &str = "writtenByHd";

#[derive(Debug)]
pub(crate) struct Config {
    pub(crate) path: Utf8PathBuf,
    /// The scope that CodeGraph will use.
    pub(crate) scope: Scope,
    pub(crate) state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Current,
    ToWrite,
    UsersOwn,
}

impl Config {
    pub(crate) fn decide(git: &Git, root: &Utf8Path, settings: &Settings) -> Result<Self> {
        let base = Scope::base(root, git.worktree)?;
        let path = git.worktree.path().join(FILE_NAME);
        let found = match ownership(git, &path, &base)? {
            Some((scope, false)) => {
                let state = State::UsersOwn;
                return Ok(Self { path, scope, state });
            }
            ours => ours.map(|(scope, _)| scope),
        };
        let mut scope = base.changed_by(settings, git.worktree.kind());
        scope.exclude.extend(build_dirs(git)?);
        let state = if found.as_ref() == Some(&scope) {
            State::Current
        } else {
            State::ToWrite
        };
        Ok(Self { path, scope, state })
    }

    pub(crate) fn write(&self) -> Result<()> {
        let mut signed = self.scope.clone();
        signed.other.remove("version");
        let signature = digest(&signed);
        signed.other.insert(SIGNATURE_KEY.into(), signature.into());
        Ok(hlsl_fs::write_state(&self.path, FORMAT, &signed)?)
    }
}

/// The scope in the file, if there is a file, and whether it is ours to replace.
pub(crate) fn ownership(git: &Git, path: &Utf8Path, base: &Scope) -> Result<Option<(Scope, bool)>> {
    let Some(mut scope) = read(path)? else {
        return Ok(None);
    };
    let is_generated = if let Some(signature) = scope.other.remove(SIGNATURE_KEY) {
        hlsl_fs::read_state::<IgnoredAny>(path, FORMAT)?;
        scope.other.remove("version");
        signature == digest(&scope)
    } else {
        // The `mask` tasks copy the workspace's file here.
        scope == *base
    };
    let is_ours =
        is_generated && !path.is_symlink() && git.ls_files(&["--", FILE_NAME])?.is_empty();
    Ok(Some((scope, is_ours)))
}

/// Reads as strictly as CodeGraph does, which takes no byte-order mark.
fn read(path: &Utf8Path) -> Result<Option<Scope>> {
    let text = hlsl_fs::read_text_exactly(path)?;
    text.map(|text| Scope::parse(path, &text)).transpose()
}

fn digest(scope: &Scope) -> String {
    let json = serde_json::to_vec(scope).unwrap_or_default();
    sha1_smol::Sha1::from(json).hexdigest()
}

/// Patterns for the CMake build trees that git does not ignore. CodeGraph never
/// sees the others.
fn build_dirs(git: &Git) -> Result<Vec<String>> {
    let caches = git.ls_files(&["--others", "--exclude-standard", "--", "*/CMakeCache.txt"])?;
    let mut patterns = Vec::new();
    for dir in caches
        .iter()
        .filter_map(|c| c.strip_suffix("CMakeCache.txt"))
    {
        // Somebody who configured inside the sources still wants those indexed.
        if !git
            .worktree
            .path()
            .join(dir)
            .join("CMakeLists.txt")
            .exists()
        {
            patterns.push(format!("/{}", literal(dir)));
        }
    }
    Ok(patterns)
}

fn literal(path: &str) -> String {
    ["\\", "*", "?", "["]
        .iter()
        .fold(path.into(), |path, c| path.replace(c, &format!("\\{c}")))
}

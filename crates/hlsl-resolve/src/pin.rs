use std::fmt;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_worktree::{Kind, Occupant, Workspace, Worktree};
use serde::{Deserialize, Serialize};

use crate::{Error, Key, Result};

/// Stands for the identity of a worktree that is gone. No worktree has it.
const UNKNOWN: &str = "unknown";

/// A stored choice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Pin {
    /// A word, such as a build type, or a build directory relative to the worktree.
    Text(String),
    /// A worktree or a directory.
    #[non_exhaustive]
    Path {
        /// Relative to the workspace root when inside it, so that a moved or
        /// copied workspace never reaches back to the original.
        path: Utf8PathBuf,
        /// The identity of the worktree that was there when it was pinned.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        identity: Option<String>,
        /// That worktree's [birth](Worktree::birth).
        #[serde(default, skip_serializing_if = "Option::is_none")]
        birth: Option<String>,
        /// For a directory in a worktree, that worktree.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        inside: Option<Box<Pin>>,
    },
}

impl Pin {
    /// Its text, with a path made absolute.
    pub fn absolute(&self, workspace: &Workspace) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Path { path, .. } => workspace.root().join(path).into(),
        }
    }

    pub(crate) fn path(workspace: &Workspace, path: &Utf8Path) -> Self {
        Self::new(workspace, path, None, None)
    }

    pub(crate) fn worktree(workspace: &Workspace, worktree: &Worktree) -> Self {
        let (identity, birth) = (worktree.identity(), worktree.birth());
        Self::new(workspace, worktree.path(), identity, birth)
    }

    /// A directory, which moves with the worktree that it is in.
    pub(crate) fn directory(workspace: &Workspace, dir: &Utf8Path) -> Self {
        let around = workspace
            .containing(dir)
            .filter(|it| it.identity().is_some());
        Self::path(workspace, dir).within(around.map(|it| Self::worktree(workspace, it)))
    }

    /// Ties a bare path to the worktree that is at it or around it now.
    pub(crate) fn tie(&mut self, workspace: &Workspace, key: Key) {
        let Some(path) = self.bare_path(workspace) else {
            return;
        };
        // A worktree that is broken or read-only stays known by its path.
        let around = workspace.containing(&path);
        if let Some(worktree) = around.filter(|it| it.ensure_identity().is_ok()) {
            *self = match worktree.path() == path && key.kind() == Some(worktree.kind()) {
                true => Self::worktree(workspace, worktree),
                false => Self::directory(workspace, &path),
            };
        }
    }

    /// The same pin, with the path that its worktree has now. If that is gone
    /// the pin stays as it is, and is refused when it is used.
    pub(crate) fn followed(&self, workspace: &Workspace) -> Self {
        let Self::Path {
            path,
            identity,
            birth,
            inside,
        } = self
        else {
            return self.clone();
        };
        if let Some(before) = inside {
            let now = before.followed(workspace);
            let rest = path.strip_prefix(before.to_string());
            let path = rest.map_or(path.clone(), |rest| join(now.to_string(), rest));
            return Self::path(workspace, &path).within(Some(now));
        }
        let was_at = workspace.root().join(path);
        let found = (identity.as_deref())
            .and_then(|identity| workspace.follow(&was_at, identity, birth.as_deref(), None));
        let path = found.as_ref().map_or(path.as_path(), Worktree::path);
        Self::new(workspace, path, identity.clone(), birth.clone())
    }

    /// As [`Self::followed`], for a bare path that was stored at a known time.
    pub(crate) fn followed_since(
        workspace: &Workspace,
        key: Key,
        path: &Utf8Path,
        when: SystemTime,
    ) -> Self {
        let unchanged = Self::path(workspace, path);
        let is_worktree = key.kind().is_some_and(|kind| kind != Kind::Dxc);
        let in_root = path
            .ancestors()
            .find(|it| it.parent() == Some(workspace.root()));
        let top = match is_worktree {
            true => path,
            false => (workspace.containing(path).map(Worktree::path).or(in_root)).unwrap_or(path),
        };
        let gone = Self::new(workspace, top, Some(UNKNOWN.into()), None);
        match (workspace.occupant(top, when), path.strip_prefix(top)) {
            (Occupant::Known(now), Ok(rest)) => Self::path(workspace, &join(now.path(), rest)),
            (Occupant::Known(_), Err(_)) => unchanged,
            _ if workspace.at(top).is_none() => unchanged,
            _ if is_worktree => gone,
            _ => unchanged.within(Some(gone)),
        }
    }

    /// Refuses a directory whose worktree has given way to another.
    pub(crate) fn check_surroundings(&self, workspace: &Workspace) -> Result<()> {
        if let Self::Path {
            inside: Some(around),
            ..
        } = self
            && let Self::Path { path, identity, .. } = &**around
            && let Some(now) = workspace.at(&workspace.root().join(path))
            && now.identity() != *identity
        {
            let path = now.path().into();
            return Err(Error::Replaced { path });
        }
        Ok(())
    }

    fn new(
        workspace: &Workspace,
        path: &Utf8Path,
        identity: Option<String>,
        birth: Option<String>,
    ) -> Self {
        Self::Path {
            path: (path.strip_prefix(workspace.root()))
                .map_or(path.into(), |it| hlsl_fs::with_slashes(it).into()),
            identity,
            birth,
            inside: None,
        }
    }

    fn within(mut self, worktree: Option<Self>) -> Self {
        if let Self::Path { inside, .. } = &mut self {
            *inside = worktree.map(Box::new);
        }
        self
    }

    /// Its absolute path, if no identity goes with it.
    pub(crate) fn bare_path(&self, workspace: &Workspace) -> Option<Utf8PathBuf> {
        match self {
            Self::Path {
                path,
                identity: None,
                inside: None,
                ..
            } => Some(workspace.root().join(path)),
            _ => None,
        }
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.pad(text),
            Self::Path { path, .. } => f.pad(path.as_str()),
        }
    }
}

/// Without the slash that joining an empty path would leave.
fn join(top: impl AsRef<Utf8Path>, rest: &Utf8Path) -> Utf8PathBuf {
    top.as_ref().components().chain(rest.components()).collect()
}

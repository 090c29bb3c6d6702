//! A bare repository in a root checkout's stead, with worktrees inside or beside it.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Environment, canonicalize};

use crate::links::{self, Links};
use crate::{Error, Kind, Worktree};

/// A bare repository in the workspace root.
pub(crate) struct Bare {
    pub git_dir: Utf8PathBuf,
    /// `<directory>` or `<directory>.git`, which is or holds the git directory.
    place: Utf8PathBuf,
    kind: Kind,
}

impl Bare {
    pub(crate) fn find(root: &Utf8Path, kind: Kind) -> Option<Self> {
        let names = [kind.directory().into(), format!("{}.git", kind.directory())];
        names.into_iter().find_map(|name| {
            let place = root.join(name);
            let real = canonicalize(&place).ok()?;
            let git_dir = Links::of(&real).map_or(real, |links| links.git_dir);
            is_bare(&git_dir).then_some(Self {
                git_dir,
                place,
                kind,
            })
        })
    }

    /// The directory that stands for the bare repository `git_dir`: itself, or the
    /// one that hides it as `.bare` or `.git`.
    pub(crate) fn place_of(git_dir: &Utf8Path) -> Option<&Utf8Path> {
        let place = match git_dir.file_name()?.starts_with('.') {
            true => git_dir.parent()?,
            false => git_dir,
        };
        is_bare(git_dir).then_some(place)
    }

    /// The worktree that serves as the root checkout: the one named after the
    /// default branch, whatever it has checked out, else the one on that branch.
    pub(crate) fn root_among<'a>(
        &self,
        worktrees: impl Iterator<Item = &'a mut Worktree>,
        env: &Environment,
    ) -> Option<&'a mut Worktree> {
        let default = links::branch(&self.git_dir, env)?;
        let is_named = |it: &Worktree| it.name == default || it.suffix() == Some(&default);
        worktrees
            .filter(|it| it.common_dir == self.git_dir)
            .filter(|it| is_named(it) || it.working_branch().as_ref() == Some(&default))
            .min_by_key(|it| (!is_named(it), it.path.clone()))
    }

    /// Why there is no root checkout, and where one would go.
    pub(crate) fn lacks_root(self, env: &Environment) -> Error {
        let branch = links::branch(&self.git_dir, env).unwrap_or("main".into());
        let name = format!("{}.{}", self.kind.directory(), branch.replace('/', "-"));
        Error::NoDefaultWorktree {
            place: match self.place.join(".git").exists() {
                true => self.place.join(&branch),
                false => self.place.with_file_name(name),
            },
            repository: self.place,
            branch,
        }
    }
}

/// A sparse worktree moves the setting to `config.worktree`.
fn is_bare(git_dir: &Utf8Path) -> bool {
    let setting = |file| links::config(&git_dir.join(file))?.string("core.bare");
    let value = setting("config.worktree").or_else(|| setting("config"));
    value.is_some_and(|value| value == "true")
}

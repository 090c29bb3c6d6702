use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::links::{self, Links};
use crate::{Breakage, Error, Kind, Result};

/// One checkout of a repository: its main one, or a linked git worktree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worktree {
    pub(crate) kind: Kind,
    pub(crate) name: String,
    pub(crate) path: Utf8PathBuf,
    pub(crate) branch: Option<String>,
    pub(crate) is_root: bool,
    pub(crate) breakage: Option<Breakage>,
    pub(crate) git_dir: Utf8PathBuf,
    pub(crate) common_dir: Utf8PathBuf,
}

impl Worktree {
    pub(crate) fn new(kind: Kind, path: Utf8PathBuf, links: Links, env: &Environment) -> Self {
        let Links {
            git_dir,
            common_dir,
            mutual,
        } = links;
        Self {
            kind,
            name: path.file_name().unwrap_or_default().into(),
            path,
            branch: mutual.then(|| links::branch(&git_dir, env)).flatten(),
            is_root: false,
            breakage: (!mutual).then(|| Breakage::Orphaned {
                git_dir: git_dir.clone(),
            }),
            git_dir,
            common_dir,
        }
    }

    /// The checkout whose top is the canonical directory `path`.
    pub(crate) fn inspect(path: &Utf8Path, env: &Environment) -> Option<Self> {
        let links = Links::of(path)?;
        Some(Self::new(Kind::of_checkout(path)?, path.into(), links, env))
    }

    /// Its repository.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its directory's name, such as `llvm-project.texture-store`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its top directory, with no symlinks.
    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    /// The branch that it had when it was listed, or `None` when detached.
    pub fn branch(&self) -> Option<&str> {
        self.branch.as_deref()
    }

    /// What follows `<directory>.` in its name.
    pub fn suffix(&self) -> Option<&str> {
        self.kind.suffix_of(&self.name)
    }

    /// Whether it is its repository's checkout in the workspace root.
    pub fn is_root(&self) -> bool {
        self.is_root
    }

    /// What is wrong with its git links. No method changes a broken worktree.
    pub fn breakage(&self) -> Option<&Breakage> {
        self.breakage.as_ref()
    }

    /// Its own git directory, which holds its HEAD and index.
    pub fn git_dir(&self) -> &Utf8Path {
        &self.git_dir
    }

    /// The git directory that it shares with its repository's other worktrees.
    pub fn common_dir(&self) -> &Utf8Path {
        &self.common_dir
    }

    /// Whether its repository lacks the older commits.
    pub fn is_shallow(&self) -> bool {
        !crate::change::shallow::boundary(self).is_empty()
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// Refuses a broken worktree, in which git may act on another checkout.
    pub(crate) fn require_sound(&self) -> Result<()> {
        self.breakage.clone().map_or(Ok(()), |breakage| {
            Err(Error::Broken {
                path: self.path.clone(),
                breakage,
            })
        })
    }
}

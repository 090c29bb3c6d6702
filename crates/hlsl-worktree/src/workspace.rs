use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Environment, canonicalize, resolve_path};
use hlsl_process::CancelToken;

use crate::bare::Bare;
use crate::discover::STATE_DIR;
use crate::memo::Memos;
use crate::{Error, Kind, Result, Worktree, discover, listing};

/// A file name has 255 bytes, and a key gains endings such as `.lock.holders`.
const LONGEST_KEY: usize = 240;

/// A directory that holds the checkouts, with every worktree that it had when
/// it was opened. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Workspace {
    listed: Arc<Listed>,
    pub(crate) cancel: CancelToken,
}

#[derive(Debug)]
struct Listed {
    root: Utf8PathBuf,
    env: Environment,
    worktrees: Vec<Worktree>,
    by_path: HashMap<Utf8PathBuf, usize>,
    memos: Memos,
}

impl Workspace {
    /// Opens the workspace that `cwd` belongs to, else `HLSL_DEV_ROOT`.
    pub fn discover(cwd: &Utf8Path, env: &Environment) -> Result<Self> {
        let start = resolve_path(cwd);
        let configured = || env.get("HLSL_DEV_ROOT").map(|root| start.join(root));
        match discover::root_of(&start).or_else(configured) {
            Some(root) => Self::open(&root, env),
            None => Err(Error::NoWorkspace { start }),
        }
    }

    /// Opens the directory `root` as a workspace, whatever it holds.
    pub fn open(root: &Utf8Path, env: &Environment) -> Result<Self> {
        if !root.is_dir() {
            return Err(Error::NoWorkspace { start: root.into() });
        }
        Ok(Self::list(canonicalize(root)?, env))
    }

    pub(crate) fn list(root: Utf8PathBuf, env: &Environment) -> Self {
        let worktrees = listing::list(&root, env);
        let paths = worktrees.iter().map(|worktree| worktree.path.clone());
        let listed = Arc::new(Listed {
            by_path: paths.zip(0..).collect(),
            root,
            env: env.clone(),
            worktrees,
            memos: Memos::default(),
        });
        let cancel = CancelToken::default();
        Self { listed, cancel }
    }

    /// Lets `cancel` stop the git that asks a remote while a change is planned.
    pub fn with_cancel_token(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Its directory, with no symlinks.
    pub fn root(&self) -> &Utf8Path {
        &self.listed.root
    }

    pub(crate) fn env(&self) -> &Environment {
        &self.listed.env
    }

    /// The value of this type that was made for this listing, else a new one.
    /// It keeps a question about each of many worktrees linear.
    #[doc(hidden)]
    pub fn memo<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        self.listed.memos.get_or_make(make)
    }

    /// Where its state is kept. Creates nothing.
    pub fn state_dir(&self) -> Utf8PathBuf {
        self.root().join(STATE_DIR)
    }

    /// Creates the state directory, and hides it, `.env` and the worktrees
    /// from `git status`. Writes nothing when that is done already.
    pub fn create_state_dir(&self) -> Result<Utf8PathBuf> {
        let dir = self.state_dir();
        hlsl_fs::create_ignored_dir(&dir)?;
        self.exclude_own_files()?;
        Ok(dir)
    }

    /// Every worktree, broken ones too: by kind, the root checkout first, then
    /// by name.
    pub fn worktrees(&self) -> &[Worktree] {
        &self.listed.worktrees
    }

    /// The worktrees of one repository, in the same order.
    pub fn worktrees_of(&self, kind: Kind) -> &[Worktree] {
        let all = self.worktrees();
        let start = all.partition_point(|worktree| worktree.kind < kind);
        let end = all.partition_point(|worktree| worktree.kind <= kind);
        &all[start..end]
    }

    /// A repository's checkout in the workspace root; for a bare repository there,
    /// the worktree of its default branch.
    pub fn root_checkout(&self, kind: Kind) -> Option<&Worktree> {
        let first = self.worktrees_of(kind).first();
        first.filter(|worktree| worktree.is_root)
    }

    /// A root checkout that is there and may be changed.
    pub(crate) fn sound_root(&self, kind: Kind) -> Result<&Worktree> {
        let absence = || match Bare::find(self.root(), kind) {
            Some(bare) => bare.lacks_root(self.env()),
            None => Error::NoCheckout { kind },
        };
        let checkout = self.root_checkout(kind).ok_or_else(absence)?;
        checkout.require_sound().map(|()| checkout)
    }

    /// The listed worktree whose top is `path`.
    pub fn at(&self, path: &Utf8Path) -> Option<&Worktree> {
        self.at_canonical(path)
            .or_else(|| self.at_canonical(&resolve_path(path)))
    }

    /// The innermost listed worktree that holds `path`.
    pub fn containing(&self, path: &Utf8Path) -> Option<&Worktree> {
        let path = resolve_path(path);
        path.ancestors().find_map(|dir| self.at_canonical(dir))
    }

    /// The innermost checkout that holds `path`, listed or not.
    pub fn checkout_holding(&self, path: &Utf8Path) -> Option<Worktree> {
        let path = resolve_path(path);
        path.ancestors().find_map(|dir| self.checkout_at(dir))
    }

    /// The checkout whose top is the canonical `dir`, listed or not.
    pub(crate) fn checkout_at(&self, dir: &Utf8Path) -> Option<Worktree> {
        let listed = self.at_canonical(dir).cloned();
        listed.or_else(|| Worktree::inspect(dir, self.env()))
    }

    fn at_canonical(&self, path: &Utf8Path) -> Option<&Worktree> {
        self.listed.worktrees.get(*self.listed.by_path.get(path)?)
    }

    /// The file name under which state about a canonical path is kept: the
    /// path, relative to the root when inside it, with each `/` as `%`. The
    /// `mask` tasks use the same keys.
    pub fn key(&self, path: &Utf8Path) -> String {
        let shortest = path.strip_prefix(self.root()).unwrap_or(path);
        let reserved = |c| std::path::is_separator(c) || (cfg!(windows) && c == ':');
        let key = shortest.as_str().trim_end_matches('/');
        let key = key.replace(reserved, "%");
        if key.len() <= LONGEST_KEY {
            return key;
        }
        let digest = sha1_smol::Sha1::from(&key).hexdigest();
        format!("{}%{digest}", &key[..key.floor_char_boundary(100)])
    }

    /// The file whose lock guards a directory, for the `mask` tasks too.
    pub fn lock_file(&self, path: &Utf8Path) -> Utf8PathBuf {
        let key = self.key(path);
        self.state_dir().join("locks").join(format!("{key}.lock"))
    }
}

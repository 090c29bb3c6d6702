//! The small files that tie a checkout to its git directory, read with gix.

use camino::{Utf8Path, Utf8PathBuf};
use gix::discover::path as git_path;
use hlsl_fs::{Environment, canonicalize, resolve_path};

use crate::git::Git;

/// Where a checkout keeps its git state.
#[derive(Clone, Debug)]
pub(crate) struct Links {
    pub git_dir: Utf8PathBuf,
    pub common_dir: Utf8PathBuf,
    /// Whether the git directory names this checkout in turn.
    pub mutual: bool,
}

impl Links {
    /// Follows `.git` in the canonical directory `checkout`.
    pub(crate) fn of(checkout: &Utf8Path) -> Option<Self> {
        let dot_git = checkout.join(".git");
        if dot_git.is_dir() {
            let git_dir = canonicalize(dot_git).ok()?;
            return Some(Self {
                common_dir: git_dir.clone(),
                git_dir,
                mutual: true,
            });
        }
        let git_dir = resolve_path(&forward_link(checkout)?);
        let Some(common_dir) = common_dir(&git_dir) else {
            let serves_this = configured_checkout(&git_dir).is_none_or(|path| path == checkout);
            return Some(Self {
                mutual: serves_this && git_dir.is_dir(),
                common_dir: git_dir.clone(),
                git_dir,
            });
        };
        Some(Self {
            mutual: back_link(&git_dir).is_some_and(|path| path == checkout),
            common_dir,
            git_dir,
        })
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }
}

/// The git directory that a checkout's `.git` file names, as written.
pub(crate) fn forward_link(checkout: &Utf8Path) -> Option<Utf8PathBuf> {
    let git_dir = git_path::from_gitdir_file(checkout.join(".git").as_std_path());
    git_dir.ok()?.try_into().ok()
}

/// The checkout that a linked worktree's git directory names.
pub(crate) fn back_link(git_dir: &Utf8Path) -> Option<Utf8PathBuf> {
    let dot_git = path_in_file(&git_dir.join("gitdir"))?;
    Some(resolve_path(dot_git.parent()?))
}

/// The git directory that a linked worktree's own one shares.
pub(crate) fn common_dir(git_dir: &Utf8Path) -> Option<Utf8PathBuf> {
    Some(resolve_path(&path_in_file(&git_dir.join("commondir"))?))
}

/// A repository's main checkout, unless it is bare.
pub(crate) fn main_checkout(common_dir: &Utf8Path) -> Option<Utf8PathBuf> {
    match common_dir.file_name() {
        Some(".git") => common_dir.parent().map(Into::into),
        _ => configured_checkout(common_dir),
    }
}

/// The git directories of a repository's linked worktrees.
pub(crate) fn registrations(common_dir: &Utf8Path) -> Vec<Utf8PathBuf> {
    subdirectories(&common_dir.join("worktrees"))
}

/// What a directory holds, less any name that is not UTF-8.
pub(crate) fn subdirectories(dir: &Utf8Path) -> Vec<Utf8PathBuf> {
    let entries = dir.read_dir_utf8().into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
        .map(|entry| entry.into_path())
        .collect()
}

/// The branch that HEAD names, or `None` when it is detached.
pub(crate) fn branch(git_dir: &Utf8Path, env: &Environment) -> Option<String> {
    let contents = std::fs::read(git_dir.join("HEAD")).ok()?;
    let name = "HEAD".try_into().ok()?;
    let hash = gix::hash::Kind::Sha1;
    let target = match gix::refs::file::loose::Reference::try_from_path(name, &contents, hash) {
        Ok(head) => head.target.try_name()?.as_bstr().to_string(),
        // gix cannot read a reftable.
        Err(_) if git_dir.join("reftable").is_dir() => {
            let args = ["--git-dir=.", "symbolic-ref", "--quiet", "HEAD"];
            Git::new(git_dir, env).read(args).ok()?
        }
        Err(_) => return None,
    };
    target.strip_prefix("refs/heads/").map(Into::into)
}

/// One git configuration file, without its includes.
pub(crate) fn config(file: &Utf8Path) -> Option<gix::config::File> {
    gix::config::File::from_path_no_includes(file.into(), gix::config::Source::Local).ok()
}

/// `core.worktree`, which is how a submodule's git directory names its
/// checkout. A sparse checkout moves it to `config.worktree`.
fn configured_checkout(git_dir: &Utf8Path) -> Option<Utf8PathBuf> {
    let setting = |file| config(&git_dir.join(file))?.string("core.worktree");
    let path = setting("config.worktree").or_else(|| setting("config"))?;
    Some(resolve_path(&git_dir.join(path.to_string())))
}

fn path_in_file(file: &Utf8Path) -> Option<Utf8PathBuf> {
    let path = git_path::from_plain_file_relative_to_file(file.as_std_path())?;
    path.ok()?.try_into().ok()
}

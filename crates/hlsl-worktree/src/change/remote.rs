//! The remote that a checkout follows, and fetching from it.

use std::collections::HashMap;

use camino::Utf8Path;

use super::writer::GitWriter;
use crate::git::Git;
use crate::links::Links;
use crate::remotes::Remotes;
use crate::{Error, Result};

/// `origin`, else the first remote.
pub(crate) fn name(git: Git) -> Result<Option<String>> {
    let remotes = git.read(["remote"])?;
    let origin = remotes.lines().find(|remote| *remote == "origin");
    Ok(origin.or(remotes.lines().next()).map(Into::into))
}

/// The remote that a checkout [follows](Remotes::followed), which it must have.
pub(crate) fn required(checkout: &Utf8Path, env: &hlsl_fs::Environment) -> Result<String> {
    let path = checkout.into();
    let remotes = Remotes::of(Git::new(checkout, env))?;
    (remotes.followed().map(Into::into)).ok_or(Error::NoRemote { path })
}

/// What a remote has now.
pub(crate) struct Remote {
    pub name: String,
    pub default_branch: String,
    /// Object ids, by the full name of each ref that was asked for.
    pub refs: HashMap<String, String>,
}

impl Remote {
    /// Asks the remote for its default branch and the refs that `patterns` fit.
    pub(crate) fn ask(
        checkout: &Utf8Path,
        patterns: &[&str],
        workspace: &crate::Workspace,
    ) -> Result<Self> {
        let name = required(checkout, workspace.env())?;
        Self::ask_named(name, checkout, patterns, workspace)
    }

    /// The same, of any remote.
    pub(crate) fn ask_named(
        name: String,
        checkout: &Utf8Path,
        patterns: &[&str],
        workspace: &crate::Workspace,
    ) -> Result<Self> {
        let (env, is_cancelled) = (workspace.env(), || workspace.cancel.is_cancelled());
        let list = ["ls-remote", "--symref", "--", &name, "HEAD"];
        let git = Git::new(checkout, env).until(&is_cancelled);
        let listing = git.read(list.iter().chain(patterns))?;
        let (mut default_branch, mut refs) = (None, HashMap::new());
        for (value, reference) in listing.lines().filter_map(|line| line.split_once('\t')) {
            match value.strip_prefix("ref: refs/heads/") {
                Some(branch) if reference == "HEAD" => default_branch = Some(branch.into()),
                _ => drop(refs.insert(reference.into(), value.into())),
            }
        }
        let Some(default_branch) = default_branch else {
            let (path, remote) = (checkout.into(), name);
            return Err(Error::NoDefaultBranch { path, remote });
        };
        Ok(Self {
            name,
            default_branch,
            refs,
        })
    }

    /// The remote-tracking ref of the default branch.
    pub(crate) fn tracking_ref(&self) -> String {
        format!("refs/remotes/{}/{}", self.name, self.default_branch)
    }
}

/// The refspec that tracks one branch of a remote, or all of them with `*`.
pub(crate) fn refspec(remote: &str, branch: &str) -> String {
    format!("+refs/heads/{branch}:refs/remotes/{remote}/{branch}")
}

/// Runs a `git fetch`.
pub(crate) fn fetch(writer: &GitWriter, checkout: &Utf8Path, args: &[&str]) -> Result<()> {
    match Links::of(checkout) {
        Some(links) => marked(&links.common_dir, || writer.transfer(checkout, args)),
        None => writer.transfer(checkout, args),
    }
}

/// Work that is killed keeps `shallow.lock` for good, so a mark tells the next
/// that this lock is ours to remove.
pub(super) fn marked(common_dir: &Utf8Path, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let (mark, lock) = (
        common_dir.join("hd-fetching"),
        common_dir.join("shallow.lock"),
    );
    if mark.exists() && lock.exists() {
        fs_err::remove_file(lock)?;
    }
    fs_err::write(&mark, "")?;
    let done = work();
    fs_err::remove_file(mark)?;
    done
}

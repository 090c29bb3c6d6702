//! Which of a checkout's remotes is the project's own, and which one it follows.

use hlsl_fs::Environment;

use crate::git::Git;
use crate::{Kind, Result, Worktree};

/// What a default branch is called, for a question that cannot wait for the network.
const USUAL_DEFAULTS: [&str; 2] = ["main", "master"];

/// A repository's remotes, as its settings have them.
pub(crate) struct Remotes {
    /// Each name and URL, `origin` first.
    all: Vec<(String, String)>,
    /// The remote that the local default branch tracks.
    tracked: Option<String>,
}

impl Remotes {
    pub(crate) fn of(git: Git) -> Result<Self> {
        let keys = r"^(remote\..*\.url|branch\.(main|master)\.remote)$";
        let settings = git.ask(["config", "-z", "--get-regexp", keys])?;
        Ok(Self::parse(&settings.unwrap_or_default()))
    }

    fn parse(settings: &str) -> Self {
        let entries = || settings.split('\0').filter_map(|it| it.split_once('\n'));
        let mut all: Vec<(String, String)> = Vec::new();
        for (key, url) in entries() {
            let name = key.strip_prefix("remote.");
            let name = name.and_then(|rest| rest.strip_suffix(".url"));
            // Git fetches from the first of several URLs.
            let name = name.filter(|name| all.iter().all(|(known, _)| known != name));
            all.extend(name.map(|name| (name.into(), url.into())));
        }
        all.sort_by_key(|(name, _)| (name != "origin", name.clone()));
        let tracked = USUAL_DEFAULTS.iter().find_map(|branch| {
            let key = format!("branch.{branch}.remote");
            let (_, remote) = entries().rfind(|(name, _)| *name == key)?;
            (all.iter().any(|(name, _)| name == remote)).then(|| remote.into())
        });
        Self { all, tracked }
    }

    /// `origin` first.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|(name, _)| name.as_str())
    }

    /// The remote that has the pull requests: the one with the project's URL, else
    /// the one called `upstream`, else the one that `main` tracks, else `origin`.
    pub(crate) fn upstream(&self) -> Option<&str> {
        let mut projects = Kind::ALL.into_iter();
        let official = projects.find_map(|kind| self.of_project(kind.project()));
        let named = || self.names().find(|name| *name == "upstream");
        let usual = || self.tracked.as_deref().or(self.names().next());
        official.or_else(named).or_else(usual)
    }

    /// The remote that `git pull` would ask on `main`, else the upstream one.
    pub(crate) fn followed(&self) -> Option<&str> {
        self.tracked.as_deref().or_else(|| self.upstream())
    }

    /// The full name of upstream's default branch as it was last fetched, else of the
    /// nearest thing: another remote's, or in a bare clone the local one.
    pub(crate) fn default_branch(&self, git: Git) -> Result<Option<String>> {
        let remotes = self.upstream().into_iter().chain(self.names());
        let places = remotes.map(|remote| format!("refs/remotes/{remote}"));
        let places = places.chain(["refs/heads".into()]);
        let names = places.flat_map(|place| USUAL_DEFAULTS.map(|it| format!("{place}/{it}")));
        let names = Vec::from_iter(names);
        let list = ["for-each-ref", "--format=%(refname)"].into_iter();
        let present = git.read(list.chain(names.iter().map(String::as_str)))?;
        Ok((names.into_iter()).find(|name| present.lines().any(|line| line == name)))
    }

    /// Whether a remote is on GitHub, and is not the project's own there.
    pub(crate) fn is_fork(&self, remote: &str) -> bool {
        let is_official = |url| Kind::ALL.iter().any(|kind| ends_in(url, kind.project()));
        let is_on_github = |url: &str| url.contains("github.com/") || url.contains("github.com:");
        let mut urls = self.all.iter().filter(|(name, _)| name == remote);
        urls.any(|(_, url)| is_on_github(url) && !is_official(url))
    }

    /// The remote whose URL ends in `owner/repository`.
    pub(crate) fn of_project(&self, project: &str) -> Option<&str> {
        let mut all = self.all.iter();
        let found = all.find(|(_, url)| ends_in(url, project));
        found.map(|(name, _)| name.as_str())
    }
}

fn ends_in(url: &str, project: &str) -> bool {
    let url = url.trim_end_matches('/').to_lowercase();
    let path = url.strip_suffix(".git").unwrap_or(&url);
    let host = path.strip_suffix(&project.to_lowercase());
    host.is_some_and(|host| host.ends_with(['/', ':']))
}

impl Worktree {
    /// The remote that is the project's own, not a fork: the one whose URL names the
    /// project, else `upstream`, else the one that `main` tracks, else `origin`.
    pub fn upstream_remote(&self, env: &Environment) -> Result<Option<String>> {
        self.require_sound()?;
        let remotes = Remotes::of(Git::new(&self.path, env))?;
        Ok(remotes.upstream().map(Into::into))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn remotes(urls: &[(&str, &str)], tracked: &str) -> Remotes {
        let entry = |(name, url): &(&str, &str)| format!("remote.{name}.url\n{url}\0");
        let urls = String::from_iter(urls.iter().map(entry));
        Remotes::parse(&format!("{urls}branch.main.remote\n{tracked}\0"))
    }

    #[test]
    fn the_url_tells_upstream_before_the_name_and_the_name_before_tracking() {
        let fork = ("origin", "git@github.com:not-llvm/llvm-project.git");
        let official = ("a.b", "git@github.com:LLVM/llvm-project.git/");
        let (named, mirror) = (("upstream", "/srv/a"), ("mirror", "/srv/b"));
        for (urls, tracked, upstream, followed) in [
            (&[named, fork, official][..], "origin", "a.b", "origin"),
            (&[mirror, fork, named], "mirror", "upstream", "mirror"),
            (&[mirror, fork], "mirror", "mirror", "mirror"),
            (&[mirror, fork], ".", "origin", "origin"),
            (&[named, fork], "gone", "upstream", "upstream"),
        ] {
            let remotes = remotes(urls, tracked);
            assert_eq!(remotes.upstream(), Some(upstream), "{urls:?}");
            assert_eq!(remotes.followed(), Some(followed), "{urls:?}");
            assert_eq!(remotes.is_fork(upstream), upstream == "origin", "{urls:?}");
        }
    }
}

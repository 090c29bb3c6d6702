//! What a user types to name a pull request, and which one a branch follows.

use std::fmt;
use std::str::FromStr;

use hlsl_fs::Environment;

use crate::git::Git;
use crate::{Error, Kind, Result, Worktree};

/// A pull request to one of the four repositories.
///
/// ```
/// # use hlsl_worktree::{Kind, PullRequest};
/// let url: PullRequest = "https://github.com/llvm/llvm-project/pull/123/files".parse()?;
/// assert_eq!((url.kind(), url.number()), (Kind::Llvm, 123));
/// assert_eq!(url, "llvm:123".parse()?);
/// # Ok::<(), hlsl_worktree::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PullRequest {
    kind: Kind,
    number: u32,
    /// The `owner/repository` of a URL that is not the project's own.
    pub(crate) fork: Option<String>,
}

impl PullRequest {
    /// Its repository.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its number.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// The ref that its remote has for it.
    pub(crate) fn head_ref(&self) -> String {
        format!("refs/pull/{}/head", self.number)
    }

    fn of_pair(text: &str) -> Option<Self> {
        let (kind, number) = text.split_once(':')?;
        Some(Self {
            kind: kind.parse().ok()?,
            number: number_in(number.strip_prefix('#').unwrap_or(number))?,
            fork: None,
        })
    }

    fn of_url(text: &str) -> Option<Self> {
        let address = text.split_once("://").map_or(text, |(_, rest)| rest);
        let parts = Vec::from_iter(address.split(['?', '#']).next()?.split('/'));
        let [host, owner, repository, "pull", number, ..] = parts[..] else {
            return None;
        };
        let is_named = |kind: &Kind| kind.directory().eq_ignore_ascii_case(repository);
        let kind = Kind::ALL.into_iter().find(is_named)?;
        let project = format!("{owner}/{repository}");
        // Numbers on another host are not GitHub's.
        let host = host.to_lowercase();
        (host.trim_start_matches("www.") == "github.com").then_some(Self {
            kind,
            number: number_in(number)?,
            fork: (!project.eq_ignore_ascii_case(kind.project())).then_some(project),
        })
    }
}

fn number_in(text: &str) -> Option<u32> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|&number| is_plain && number > 0)
}

/// Parses `KIND:NUMBER`, or the address of any page of a pull request on GitHub.
impl FromStr for PullRequest {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = Self::of_pair(text.trim()).or_else(|| Self::of_url(text.trim()));
        parsed.ok_or_else(|| Error::InvalidPullRequest { text: text.into() })
    }
}

impl fmt::Display for PullRequest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let project = self.fork.as_deref().unwrap_or(self.kind.project());
        write!(formatter, "{project}#{}", self.number)
    }
}

/// What a branch follows, in the settings that `git pull` and `gh` use too.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Tracking {
    pub remote: String,
    pub merge: String,
}

impl Tracking {
    pub(crate) fn of(git: Git, branch: &str) -> Result<Option<Self>> {
        let Some(merge) = git.config(&format!("branch.{branch}.merge"))? else {
            return Ok(None);
        };
        let remote = git.config(&format!("branch.{branch}.remote"))?;
        Ok(remote.map(|remote| Self { remote, merge }))
    }

    pub(crate) fn pull_request(&self) -> Option<u32> {
        number_in(
            self.merge
                .strip_prefix("refs/pull/")?
                .strip_suffix("/head")?,
        )
    }

    /// The refusal to use `branch` for anything else.
    pub(crate) fn refusal(&self, branch: &str, kind: Kind) -> Error {
        let follows = format!("{} of {}", self.merge, self.remote);
        Error::FollowsAnother {
            branch: branch.into(),
            kind,
            follows,
        }
    }
}

impl Worktree {
    /// The number of the pull request that its branch follows.
    pub fn pull_request(&self, env: &Environment) -> Result<Option<u32>> {
        self.require_sound()?;
        let Some(branch) = self.working_branch() else {
            return Ok(None);
        };
        let tracking = Tracking::of(Git::new(&self.path, env), &branch)?;
        Ok(tracking.and_then(|it| it.pull_request()))
    }
}

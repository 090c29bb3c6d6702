//! How a worktree stands to upstream, and what it has not committed.

use camino::Utf8PathBuf;
use hlsl_fs::Environment;

use crate::change::shallow::Fork;
use crate::git::Git;
use crate::remotes::Remotes;
use crate::{Content, Result, Worktree};

/// What git says of a worktree, with no network.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// What it is measured against, such as `upstream/main`, as last fetched.
    pub base: Option<String>,
    /// How many commits it has that the base lacks, and the reverse. `None` with
    /// no base, or when a shallow clone hides where the two part.
    pub ahead_behind: Option<(u64, u64)>,
    /// Its commit and its edits, hidden ones too.
    pub content: Content,
    /// The files that git neither tracks nor ignores, relative to the worktree.
    pub untracked: Vec<Utf8PathBuf>,
    /// The pull request that its branch follows.
    pub pull_request: Option<u32>,
}

impl Worktree {
    /// Asks git how it stands. Writes nothing, and takes as long as `git status`.
    pub fn standing(&self, env: &Environment) -> Result<Standing> {
        let (content, git) = (self.content(&[], &[], env)?, Git::new(&self.path, env));
        let (base, mut ahead_behind) = (Remotes::of(git)?.default_branch(git)?, None);
        if let Some(base) = &base {
            let fork = Fork::find(self, content.commit(), std::slice::from_ref(base), env)?;
            let both = format!("{}...{base}", content.commit());
            let counts = git.read(["rev-list", "--left-right", "--count", &both, "--"])?;
            let counts = counts.split_once('\t').filter(|_| fork.is_exact());
            ahead_behind = counts.and_then(|(own, other)| own.parse().ok().zip(other.parse().ok()));
        }
        let untracked = git.read(["ls-files", "-z", "--others", "--exclude-standard"])?;
        let short = |name: String| name.splitn(3, '/').last().map(Into::into);
        Ok(Standing {
            base: base.and_then(short),
            ahead_behind,
            content,
            untracked: untracked.split_terminator('\0').map(Into::into).collect(),
            pull_request: self.pull_request(env)?,
        })
    }
}

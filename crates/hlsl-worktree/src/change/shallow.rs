//! Deepens a shallow clone until two histories meet, and no further.

use std::collections::{BTreeSet, HashSet};
use std::io::Write;

use hlsl_fs::Environment;

use super::remote;
use super::writer::{GitWriter, file_of};
use crate::git::Git;
use crate::remotes::Remotes;
use crate::{Error, Result, Worktree};

/// A fetch that changes no ref but those that it names.
pub(crate) const FETCH: [&str; 6] = [
    "fetch",
    "--progress",
    "--no-tags",
    "--no-write-fetch-head",
    "--no-auto-gc",
    "--no-recurse-submodules",
];

/// The commits whose parents a shallow clone hides. A full clone has none.
pub(crate) fn boundary(worktree: &Worktree) -> BTreeSet<String> {
    let shallow = std::fs::read_to_string(worktree.common_dir.join("shallow"));
    let text = shallow.unwrap_or_default();
    text.lines().map(Into::into).collect()
}

/// Where one history leaves another, as far as this clone shows.
pub(crate) struct Fork {
    pub base: Option<String>,
    is_tip: bool,
    /// The date and id of each boundary commit that keeps the histories apart, oldest
    /// first. A newer base may hide behind one.
    cuts: Vec<(u64, String)>,
}

impl Fork {
    /// Several `others` count as if they were merged.
    pub(crate) fn find(
        worktree: &Worktree,
        tip: &str,
        others: &[String],
        env: &Environment,
    ) -> Result<Self> {
        let git = Git::new(&worktree.path, env);
        let tips = || [tip].into_iter().chain(others.iter().map(String::as_str));
        let base = git.ask(["merge-base"].into_iter().chain(tips()))?;
        let boundary = boundary(worktree);
        let on_boundary = |revisions: Vec<&str>| -> Result<Vec<(u64, String)>> {
            let list =
                git.read([&["rev-list", "--timestamp"], &revisions[..], &["--"]].concat())?;
            let commits = list.lines().filter_map(|line| line.split_once(' '));
            let cut = commits.filter(|(_, id)| boundary.contains(*id));
            Ok(cut
                .map(|(date, id)| (date.parse().unwrap_or_default(), id.into()))
                .collect())
        };
        let mut cuts = match boundary.is_empty() {
            true => Vec::new(),
            false => on_boundary(tips().chain(["--not"]).chain(base.as_deref()).collect())?,
        };
        // A branch that merged the other one meets it again further down. Unless the
        // history below the base comes along, the branch is followed to the first commit.
        if let (Some(base), Some((oldest, _))) = (&base, cuts.iter().min().cloned()) {
            let below = on_boundary(vec![base])?.into_iter();
            let (older, newer): (Vec<_>, Vec<_>) = below.partition(|(date, _)| *date < oldest);
            cuts.extend(newer.into_iter().chain(older.into_iter().max()));
        }
        cuts.sort();
        let is_tip = base.as_deref() == Some(tip);
        Ok(Self { base, is_tip, cuts })
    }

    /// Whether more history could not change the answer.
    pub(crate) fn is_settled(&self) -> bool {
        self.is_tip || self.is_exact()
    }

    /// Whether every commit above the base is here, to be counted.
    pub(crate) fn is_exact(&self) -> bool {
        self.cuts.is_empty()
    }
}

/// The fetches that move a clone's boundary.
pub(crate) struct ShallowClone<'a> {
    pub writer: &'a GitWriter<'a>,
    pub worktree: &'a Worktree,
}

impl ShallowClone<'_> {
    fn git(&self) -> Git<'_> {
        self.writer.git(&self.worktree.path)
    }

    /// Deepens until the fork is settled, or the remotes have no more to give.
    pub(crate) fn connect(&self, tip: &str, others: &[String]) -> Result<Fork> {
        // The first round takes one step, from a contributor's clock to upstream's.
        let (mut depth, mut trusts_dates, mut takes_dates) = (2_u32, false, true);
        loop {
            let fork = Fork::find(self.worktree, tip, others, self.writer.env)?;
            let Some((oldest, _)) = fork.cuts.first().filter(|_| !fork.is_settled()) else {
                return Ok(fork);
            };
            let before = boundary(self.worktree);
            let has_moved = || boundary(self.worktree) != before;
            let newer = fork.cuts.iter().filter(|(date, _)| date > oldest);
            let newer = Vec::from_iter(newer.filter(|_| trusts_dates && takes_dates));
            // The histories are not joined above the oldest cut, so all down to it is needed.
            match self.deepen_each(&newer, &format!("--shallow-since=@{oldest} +0000"), tip) {
                Err(Error::Git { .. }) => takes_dates = false,
                other => other?,
            }
            // A commit whose parent is older than that stays a cut.
            if !has_moved() {
                self.deepen_each(&newer, "--depth=2", tip)?;
            }
            if !has_moved() {
                self.deepen_each(
                    &Vec::from_iter(&fork.cuts),
                    &format!("--depth={depth}"),
                    tip,
                )?;
                depth = depth.saturating_mul(2).min(1 << 30);
            }
            if !has_moved() {
                return Ok(fork);
            }
            trusts_dates = true;
        }
    }

    fn deepen_each(&self, cuts: &[&(u64, String)], limit: &str, tip: &str) -> Result<()> {
        (cuts.iter()).try_for_each(|(_, commit)| self.deepen(commit, limit, tip))
    }

    /// Asks for a boundary commit, not for a branch, so that nothing newer comes along.
    fn deepen(&self, commit: &str, limit: &str, tip: &str) -> Result<()> {
        let remotes = Remotes::of(self.git())?;
        let mut names = Vec::from_iter(remotes.names());
        names.sort_by_key(|name| Some(*name) != remotes.upstream());
        let mut first_failure = None;
        for name in names {
            match self.fetch(limit, name, commit, tip) {
                Err(error @ Error::Git { .. }) => first_failure = first_failure.or(Some(error)),
                other => return other,
            }
        }
        let path = self.worktree.path.clone();
        Err(first_failure.unwrap_or(Error::NoRemote { path }))
    }

    /// Fetches `wanted` down to a `limit`. The server draws the new boundary blind to
    /// what is here, so it may cut a history that was whole; that is undone. `tip`
    /// is a commit whose history counts although no ref may name it yet.
    pub(crate) fn fetch(&self, limit: &str, from: &str, wanted: &str, tip: &str) -> Result<()> {
        let mut whole = self.reachable(tip)?;
        // After a kill, the last fetch's boundary may still be as the server drew it.
        self.rejoin(&HashSet::new())?;
        let args = [&FETCH[..], &[limit, "--", from, wanted]].concat();
        remote::fetch(self.writer, &self.worktree.path, &args)?;
        whole.extend(self.reachable(tip)?);
        self.rejoin(&whole)
    }

    fn reachable(&self, tip: &str) -> Result<HashSet<String>> {
        let tip = self.git().has_commit(tip)?.then_some(tip);
        let list = ["rev-list", "--all"].into_iter().chain(tip).chain(["--"]);
        Ok(self.git().read(list)?.lines().map(Into::into).collect())
    }

    /// Takes each commit whose parents are all among `whole` off the boundary, and each
    /// that is not here. A server names such commits behind a merge that it has cut, and
    /// git fails when a later fetch passes one.
    fn rejoin(&self, whole: &HashSet<String>) -> Result<()> {
        let (old, mut kept) = (boundary(self.worktree), BTreeSet::new());
        // Only the raw header still names the parents.
        let list = [
            "rev-list",
            "--missing=allow-any",
            "--ignore-missing",
            "--no-walk",
            "--header",
            "--stdin",
        ];
        let ids = file_of(&String::from_iter(old.iter().map(|id| format!("{id}\n"))))?;
        for commit in self.git().read_from(list, ids)?.split_terminator('\0') {
            let mut header = commit.lines().take_while(|line| !line.is_empty());
            let id = header.next().unwrap_or_default();
            let mut parents = header.filter_map(|line| line.strip_prefix("parent "));
            if !parents.all(|parent| whole.contains(parent)) {
                kept.insert(id.to_owned());
            }
        }
        if kept == old {
            return Ok(());
        }
        let (file, lock) = ["shallow", "shallow.lock"]
            .map(|name| self.worktree.common_dir.join(name))
            .into();
        // By git's own rule, since the user's git may be fetching too.
        remote::marked(&self.worktree.common_dir, || {
            let mut new = fs_err::File::create_new(&lock)?;
            let mut now = boundary(self.worktree);
            now.retain(|id| kept.contains(id) || !old.contains(id));
            let written = now.iter().try_for_each(|id| writeln!(new, "{id}"));
            drop(new);
            let replaced = written.and_then(|()| match now.is_empty() {
                true => fs_err::remove_file(&file),
                false => hlsl_fs::rename(&lock, &file),
            });
            if replaced.is_err() || now.is_empty() {
                fs_err::remove_file(&lock)?;
            }
            Ok(replaced?)
        })
    }
}

//! Works out where to cut a history, so that nothing local is lost.

use std::collections::{BTreeSet, HashMap};

use super::writer::file_of;
use crate::Result;
use crate::git::Git;

/// Commits with their parents.
type Graph = HashMap<String, Vec<String>>;

/// The part of the remote's default branch that stays.
pub(crate) struct Window {
    tip: String,
    commits: Graph,
    /// Its oldest commits: the parents of the one that it is measured from.
    floor: Vec<String>,
}

impl Window {
    /// From `tip` down to the parents of its ancestor `anchor`.
    pub(super) fn new(git: Git, tip: &str, anchor: &str) -> Result<Self> {
        let floor = list(git, &["--no-walk"], [anchor.into()])?.into_values();
        let floor: Vec<String> = floor.flatten().collect();
        let above = floor
            .iter()
            .map(|commit| format!("^{commit}"))
            .chain([tip.into()]);
        let mut commits = list(git, &[], above)?;
        commits.extend(list(git, &["--no-walk"], floor.iter().cloned())?);
        Ok(Self {
            tip: tip.into(),
            commits,
            floor,
        })
    }

    /// The commits of the default branch that `commit` grows from, or is, and
    /// whether it adds any of its own.
    fn bases(&self, git: Git, commit: &str) -> Result<(Vec<String>, bool)> {
        let own = list(git, &[], [commit.into(), format!("^{}", self.tip)])?;
        let parents = own.values().flatten().map(String::as_str);
        let bases = parents.chain([commit]).filter(|id| !own.contains_key(*id));
        Ok((bases.map(Into::into).collect(), !own.is_empty()))
    }

    /// Whether the cut parts a branch from the default one. A detached HEAD
    /// with no commits of its own has no base to lose.
    pub(super) fn cuts_off(&self, git: Git, commit: &str, is_branch: bool) -> Result<bool> {
        let (bases, has_own) = self.bases(git, commit)?;
        let is_cut = bases.iter().any(|base| !self.commits.contains_key(base));
        Ok(is_cut && (is_branch || has_own))
    }

    /// The new contents of the file `shallow`. Every commit that a ref, a
    /// stash or a reflog names stays, and so does every commit off the
    /// default branch that those reach, with its parents.
    pub(super) fn boundary(&self, git: Git, old: &str) -> Result<String> {
        let named = ["--all", "--reflog"];
        let mut kept = list(git, &named, [format!("^{}", self.tip)])?;
        let bases: Vec<String> = kept.values().flatten().cloned().collect();
        kept.extend(list(git, &[&["--no-walk"], &named[..]].concat(), bases)?);
        kept.extend(self.commits.clone());

        let loses_parent = |parents: &[String]| parents.iter().any(|id| !kept.contains_key(id));
        let old: BTreeSet<&str> = old.lines().collect();
        let is_boundary = |(id, parents): &(&String, &Vec<String>)| {
            let is_floor = self.floor.contains(id) && !parents.is_empty();
            is_floor || loses_parent(parents) || old.contains(id.as_str())
        };
        let boundary: BTreeSet<&String> =
            kept.iter().filter(is_boundary).map(|(id, _)| id).collect();
        Ok(boundary.into_iter().map(|id| format!("{id}\n")).collect())
    }
}

fn list(git: Git, options: &[&str], revisions: impl IntoIterator<Item = String>) -> Result<Graph> {
    let input: String = revisions.into_iter().map(|line| line + "\n").collect();
    let args = [&["rev-list", "--parents"], options, &["--stdin"]].concat();
    let listing = git.read_from(args, file_of(&input)?)?;
    let entry = |line: &str| {
        let mut ids = line.split(' ').map(String::from);
        Some((ids.next()?, ids.collect()))
    };
    Ok(listing.lines().filter_map(entry).collect())
}

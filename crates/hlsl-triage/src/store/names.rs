use std::collections::BTreeSet;

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Store, file_names};
use crate::{Error, Owner, Result, Run};

/// The contents of a name's file.
#[derive(Serialize, Deserialize)]
struct NameFile {
    /// The run that got the name last.
    run: u64,
    /// Newest first. Without any, the name belongs to the worktree of `run`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    worktrees: Vec<Naming>,
}

/// What a name stands for in one worktree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Naming {
    /// The run's id. It may have been made in another worktree.
    pub run: u64,
    /// Whose name it is.
    #[serde(flatten)]
    pub owner: Owner,
}

impl Store {
    /// Refuses a name that could be taken for an id, an option or a path.
    pub fn check_name(name: &str) -> Result<()> {
        let valid = name.len() <= 100
            && name.starts_with(char::is_alphanumeric)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "._+-/".contains(c))
            && !name.chars().all(|c| c.is_ascii_digit());
        valid
            .then_some(())
            .ok_or_else(|| Error::InvalidName { name: name.into() })
    }

    /// Names a run for one worktree, which keeps it from being pruned. If that
    /// worktree has the name already it moves, and the id that it stood for is
    /// returned. Other worktrees keep theirs.
    pub fn set_name_in(&self, owner: &Owner, name: &str, id: u64) -> Result<Option<u64>> {
        Self::check_name(name)?;
        let _lock = self.lock()?;
        self.read_record(id)?;
        let mut namings = match self.namings(name) {
            Err(Error::NoSuchName { .. }) => Vec::new(),
            read => read?,
        };
        let previous = take(&mut namings, owner);
        let owner = self.with_birth(owner.clone());
        namings.insert(0, Naming { run: id, owner });
        self.write_namings(name, namings)?;
        Ok(previous)
    }

    /// Takes a name away from one worktree, and returns the id that it stood for.
    pub fn forget_name_in(&self, owner: &Owner, name: &str) -> Result<Option<u64>> {
        let _lock = self.lock()?;
        let mut namings = self.namings(name)?;
        let previous = take(&mut namings, owner);
        self.write_namings(name, namings)?;
        Ok(previous)
    }

    /// What a name stands for in each worktree that has it, of which there is
    /// at least one. The one that gave it last comes first.
    pub fn namings(&self, name: &str) -> Result<Vec<Naming>> {
        let NameFile { run, mut worktrees } = self.read_name(name)?;
        for Naming { owner, .. } in &mut worktrees {
            owner.worktree = self.root.join(&owner.worktree);
            self.follow(owner);
        }
        if worktrees.is_empty() {
            let unknown = |_| Owner::new(&self.root, None);
            let owner = self.run(run).map_or_else(unknown, |run| run.record.owner);
            worktrees.push(Naming { run, owner });
        }
        Ok(worktrees)
    }

    /// Names a run, and takes the name from every other, in all worktrees.
    /// Returns the id of the one that got it last.
    pub fn set_name(&self, name: &str, id: u64) -> Result<Option<u64>> {
        let file = self.name_file(name)?;
        let _lock = self.lock()?;
        self.read_record(id)?;
        let previous = self.read_name(name).ok().map(|named| named.run);
        let worktrees = Vec::new();
        hlsl_fs::write_state(&file, FORMAT, &NameFile { run: id, worktrees })?;
        Ok(previous)
    }

    /// Takes a name away in all worktrees, also one whose file is damaged, so
    /// that its runs age out like any other.
    pub fn forget_name(&self, name: &str) -> Result<()> {
        match self.read_name(name) {
            Ok(_) | Err(Error::Fs(hlsl_fs::Error::Damaged { .. })) => {
                Ok(fs_err::remove_file(self.name_file(name)?)?)
            }
            Err(other) => Err(other),
        }
    }

    /// The run that got this name last, in any worktree.
    pub fn named(&self, name: &str) -> Result<Run> {
        self.run(self.read_name(name)?.run)
    }

    pub(super) fn ids_named(&self, name: &str) -> Result<BTreeSet<u64>> {
        let NameFile { run, worktrees } = self.read_name(name)?;
        Ok(worktrees.iter().map(|it| it.run).chain([run]).collect())
    }

    fn read_name(&self, name: &str) -> Result<NameFile> {
        let named = match self.name_file(name) {
            Ok(file) => hlsl_fs::read_state(&file, FORMAT)?,
            Err(_) => None,
        };
        named.ok_or_else(|| Error::NoSuchName {
            name: name.into(),
            near: hlsl_fs::near_misses(name, self.names().unwrap_or_default()),
        })
    }

    fn write_namings(&self, name: &str, mut worktrees: Vec<Naming>) -> Result<()> {
        let file = self.name_file(name)?;
        let Some(run) = worktrees.first().map(|newest| newest.run) else {
            return Ok(fs_err::remove_file(file)?);
        };
        for Naming { owner, .. } in &mut worktrees {
            owner.worktree = self.relative(&owner.worktree);
        }
        Ok(hlsl_fs::write_state(
            &file,
            FORMAT,
            &NameFile { run, worktrees },
        )?)
    }

    pub(super) fn names(&self) -> Result<Vec<String>> {
        let files = file_names(&self.dir.join("names"))?;
        let stems = files.iter().filter_map(|file| file.strip_suffix(".json"));
        let mut names: Vec<_> = stems.map(|stem| stem.replace('%', "/")).collect();
        names.retain(|name| Self::check_name(name).is_ok());
        names.sort();
        Ok(names)
    }

    fn name_file(&self, name: &str) -> Result<Utf8PathBuf> {
        Self::check_name(name)?;
        Ok(self
            .dir
            .join("names")
            .join(format!("{}.json", name.replace('/', "%"))))
    }
}

fn take(namings: &mut Vec<Naming>, owner: &Owner) -> Option<u64> {
    let own = namings.iter().position(|naming| naming.owner == *owner)?;
    Some(namings.remove(own).run)
}

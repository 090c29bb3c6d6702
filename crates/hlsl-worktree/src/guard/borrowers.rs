//! Finds the clones that `git clone --shared` or `--reference` left without
//! objects of their own. Git keeps no list of them.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::resolve_path;

use super::Guard;
use super::nested::{self, Repository};
use crate::{Error, Result, Workspace, links};

/// Git follows a chain of lenders no further.
const LONGEST_CHAIN: usize = 6;

/// How much of the workspace is read.
#[derive(Clone, Copy)]
pub(super) enum Search {
    /// The top three levels, for a command that must be quick beside a hundred
    /// checkouts of LLVM.
    Near,
    Everywhere,
}

impl Guard<'_> {
    /// Refuses if a checkout outside the `doomed` directories needs one of the
    /// git directories in them.
    pub(super) fn refuse_dependents(
        self,
        doomed: &[&Utf8Path],
        mut stores: Vec<Utf8PathBuf>,
    ) -> Result<()> {
        let is_doomed = |path: &Utf8Path| doomed.iter().any(|dir| path.starts_with(dir));
        stores.retain(|git_dir| is_doomed(git_dir) && git_dir.join("objects").is_dir());
        if stores.is_empty() {
            return Ok(());
        }
        let mut borrowers = of(self.0, doomed, Search::Near);
        let records = stores
            .iter()
            .flat_map(|git_dir| links::registrations(git_dir));
        borrowers.extend(records.filter_map(|record| {
            links::back_link(&record).filter(|place| {
                Repository::at(place).is_some_and(|checkout| checkout.git_dir == record)
            })
        }));
        borrowers.retain(|path| !is_doomed(path));
        match borrowers.is_empty() {
            true => Ok(()),
            false => Err(Error::Borrowed {
                dir: doomed[0].into(),
                borrowers,
            }),
        }
    }
}

/// The repositories in the workspace that borrow objects from under `lenders`.
pub(super) fn of(workspace: &Workspace, lenders: &[&Utf8Path], search: Search) -> Vec<Utf8PathBuf> {
    let mut found = BTreeSet::new();
    for Repository { path, git_dir } in repositories(workspace, search) {
        let common_dir = links::common_dir(&git_dir).unwrap_or(git_dir.clone());
        if borrows(&common_dir.join("objects"), lenders, LONGEST_CHAIN) {
            found.insert(path);
        }
        let modules = nested::git_dirs_under(&git_dir.join("modules")).into_iter();
        let modules = modules.filter(|it| borrows(&it.join("objects"), lenders, LONGEST_CHAIN));
        found.extend(modules.map(|it| links::main_checkout(&it).unwrap_or(it)));
    }
    found.into_iter().collect()
}

fn repositories(workspace: &Workspace, search: Search) -> Vec<Repository> {
    let (root, worktrees) = (workspace.root(), workspace.worktrees());
    let depth = match search {
        Search::Near => 3,
        Search::Everywhere => usize::MAX,
    };
    let mut found = nested::repositories_in(root, depth);
    for path in worktrees.iter().map(|it| &it.path) {
        if !path.starts_with(root) {
            found.extend(nested::repositories_in(path, depth - 1));
        }
        let places = nested::submodule_places(path)
            .into_iter()
            .chain([path.clone()]);
        found.extend(places.filter_map(|place| Repository::at(&place)));
    }
    let linked = links::subdirectories(root)
        .into_iter()
        .filter(|it| it.is_symlink());
    found.extend(linked.flat_map(|link| nested::repositories_in(&resolve_path(&link), 0)));
    found
}

fn borrows(objects: &Utf8Path, lenders: &[&Utf8Path], chain: usize) -> bool {
    let list = fs_err::read_to_string(objects.join("info/alternates")).unwrap_or_default();
    let lines = list
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut sources = lines.map(|line| resolve_path(&objects.join(line.trim_matches('"'))));
    sources.any(|source| {
        (source.is_dir() && lenders.iter().any(|lender| source.starts_with(lender)))
            || (chain > 1 && borrows(&source, lenders, chain - 1))
    })
}

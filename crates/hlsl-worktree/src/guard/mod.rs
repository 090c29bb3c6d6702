//! The one place that decides whether a directory may be deleted.
//!
//! Whatever deletes a worktree, a build tree, a scratch checkout or a
//! repository's objects asks the [`Guard`] first. It only reads.

mod borrowers;
mod commits;
mod contents;
mod loose_files;
mod losses;
mod nested;
mod reflog;

use camino::{Utf8Path, Utf8PathBuf};

use self::borrowers::Search;
pub(crate) use self::commits::GitDir;
use self::loose_files::LooseFiles;
pub use self::losses::{Loss, Work};
use self::nested::Repository;
use crate::{Error, RemoveOptions, Result, Workspace, Worktree, links};

impl Workspace {
    /// Refuses to delete the build tree `dir`, with [`Error::HoldsWork`] if it
    /// holds tracked files or a checkout, and with [`Error::Borrowed`] if a
    /// clone needs objects in it. A clone that CMake downloaded counts only if
    /// someone has worked in it.
    pub fn check_tree_removal(&self, dir: &Utf8Path) -> Result<()> {
        self.guard().build_tree(dir)
    }

    pub(crate) fn guard(&self) -> Guard<'_> {
        Guard(self)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Guard<'a>(&'a Workspace);

/// One of a bisection's worktrees.
pub(crate) struct ScratchCheckout {
    pub path: Utf8PathBuf,
    /// The git directories that go with it.
    pub records: Vec<Utf8PathBuf>,
    /// The commits that we checked out there.
    pub visited: Vec<String>,
}

impl Guard<'_> {
    /// What removing a worktree would lose, but for a running build. Force gives
    /// up the worktree's own work, and never breaks another checkout.
    pub(crate) fn worktree(
        self,
        worktree: &Worktree,
        options: &RemoveOptions,
    ) -> Result<Vec<Loss>> {
        let (top, record) = (&*worktree.path, &*worktree.git_dir);
        let mut inner = Vec::new();
        if worktree.breakage.is_none() {
            inner = nested::repositories_in(top, usize::MAX);
            inner.retain(|it| it.path != top);
        }
        let mut stores = nested::git_dirs_under(&record.join("modules"));
        stores.extend(inner.iter().map(|it| it.git_dir.clone()));
        self.refuse_dependents(&[top, record], stores)?;
        if options.force {
            return Ok(Vec::new());
        }
        let work = self.work_in(worktree, inner, &options.generated)?;
        Ok(work.into_iter().map(|work| worktree.loss(work)).collect())
    }

    fn work_in(
        self,
        worktree: &Worktree,
        inner: Vec<Repository>,
        generated: &[Utf8PathBuf],
    ) -> Result<Vec<Work>> {
        let (top, env) = (&*worktree.path, self.0.env());
        let git_dir = GitDir::new(&worktree.git_dir, env);
        let mut files = LooseFiles::default();
        if worktree.breakage.is_none() {
            files.gather(top, env)?;
        } else if worktree.git_dir.join("index").exists() {
            // It may only have been moved, and its index is here.
            files
                .edits
                .extend(git_dir.staged()?.iter().map(|name| top.join(name)));
        }
        let mut work = Vec::new();
        let kinds = [Work::Edits, Work::Untracked, Work::Ignored];
        for (kind, paths) in kinds
            .into_iter()
            .zip([files.edits, files.untracked, files.ignored])
        {
            let paths = paths.iter().filter(|path| !generated.contains(path));
            let paths: Vec<_> = paths.map(|path| relative(path, top)).collect();
            work.extend((!paths.is_empty()).then(|| kind(paths)));
        }
        work.extend(worktree.operation_in_progress().map(Work::Operation));
        work.extend(
            worktree
                .git_dir
                .join("locked")
                .exists()
                .then_some(Work::Locked),
        );
        let detached = git_dir.detached_commits()?;
        work.extend((!detached.is_empty()).then_some(Work::Commits(detached.len())));
        work.extend(
            git_dir
                .abandoned_commits(&detached)?
                .into_iter()
                .map(Work::Abandoned),
        );
        let (submodules, others): (Vec<_>, Vec<_>) =
            (inner.into_iter()).partition(|it| files.submodules.contains(&it.path));
        work.extend(self.in_submodules(top, &worktree.git_dir, submodules)?);
        work.extend(self.checkouts(top, &others)?);
        Ok(work)
    }

    fn build_tree(self, dir: &Utf8Path) -> Result<()> {
        let (tracked, inner) = (
            self.tracked_in(dir)?,
            nested::repositories_in(dir, usize::MAX),
        );
        let mut work = Vec::from_iter((!tracked.is_empty()).then_some(Work::Tracked(tracked)));
        work.extend(self.checkouts(dir, &inner)?);
        refuse(dir, work)?;
        self.refuse_dependents(&[dir], inner.into_iter().map(|it| it.git_dir).collect())
    }

    /// Refuses to delete `dir`, which is or holds these `checkouts`. Their
    /// files are ours, and change at every step; commits and clones are not.
    pub(crate) fn scratch(self, dir: &Utf8Path, checkouts: &[ScratchCheckout]) -> Result<()> {
        let mut others = nested::repositories_in(dir, usize::MAX);
        let mut stores: Vec<_> = others.iter().map(|it| it.git_dir.clone()).collect();
        let mut doomed = vec![dir];
        for ScratchCheckout {
            path,
            records,
            visited,
        } in checkouts
        {
            let places = nested::submodule_places(path);
            // An earlier step's commit may have had a submodule that this one lacks.
            let is_submodule = |it: &mut Repository| {
                let was_filled = || GitDir::new(&it.git_dir, self.0.env()).was_filled_by_us();
                places.contains(&it.path) || (it.path.starts_with(path) && was_filled())
            };
            others.retain(|it| it.path != *path);
            let mut submodules: Vec<_> = others.extract_if(.., is_submodule).collect();
            let mut work = Vec::new();
            for record in records.iter().filter(|it| nested::is_whole_record(it)) {
                let abandoned = GitDir::new(record, self.0.env()).abandoned_commits(visited)?;
                work.extend(abandoned.into_iter().map(Work::Abandoned));
                work.extend(self.in_submodules(path, record, std::mem::take(&mut submodules))?);
                stores.extend(nested::git_dirs_under(&record.join("modules")));
                doomed.push(record);
            }
            work.extend(self.in_submodules(path, path, submodules)?);
            refuse(path, work)?;
        }
        refuse(dir, self.checkouts(dir, &others)?)?;
        self.refuse_dependents(&doomed, stores)
    }

    /// Refuses to prune a repository while something that git does not look at
    /// needs its objects.
    pub(crate) fn pruning(self, checkout: &Worktree) -> Result<()> {
        let common_dir = &*checkout.common_dir;
        let objects = hlsl_fs::resolve_path(&common_dir.join("objects"));
        let borrowers = borrowers::of(self.0, &[&objects], Search::Everywhere);
        if !borrowers.is_empty() {
            let dir = checkout.path.clone();
            return Err(Error::Borrowed { dir, borrowers });
        }
        let records = links::registrations(common_dir).into_iter();
        for record in records.filter(|it| nested::is_whole_record(it)) {
            let commits = GitDir::new(&record, self.0.env()).privately_named_commits()?;
            let place = links::back_link(&record).unwrap_or(record);
            refuse(&place, commits.into_iter().map(Work::Abandoned).collect())?;
        }
        Ok(())
    }
}

fn refuse(dir: &Utf8Path, work: Vec<Work>) -> Result<()> {
    match work.is_empty() {
        true => Ok(()),
        false => Err(Error::HoldsWork {
            dir: dir.into(),
            work,
        }),
    }
}

fn relative(path: &Utf8Path, top: &Utf8Path) -> Utf8PathBuf {
    path.strip_prefix(top).unwrap_or(path).into()
}
